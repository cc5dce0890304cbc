"""A played case, move by move: the secrets that still fit, and how each move compares with the game's advice.

Anyone may ask for a review, so its work is bounded whatever the list and the number of moves. Counting and advising
each have a budget. When one is spent, the later moves go without.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from judge.games.base import SAMPLE, Answer, Case, Game, InvalidMove, Lists, some_playable, spread
from judge.games.rules import case_end
from judge.outcomes import Move

COUNTING_WORK = 400_000
ADVISING_WORK = 250_000
"""Both are in replies worked out, for a short word."""
MOST_SECONDS = 2.0
"""Of CPU, for a game whose replies are slow. No new pass over the secrets starts after it."""
MOST_MOVES = 150
ESTIMATE_SAMPLE = 2_000
SHOWN_WORDS = 100
WEAK_RATIO = 1.25
WEAK_SECRETS = 0.5
WEAK_RISK = 0.15


class Flaw(StrEnum):
    NOT_IN_LIST = "not_in_list"
    REPEATED = "repeated"
    KNEW = "knew"
    RULED_OUT = "ruled_out"
    POINTLESS = "pointless"
    WEAK = "weak"


@dataclass(frozen=True)
class GuessEstimate:
    """What a guess promises, over the secrets that fit before it."""

    guess: str
    left: float
    """The mean number of secrets that fit after it, or against the adversary the most. A hit leaves none."""
    risk: float
    """The chance that it adds to the cost."""
    can_hit: bool

    def is_much_worse_than(self, other: "GuessEstimate", slack: float = 0) -> bool:
        if min(self.risk, other.risk) < 1:  # Where some moves are free, avoiding the cost comes first.
            return self.risk > other.risk + WEAK_RISK
        return self.left > max(other.left * WEAK_RATIO, other.left + slack)


@dataclass(frozen=True)
class Fitting:
    count: int
    words: tuple[str, ...]
    """Some of them, the secret included."""
    dropped: tuple[str, ...] = ()
    """Some of those that the last reply ruled out."""


@dataclass(frozen=True)
class Step:
    """What was not worked out is null."""

    cost: int | None = None
    """Of the case so far, this move included."""
    fitting: Fitting | None = None
    """After the move."""
    own: GuessEstimate | None = None
    advice: GuessEstimate | None = None
    flaw: Flaw | None = None
    probe: bool = False
    """The guess was one of the secrets that had been ruled out."""


@dataclass(frozen=True)
class Review:
    clue: str
    start: Fitting | None
    """Null in a game that does not count its secrets."""
    steps: tuple[Step, ...]
    next_advice: GuessEstimate | None
    """A good move, if the case ended before the rules ended it."""


class _WorkBudget:
    def __init__(self, work: int, case: Case) -> None:
        self._left = work // (1 + len(case.secret) // 16)
        self._deadline = time.thread_time() + MOST_SECONDS

    def spend(self, work: int) -> bool:
        self._left -= work
        return self._left >= 0 and time.thread_time() < self._deadline


def candidates(game: Game, lists: Lists, clue: str, seed: int = 0) -> list[Case]:
    return [Case(lists, word, clue, seed) for word in lists.words if game.clue(word) == clue]


def narrowed(game: Game, cases: Sequence[Case], before: Sequence[Move], move: Move, hit: bool) -> list[Case]:
    """A player is told of a hit, even in a game where a miss can get the same reply."""
    told = (move.reply, hit)
    return [case for case in cases if game.answer(case, before, move.guess)[:2] == told]


def estimate(
    game: Game, cases: Sequence[Case], moves: Sequence[Move], guess: str, has_adversary: bool = False
) -> GuessEstimate:
    answers = [game.answer(case, moves, guess) for case in spread(cases, ESTIMATE_SAMPLE)]
    if has_adversary:
        misses = Counter((answer.reply, answer.cost > 0) for answer in answers if not answer.hit)
        most, costs = max(((size, costs) for (_, costs), size in misses.items()), default=(0, answers[0].cost > 0))
        return GuessEstimate(guess, most * len(cases) / len(answers), float(costs), can_hit=not misses)
    groups = Counter(answer.reply for answer in answers if not answer.hit)
    left = sum(size * size for size in groups.values()) * len(cases) / len(answers) ** 2
    risk = sum(answer.cost > 0 for answer in answers) / len(answers)
    can_hit = groups.total() < len(answers) or any(case.secret == guess for case in cases)
    return GuessEstimate(guess, left, risk, can_hit)


def good_move(
    game: Game, cases: Sequence[Case], moves: Sequence[Move], cost: int, limit: int, has_adversary: bool = False
) -> str:
    last_chance = case_end(limit, hit=False, cost=cost + 1, moves=len(moves) + 1)
    lists, secrets = cases[0].lists, [case.secret for case in spread(cases, ESTIMATE_SAMPLE)]
    guess = game.advise(lists, secrets, moves)
    if has_adversary:
        own = [secret for secret in spread(secrets, SAMPLE // 2) if secret in lists.legal]
        shortlist, sample = (guess, *own, *some_playable(game, lists, moves, SAMPLE)), spread(cases, SAMPLE)
        weighed = (estimate(game, sample, moves, each, has_adversary) for each in shortlist)
        telling = [each for each in weighed if each.left < len(sample)]
        return min(telling, key=_risk_then_left).guess if telling else guess
    # What the last guess would tell is of no use, so it had better be one that can win.
    return secrets[0] if last_chance and guess not in secrets and secrets[0] in lists.legal else guess


def _risk_then_left(guess: GuessEstimate) -> tuple[float, float]:
    return guess.risk, guess.left


def review(
    game: Game, limit: int, case: Case, moves: Sequence[Move], best: Sequence[str] = (), *, has_adversary: bool = False
) -> Review:
    """`best` has the best move known before each of the first moves. After those, the game's advice stands in."""
    if not game.counts_secrets:
        return Review(case.clue, None, tuple(_plain_steps(game, case, moves)), None)
    counting, advising = _WorkBudget(COUNTING_WORK, case), _WorkBudget(ADVISING_WORK, case)
    cases = candidates(game, case.lists, case.clue, case.seed)
    start, secrets = _shown(cases, cases, case), frozenset(case.lists.words)
    steps: list[Step] = []
    cost, over = 0, False

    def advice_after(before: Sequence[Move]) -> GuessEstimate | None:
        work = min(len(cases), SAMPLE) * SAMPLE * 3 // 2 + 2 * min(len(cases), ESTIMATE_SAMPLE)
        if not (cases and advising.spend(work * (1 + has_adversary))):
            return None
        known = best[len(before) :]
        guess = known[0] if known else good_move(game, cases, before, cost, limit, has_adversary)
        return estimate(game, cases, before, guess, has_adversary)

    for number, move in enumerate(moves[:MOST_MOVES]):
        before = moves[:number]
        if (answer := confirmed(game, case, before, move)) is None:
            break
        advice = advice_after(before)
        own = estimate(game, cases, before, move.guess, has_adversary) if advice else None
        if has_adversary and own and advice:
            advice = min(own, advice, key=_risk_then_left)
        probe = bool(cases) and move.guess in secrets and all(each.secret != move.guess for each in cases)
        over = bool(case_end(limit, hit=answer.hit, cost=cost + answer.cost, moves=number + 1))
        flaw = _obvious_flaw(game, case, before, move, answer)
        # Under another way to win, a move that tells nothing may be needed. It is a flaw only beside a safer one.
        if not flaw and answer.cost and not answer.hit and (game.is_won_by_naming or (advice and advice.risk < 1)):
            flaw = Flaw.KNEW if len(cases) == 1 else _flaw_against_advice(own, advice, len(cases), probe, over)
        cost += answer.cost
        after = narrowed(game, cases, before, move, answer.hit) if counting.spend(len(cases)) else []
        steps.append(Step(cost, _shown(cases, after, case) if after else None, own, advice, flaw, probe))
        cases = after
    next_advice = None if over or len(steps) < len(moves) else advice_after(moves)
    return Review(case.clue, start, (*steps, *[Step()] * (len(moves) - len(steps))), next_advice)


