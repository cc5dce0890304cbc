"""Whether a bot's moves are those of one fixed strategy, whose mean over all secrets is then exact."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from judge.games.analysis.review import confirmed
from judge.games.base import Case, Game
from judge.outcomes import Outcome, Verdict

_ENDED_BY_THE_RULES = (Verdict.SOLVED, Verdict.OUT_OF_GUESSES)


def is_one_tree(game: Game, cases: Iterable[Case], outcomes: Iterable[Outcome]) -> bool:
    """Whether equal histories always led to equal guesses. A bot that stops or breaks has made the guess None.

    Such a tree is a legal strategy however the bot came by it, so what it remembered of other cases cannot have helped.
    """
    root: dict[Any, Any] = {}
    for case, outcome in zip(cases, outcomes, strict=True):
        node = root.setdefault(case.clue, {})
        for guess, reply in outcome.moves:
            if node.setdefault(None, guess) != guess:
                return False
            node = node.setdefault(reply, {})
        if outcome.verdict not in _ENDED_BY_THE_RULES and node.setdefault(None) is not None:
            return False
        if _depends_on_seed(game, case, outcome):
            return False
    return True


def _depends_on_seed(game: Game, case: Case, outcome: Outcome) -> bool:
    """With such replies, one case for each secret is only a sample."""
    other, moves = replace(case, seed=0), outcome.moves
    return not all(confirmed(game, other, moves[:number], move) for number, move in enumerate(moves))
