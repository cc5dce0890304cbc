"""Trials that are drawn from a pool of cases which real bots played once. The pool's means are the truth.

`python -m tests.unit.ranking.real_bots` prints the figures of docs/entrants/ranking.md.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from judge.games import get_game
from judge.outcomes import SCORE_UNIT, Verdict
from judge.ranking import Tally
from judge.ranking.paired import Sample, compare
from judge.ranking.standings import Competitor, rank
from judge.ranking.stopping import looks, why_stop
from tests.support import trusted

CRASH_RATES = (0, 0.001, 0.005)


class Field(NamedTuple):
    """Each of the baselines plays at each of the CRASH_RATES."""

    game: str
    baselines: tuple[str, ...]
    penalty: int
    pool: int


class _CrashError(Exception):
    pass


def _crashing(bot):
    """It breaks where it would make its second guess, so it has had some luck."""

    def play(words, master):
        guess, made = master.guess, []

        def once(word):
            if made:
                raise _CrashError
            made.append(word)
            return guess(word)

        master.guess = once
        with suppress(_CrashError):
            bot(words, master)

    return play


@cache
def pool_of(field):
    """The costs and the scores, by bot and case."""
    game, generator, rows = get_game(field.game), np.random.default_rng(1), []
    rules = replace(game.rules, penalty=field.penalty)
    cases = trusted.cases_of(game, field.pool, rules)
    for name in field.baselines:
        bot = trusted.baseline(game, name)
        outcomes = trusted.play(game, bot, cases, rules)
        for rate in CRASH_RATES:
            unlucky = generator.choice(field.pool, round(rate * field.pool), replace=False)
            crashes = trusted.play(game, _crashing(bot), [cases[index] for index in unlucky], rules)
            crashed = dict(zip(unlucky, crashes, strict=True))
            rows.append([crashed.get(index, outcome) for index, outcome in enumerate(outcomes)])
    return tuple(np.array([[getattr(each, part) for each in row] for row in rows]) for part in ("cost", "score"))


def levelled(scores, gap=0):
    """Each row is moved by an even amount, so that its true mean is `gap` more than that of the row before."""
    totals, size = scores.sum(axis=1), scores.shape[1]
    shifts = totals.max() - totals + np.arange(len(scores)) * round(gap * SCORE_UNIT * size)
    return scores + np.diff(shifts[:, None] * np.arange(size + 1) // size)


def _draws(field, cases, trials):
    generator = np.random.default_rng(2)
    return (generator.integers(field.pool, size=cases) for _ in range(trials))


def _tally(costs, scores):
    counts = Counter({(Verdict.SOLVED, cost): int(n) for cost, n in enumerate(np.bincount(costs)) if n})
    plain = SCORE_UNIT * costs
    return Tally(counts, int((plain - scores).sum()), int(scores @ scores - plain @ plain))


def _least_coverage(intervals, truths):
    """The intervals are by trial and by subject. Gives the share of trials for the subject that is covered least."""
    low, high = np.moveaxis(np.array(intervals), 2, 0)
    return ((low <= truths) & (truths <= high)).mean(axis=0).min()


def mean_coverage(field, cases, trials):
    """Of the intervals of costs, and of those of scores."""
    costs, scores = pool_of(field)
    tallies = [list(map(_tally, costs[:, drawn], scores[:, drawn])) for drawn in _draws(field, cases, trials)]
    return tuple(
        _least_coverage([[interval(tally, field.penalty) for tally in trial] for trial in tallies], truths)
        for interval, truths in (
            (Tally.interval, costs.mean(axis=1)),
            (Tally.score_interval, scores.mean(axis=1) / SCORE_UNIT),
        )
    )


def difference_coverage(field, cases, trials):
    costs, scores = pool_of(field)
    intervals = [
        [compare(*pair, field.penalty).interval for pair in combinations(map(Sample, costs[:, at], scores[:, at]), 2)]
        for at in _draws(field, cases, trials)
    ]
    return _least_coverage(intervals, [one - other for one, other in combinations(scores.mean(axis=1) / SCORE_UNIT, 2)])


def range_coverage(field, cases, trials):
    """With all the bots made equal, which is the hardest: then each range must hold every place."""
    scores, covered = levelled(pool_of(field)[1]), Counter()
    for drawn in _draws(field, cases, trials):
        places = rank([Competitor(row, baseline=False) for row in scores[:, drawn]], field.penalty)
        covered.update(place.index for place in places if place.rank_range == (1, len(scores)))
    return min(covered[index] for index in range(len(scores))) / trials


def until_decided(field, trials, gap=0, within=0.005, most=1_000_000):
    """The last comparison of each trial, and why it was the last.

    The first baseline never crashes. The last crashes at the lowest rate, and is `gap` worse.
    """
    costs, scores = (each[[0, 1 - len(CRASH_RATES)]] for each in pool_of(field))
    scores, sizes, generator = levelled(scores, gap), looks(most), np.random.default_rng(3)
    for _ in range(trials):
        drawn = np.zeros(0, np.int64)
        for size in sizes:
            drawn = np.concatenate((drawn, generator.integers(field.pool, size=size - len(drawn))))
            samples = (Sample(costs[row].take(drawn), scores[row].take(drawn)) for row in range(2))
            found = compare(*samples, field.penalty, len(sizes))
            if stop := why_stop(found, within, most):
                yield found, stop
                break


def main():
    strong, trials = ("fewest zeros", "minimax"), 2_000
    fields = [
        Field("guess-the-word", strong, 20, 6_000),
        Field("guess-the-word", strong, 1_000, 6_000),
        Field("wordle", ("random", "information"), 20, 2_000),
        Field("wordle", ("random", "information"), 1_000, 2_000),
    ]
    print("| Game | Penalty | Cases | Mean cost | Score | Difference | Rank range |")
    for field in fields:
        for cases in (20, 1_000, 10_000):
            shares = (
                *mean_coverage(field, cases, trials),
                difference_coverage(field, cases, trials),
                range_coverage(field, cases, trials),
            )
            print(f"| {field.game} | {field.penalty:,} | {cases:,} |", *(f"{share:.1%} |" for share in shares))
    print("| Game | Penalty | True gap | First is better | Second is better | Within | Undecided | Median cases |")
    for field, gap in [(fields[0], 0), (fields[1], 0), (fields[2], 0), (fields[0], 0.005), (fields[0], 0.02)]:
        ends = list(until_decided(field, 500, gap))
        counts = Counter(found.verdict if stop == "decided" else stop for found, stop in ends)
        shares = (f"{counts[end] / len(ends):.1%} |" for end in ("better", "worse", "within", "most_cases"))
        median = np.median([found.games for found, _ in ends])
        print(f"| {field.game} | {field.penalty:,} | {gap} |", *shares, f"{median:,.0f} |")


if __name__ == "__main__":
    main()
