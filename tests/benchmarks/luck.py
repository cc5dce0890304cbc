"""What taking the luck out of scores gains, and what it costs. All on one core."""

import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from judge.games.luck.model import LuckModel
from judge.outcomes import SCORE_UNIT
from judge.ranking.paired import Sample, compare
from judge.referee import play_batch
from tests.benchmarks import peers
from tests.benchmarks.engine import TYPICAL
from tests.benchmarks.figures import Figure, on_cores
from tests.support.bots import built, sandbox, terms

GAME = peers.GAME
PAIR = GAME.starters.parent / "baselines/minimax.py", Path(__file__).with_name("bots") / "second_opener.py"
CASES = 40_000
BATCH = 1_000
GAP = 0.02
POWER = 0.8
TRIALS = 1_000


class Played(NamedTuple):
    costs: np.ndarray
    scores: np.ndarray
    openers: list[str]
    seconds: float
    """For a case, without the luck."""
    luck_seconds: float
    """For a case, with the making of the estimates."""


def _play(bot, count):
    program, began = built(bot), time.perf_counter()
    cases = list(peers.cases(count))
    batches = [cases[first : first + BATCH] for first in range(0, count, BATCH)]
    outcomes = [play_batch(program, terms(), batch, sandbox()).outcomes for batch in batches]
    played = time.perf_counter()
    guesses = [[[move.guess for move in outcome.moves] for outcome in batch] for batch in outcomes]
    luck = np.concatenate(list(map(LuckModel(GAME, GAME.rules).luck, batches, guesses)))
    seconds, luck_seconds = played - began, time.perf_counter() - played
    costs = SCORE_UNIT * np.array([outcome.cost for batch in outcomes for outcome in batch])
    openers = [own[0] for batch in guesses for own in batch]
    return Played(costs, costs - luck, openers, seconds / count, luck_seconds / count)


def _cases_needed(first, second):
    """By `compare`, on cases that are drawn again from these. The second's are first moved to be GAP worse."""
    shift = SCORE_UNIT * GAP * len(first) - (second - first).sum()
    second = second + np.diff(np.linspace(0, shift, len(first) + 1).round()).astype(int)
    generator = np.random.default_rng(1)

    def tells(cases):
        drawn = generator.integers(len(first), size=cases)
        one, other = (Sample(scores, scores) for scores in (first[drawn], second[drawn]))
        return compare(one, other, GAME.rules.penalty).verdict == "better"

    few, enough = 1_000, 200_000
    while enough > 1.01 * few:
        cases = round((few * enough) ** 0.5)
        few, enough = (few, cases) if sum(tells(cases) for _ in range(TRIALS)) >= POWER * TRIALS else (cases, enough)
    return enough


def close_pair(_repeats):
    with on_cores(1):
        first, second = (_play(bot, CASES) for bot in PAIR)
    assert all(map(str.__ne__, first.openers, second.openers))
    raw, adjusted = _cases_needed(first.costs, second.costs), _cases_needed(first.scores, second.scores)
    gap = (second.scores - first.scores).mean() / SCORE_UNIT
    raw_seconds = raw * (first.seconds + second.seconds)
    seconds = adjusted * sum(bot.seconds + bot.luck_seconds for bot in (first, second))
    yield Figure("Telling apart two strong bots that are 0.02 apart, with 80% power", seconds, "s")
    yield Figure("- with raw costs", raw_seconds, "s")
    yield Figure("- so scores are", raw_seconds / seconds, "times as fast", at_least=15)
    yield Figure("- the cases that scores need", adjusted, "cases")
    yield Figure("- the cases that raw costs need", raw, "cases")
    yield Figure("- the pair's own gap, before it is moved", float(gap))


def luck_share(_repeats):
    with on_cores(1):
        played = _play(TYPICAL, BATCH)
    share = 100 * played.luck_seconds / played.seconds
    yield Figure("What the luck adds to 1,000 cases of *fewest zeros* in plain Python", share, "%", at_most=5)
