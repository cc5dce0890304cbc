"""A case that a person plays, of which nothing is stored.

There is no secret to hide, since none is chosen: each reply is that of a secret drawn afresh from all that fit the
replies so far. To the player that is exactly a secret drawn once at the start. So the whole state is public, and one
who edits it fools only themselves.
"""

import json
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from judge.errors import BadInput
from judge.games.analysis.review import MOST_MOVES, GuessEstimate, candidates, estimate, good_move, narrowed
from judge.games.base import Case, Game, InvalidMove, Lists, quote
from judge.games.cases import CaseSet, key_from_text, make_cases
from judge.games.rules import Rules, case_end
from judge.games.settings import configure
from judge.outcomes import Move

LONGEST_STATE = 8_000
SEEDS = 2**32


@dataclass(frozen=True)
class ManualCase:
    game: Game
    rules: Rules
    seed: int
    """Decides the lists and the clue."""
    fitting: Sequence[Case]
    counts: tuple[int, ...]
    """How many secrets fitted at the start, and after each move."""
    moves: tuple[Move, ...] = ()
    cost: int = 0
    solved: bool = False

    @property
    def lists(self) -> Lists:
        return self.fitting[0].lists

    @property
    def clue(self) -> str:
        return self.fitting[0].clue

    @property
    def over(self) -> bool:
        verdict = case_end(self.rules.limit, hit=self.solved, cost=self.cost, moves=len(self.moves))
        return bool(verdict) or len(self.moves) >= MOST_MOVES  # Each request works through all the moves again.

    @property
    def state(self) -> str:
        text = json.dumps([self.seed, self.moves, int(self.solved)], separators=(",", ":"))
        return urlsafe_b64encode(text.encode()).decode().rstrip("=")

    def ending(self) -> Case:
        """The case to reveal once it is over. It is the same each time that it is asked for."""
        return self.fitting[crc32(self.state.encode()) % len(self.fitting)]

    def hint(self) -> GuessEstimate:
        return estimate(self.game, self.fitting, self.moves, self._advice())

    def _advice(self) -> str:
        return good_move(self.game, self.fitting, self.moves, self.cost, self.rules.limit)

    def guess(self, typed: str) -> "ManualCase":
        """Raises BadInput for a guess that could only be a slip."""
        return self._against(secrets.choice(self.fitting), self._checked(typed))

    def by_advice(self) -> "ManualCase":
        """The same case, played to its end by following every hint."""
        case, played = self.ending(), deal(self.game, self.seed, self.rules)
        while not played.over:
            played = played._against(case, played._advice())
        return played

    def _against(self, case: Case, guess: str) -> "ManualCase":
        answer = self.game.answer(case, self.moves, guess)
        return self._after(Move(guess, answer.reply), answer.hit)

    def _after(self, move: Move, hit: bool) -> "ManualCase":
        fitting = narrowed(self.game, self.fitting, self.moves, move, hit)
        if not fitting:
            raise ValueError("no secret gives these replies")
        answer = self.game.answer(fitting[0], self.moves, move.guess)
        counts, moves = (*self.counts, len(fitting)), (*self.moves, move)
        return replace(self, fitting=fitting, counts=counts, moves=moves, cost=self.cost + answer.cost, solved=hit)

    def _checked(self, typed: str) -> str:
        if self.over:
            raise BadInput("case_over", "This case is over.")
        written = "".join(typed.split())
        if not written:
            raise BadInput("bad_guess", "Choose or type a guess first.", "guess")
        forms = [self.game.spelling(form) for form in (written, written.lower(), written.upper())]
        guess = next((form for form in forms if form in self.lists.legal), forms[0])
        if guess not in self.lists.legal or self.lists.restricted:
            try:
                self.game.answer(self.fitting[0], self.moves, guess)
            except InvalidMove as error:
                raise BadInput("bad_guess", str(error), "guess") from None
        if guess not in self.lists.legal:
            raise BadInput("bad_guess", f"{quote(guess)} is not in the list.", "guess")
        if any(move.guess == guess for move in self.moves):
            raise BadInput("bad_guess", f"You have already tried {quote(guess)}.", "guess")
        return guess


def rules_from(game: Game, given: Mapping[str, str]) -> Rules:
    """A person can set the game's switches, and anything else that is given is ignored. Raises BadInput."""
    names = [option.name for option in game.options if option.is_switch and option.name in given]
    return replace(game.rules, options=configure(game, {name: given[name] for name in names}, {}).rules.options)


def deal(game: Game, seed: int | None = None, rules: Rules | None = None) -> ManualCase:
    seed, rules = secrets.randbelow(SEEDS) if seed is None else seed, rules or game.rules
    dealt = next(make_cases(game, rules, key_from_text(f"by hand {seed}"), CaseSet.PRACTICE, [0]))
    fitting = candidates(game, dealt.lists, dealt.clue)
    return ManualCase(game, rules, seed, fitting, (len(fitting),))


def resume(game: Game, state: str, rules: Rules | None = None) -> ManualCase:
    """Raises BadInput unless `state` is that of a case which could have been played."""
    try:
        if len(state) > LONGEST_STATE:
            raise ValueError("too long")
        seed, moves, solved = json.loads(urlsafe_b64decode(state + "=="))
        if type(seed) is not int:
            raise ValueError("no seed")
        played = deal(game, seed, rules)
        for number, (guess, reply) in enumerate(moves, 1):
            if not isinstance(guess, str) or type(reply) is not game.reply_type:
                raise ValueError("no move")
            played = played._after(Move(played._checked(guess), reply), solved == 1 and number == len(moves))
    except (ValueError, TypeError, RecursionError, BadInput):
        raise BadInput("bad_state", "That URL holds no case of this game, so here is a new one.") from None
    return played
