"""The Master that draws no secret: each reply keeps the largest group of secrets alive. It needs only `answer`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

from judge.games.base import Answer, Case, Game, InvalidMove, Lists
from judge.games.draws import Draws
from judge.games.rules import Rules
from judge.outcomes import Move, Outcome, Verdict

MOST_SECRETS = 20_000
"""`answer` is called for every secret that fits, at every move."""

Member = TypeVar("Member")


class Adversary:
    def __init__(self, game: Game, case: Case) -> None:
        self._game = game
        self.alive = list(_supposed(game, case, case.lists.words))
        """The cases whose secrets fit all its replies so far."""

    def answer(self, moves: Sequence[Move], guess: str) -> Answer:
        """A hit only if nothing else fits. Raises InvalidMove only if no secret takes the guess."""
        groups: defaultdict[object, list[Case]] = defaultdict(list)
        hits: defaultdict[object, list[Case]] = defaultdict(list)
        refusal = None
        for case in self.alive:
            try:
                answer = self._game.answer(case, moves, guess)
            except InvalidMove as error:
                refusal = refusal or error
            else:
                (hits if answer.hit else groups)[answer.reply, answer.cost].append(case)
        if refusal and not (groups or hits):
            raise refusal
        self.alive = _largest((groups or hits).values(), b"%btie %d" % (self.alive[0].private, len(moves)))
        return self._game.answer(self.alive[0], moves, guess)


def with_commonest_clue(game: Game, lists: Lists, private: bytes) -> str:
    """A secret with the clue that the adversary gives. A clue is one more reply."""
    groups = defaultdict(list)
    for word in lists.words:
        groups[game.clue(word)].append(word)
    return _largest(groups.values(), private + b"clue")[0]


def as_played(game: Game, rules: Rules, case: Case, outcome: Outcome) -> Case:
    """The case with the secret to report: the drawn one, or against the adversary one that fits all its replies."""
    if not rules.has_adversary:
        return case
    return settled(game, case, outcome.moves, solved=outcome.verdict is Verdict.SOLVED)


def settled(game: Game, case: Case, moves: Sequence[Move], *, solved: bool) -> Case:
    """The case with a secret of its list that fits a game against the adversary.

    It stays as it is if none does, as after a change of the game's version.
    """

    def fits(supposed: Case) -> bool:
        try:
            return all(
                game.answer(supposed, moves[:number], guess)[:2] == (reply, solved and number == len(moves) - 1)
                for number, (guess, reply) in enumerate(moves)
            )
        except InvalidMove:
            return False

    words = case.lists.words
    # The last guess or reply of a solved case usually spells the secret, which saves trying the others.
    spelled = [str(text) for text in moves[-1] if text in words] if solved and moves else []
    return next(filter(fits, _supposed(game, case, chain(spelled, words))), case)


def _supposed(game: Game, case: Case, words: Iterable[str]) -> Iterator[Case]:
    lists, clue = case.lists, case.clue
    return (Case(lists, word, clue, case.seed, case.private) for word in words if game.clue(word) == clue)


def _largest(groups: Iterable[list[Member]], seed: bytes) -> list[Member]:
    by_size = defaultdict(list)
    for group in groups:
        by_size[len(group)].append(group)
    tied = by_size[max(by_size)]
    return tied[Draws(seed).below(len(tied))]