def _plain_steps(game: Game, case: Case, moves: Sequence[Move]) -> Iterator[Step]:
    cost = 0
    for number, move in enumerate(moves):
        if (answer := confirmed(game, case, moves[:number], move)) is None:
            yield from [Step()] * (len(moves) - number)
            return
        yield Step(cost := cost + answer.cost, flaw=_obvious_flaw(game, case, moves[:number], move, answer))


def confirmed(game: Game, case: Case, before: Sequence[Move], move: Move) -> Answer | None:
    """None if today's rules would not have given the stored reply, as after a change of the game's version."""
    try:
        answer = game.answer(case, before, move.guess)
    except InvalidMove:
        return None
    return answer if answer.reply == move.reply else None


def _obvious_flaw(game: Game, case: Case, before: Sequence[Move], move: Move, answer: Answer) -> Flaw | None:
    if answer.hit or not answer.cost:
        return None
    if case.lists.allowed and move.guess not in case.lists.legal:
        return Flaw.NOT_IN_LIST
    # With chance, asking again is how one checks a reply.
    return Flaw.REPEATED if not game.has_chance and any(earlier.guess == move.guess for earlier in before) else None


def _flaw_against_advice(
    own: GuessEstimate | None, advice: GuessEstimate | None, fitted: int, probe: bool, last: bool
) -> Flaw | None:
    if own is None or advice is None:
        return None
    # A word that is ruled out can be the best guess, for what its reply tells. So it is a flaw only if it tells little.
    if probe and not own.can_hit and ((last and advice.can_hit) or own.is_much_worse_than(advice)):
        return Flaw.RULED_OUT
    if own.left >= fitted and fitted <= ESTIMATE_SAMPLE:
        return Flaw.POINTLESS
    if last and advice.risk == 1:  # Only a hit matters now.
        return Flaw.WEAK if advice.can_hit and not own.can_hit else None
    return Flaw.WEAK if own.is_much_worse_than(advice, WEAK_SECRETS) else None


def _shown(before: Sequence[Case], after: Sequence[Case], case: Case) -> Fitting:
    words = [each.secret for each in after[:SHOWN_WORDS]]
    if case.secret not in words:
        words[-1] = case.secret
    room, kept = SHOWN_WORDS - len(words), set(words)
    dropped = [each.secret for each in before[:SHOWN_WORDS] if each.secret not in kept][:room]
    return Fitting(len(after), tuple(words), tuple(dropped))
