"""What each of a bot's decisions gave away against the best move known, apart from the luck of the replies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from judge.games.analysis.review import candidates, confirmed, narrowed
from judge.games.base import Case, Game, Lists, some_playable, spread
from judge.games.luck.candidates import candidates_of, is_vectorised
from judge.games.luck.model import MOST_MOVES, LuckModel, luck_model
from judge.games.luck.reference import rank_guesses
from judge.games.rules import Rules, case_end
from judge.outcomes import SCORE_UNIT, Move

WEIGHED_SECRETS = 300
WEIGHED_GUESSES = 500
SHORTLIST = 2
"""How many of the most promising secrets are tried as the guess, and as many of the other legal guesses."""
MOST_WORDS = 100_000
"""In the lists of the cases that are weighed together, or a tenth of that for a plug-in."""
MOST_PLUG_IN_CASES = 5
COSTLIEST = 3
NOTICEABLE = 0.05
"""A smaller loss at one move is within the error of the estimates."""


class Phase(StrEnum):
    """Each takes a third of the bits of the secret."""

    OPENING = "opening"
    MIDDLE = "middle"
    END = "end"


@dataclass(frozen=True)
class Decision:
    """Costs are estimates of the mean over the secrets that fitted before the move."""

    move: int
    """Counted from 1."""
    phase: Phase
    guess: str | None
    """Null where the bot stopped or broke instead of moving."""
    best: str
    """The best move known, which may be the bot's own."""
    given_away: float
    """What the guess adds to the final cost, against the best move known."""
    luck: float
    """What the reply added to the final cost. A lucky one's is negative."""


@dataclass(frozen=True)
class Losses:
    """Where a bot's cost is lost, over several cases."""

    cases: int
    by_phase: dict[Phase, float]
    """Given away in a case, on average."""
    costliest: list[tuple[int, Decision]]
    """Each with the index of its case."""


class _Position(NamedTuple):
    phase: Phase
    rivals: list[str]
    """The guesses that the bot's is held against."""


def losses(game: Game, rules: Rules, cases: Sequence[Case], moves: Sequence[Sequence[Move]]) -> Losses | None:
    """Of as many of the cases as can be weighed quickly. None where luck cannot be worked out."""
    if not game.counts_secrets:
        return None
    most = MOST_WORDS // len(cases[0].lists.words)
    count = max(1, most if is_vectorised(game) else min(most // 10, MOST_PLUG_IN_CASES))
    weighed = decisions(game, rules, cases[:count], moves[:count])
    made = [(index, decision) for index, own in enumerate(weighed) for decision in own]
    if not made:
        return None
    by_phase = {phase: sum(d.given_away for _, d in made if d.phase is phase) / len(weighed) for phase in Phase}
    # A bot that opens alike in every case would fill the list with one decision.
    distinct = {(tuple(moves[index][: d.move - 1]), d.guess): (index, d) for index, d in reversed(made)}
    worst = sorted(distinct.values(), key=lambda pair: (-pair[1].given_away, pair[0]))
    return Losses(len(weighed), by_phase, [pair for pair in worst[:COSTLIEST] if pair[1].given_away >= NOTICEABLE])


def decisions(game: Game, rules: Rules, cases: Sequence[Case], moves: Sequence[Sequence[Move]]) -> list[list[Decision]]:
    """For each case. They end after MOST_MOVES, and where today's rules would not have given a stored reply."""
    model = luck_model(game, rules)
    if model is None:
        return [[] for _ in cases]
    shortlists: dict[object, list[str]] = {}
    positions = [list(_positions(game, rules, *played, shortlists)) for played in zip(cases, moves, strict=True)]
    lines = [
        (case, [*(move.guess for move in made[:number]), rival])
        for case, made, own in zip(cases, moves, positions, strict=True)
        for number, position in enumerate(own)
        for rival in position.rivals
    ]
    expected = iter(model.expected([case for case, _ in lines], [guesses for _, guesses in lines]))
    return [_decide(model, rules, *played, expected) for played in zip(cases, moves, positions, strict=True)]


def _decide(
    model: LuckModel,
    rules: Rules,
    case: Case,
    moves: Sequence[Move],
    positions: Sequence[_Position],
    expected: Iterator[int],
) -> list[Decision]:
    """`expected` gives the estimate for each rival of each position, in order."""
    _, replies = model.explain(case, [move.guess for move in moves[: len(positions)]])
    found = []
    for number, (phase, rivals) in enumerate(positions):
        least, best = min((next(expected), rival) for rival in rivals)
        guess = moves[number].guess if number < len(moves) else None
        own, luck = (SCORE_UNIT * rules.penalty, 0) if guess is None else replies[number]
        if guess is not None and own <= least + 1:  # Equal means can be rounded a unit apart.
            least, best = own, guess
        found.append(Decision(number + 1, phase, guess, best, (own - least) / SCORE_UNIT, luck / SCORE_UNIT))
    return found


def _positions(
    game: Game, rules: Rules, case: Case, moves: Sequence[Move], shortlists: dict[object, list[str]]
) -> Iterator[_Position]:
    """Before each move, and after the last if the rules had not ended the case."""
    fitting = candidates(game, case.lists, case.clue, case.seed)
    start, cost = len(fitting), 0
    for number in range(min(len(moves) + 1, MOST_MOVES)):
        before = moves[:number]
        answer = confirmed(game, case, before, moves[number]) if number < len(moves) else None
        if number < len(moves) and answer is None:
            return
        if (key := (id(case.lists), case.clue, *before)) not in shortlists:
            shortlists[key] = _shortlist(game, fitting, before)
        cubed = len(fitting) ** 3
        phase = Phase.OPENING if cubed > start**2 else Phase.MIDDLE if cubed > start else Phase.END
        yield _Position(phase, shortlists[key])
        if answer is None or case_end(rules.limit, hit=answer.hit, cost=(cost := cost + answer.cost), moves=number + 1):
            return
        fitting = narrowed(game, fitting, before, moves[number], answer.hit)


def _shortlist(game: Game, fitting: Sequence[Case], before: Sequence[Move]) -> list[str]:
    lists, secrets = fitting[0].lists, tuple(case.secret for case in spread(fitting, WEIGHED_SECRETS))
    own = [secret for secret in secrets if secret in lists.legal]
    if not is_vectorised(game) or len(secrets) == 1:
        return [game.advise(lists, secrets, before), *own[:1]]
    weighed = candidates_of(game, [replace(fitting[0], lists=Lists(secrets, secrets))])
    others = [guess for guess in some_playable(game, lists, before, WEIGHED_GUESSES) if guess not in own]
    return [guess for pool in (own, others) if pool for guess in rank_guesses(weighed, pool)[:SHORTLIST]]
