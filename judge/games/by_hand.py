"""A case that a person plays, of which nothing is stored.

There is no secret to hide, since none is chosen: each reply is that of a secret drawn afresh from all that fit the
replies so far. To the player that is exactly a secret drawn once at the start. A game that does not count its secrets
derives one from the seed instead. So the whole state is public, and one who edits or decodes it fools only themselves.
"""

import json
import secrets
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from judge.errors import BadInput
from judge.games.adversary import Adversary
from judge.games.analysis.review import MOST_MOVES, GuessEstimate, candidates, estimate, good_move, narrowed
from judge.games.base import Answer, Case, Game, InvalidMove, Lists, quote
from judge.games.cases import CaseSet, key_from_text, make_cases
from judge.games.rules import MASTER, Rules, case_end
from judge.games.settings import configure
from judge.outcomes import Move

LONGEST_STATE = 8_000
LONGEST_GUESS = 200
SEEDS = 2**32


@dataclass(frozen=True)
class ManualCase:
    game: Game
    rules: Rules
    seed: int
    """Decides the lists, the clue and the private randomness."""
    fitting: Sequence[Case]
    """Unless the game counts its secrets, this gives the secret away, and must not be shown."""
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
        """Only for a game that counts its secrets, like `by_advice`."""
        return estimate(self.game, self.fitting, self.moves, self._advice(), self.rules.has_adversary)

    def _advice(self) -> str:
        return good_move(self.game, self.fitting, self.moves, self.cost, self.rules.limit, self.rules.has_adversary)

    def guess(self, typed: str) -> "ManualCase":
        """Raises BadInput for a guess that could only be a slip."""
        played = self._against(secrets.choice(self.fitting), self._checked(typed))
        if len(played.state) > LONGEST_STATE:
            raise BadInput("bad_guess", "The case would no longer fit in its URL with that guess.", "guess")
        return played

    def by_advice(self) -> "ManualCase":
        """The same case, played to its end by following every hint."""
        case, played = self.ending(), deal(self.game, self.seed, self.rules)
        while not played.over:
            played = played._against(case, played._advice())
        return played

    def _against(self, case: Case, guess: str) -> "ManualCase":
        if self.rules.has_adversary:
            adversary = Adversary(self.game, case)
            adversary.alive = list(self.fitting)
            answer = adversary.answer(self.moves, guess)
        else:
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
        is_listed = bool(self.lists.allowed)
        written = ("" if is_listed else " ").join(typed.split())
        if not written:
            raise BadInput("bad_guess", "Choose or type a guess first.", "guess")
        forms = [self.game.spelling(form) for form in (written, written.lower(), written.upper())]
        guess = next((form for form in forms if form in self.lists.legal), forms[0])
        if not is_listed and (len(guess) > LONGEST_GUESS or not guess.isprintable()):
            raise BadInput("bad_guess", f"A guess has at most {LONGEST_GUESS} characters, all printable.", "guess")
        answer = self._trial_answer(guess)
        if is_listed and guess not in self.lists.legal:
            raise BadInput("bad_guess", f"{quote(guess)} is not in the list.", "guess")
        # In a game that does not count its secrets, a repeat can be a real move, such as asking a liar again.
        if any(move.guess == guess for move in self.moves) and (self.game.counts_secrets or answer.remark):
            raise BadInput("bad_guess", f"You have already tried {quote(guess)}.", "guess")
        return guess

    def _trial_answer(self, guess: str) -> Answer:
        try:
            return self.game.answer(self.fitting[0], self.moves, guess)
        except InvalidMove as error:
            raise BadInput("bad_guess", str(error), "guess") from None


def rules_from(game: Game, given: Mapping[str, str]) -> Rules:
    """A person can set the game's switches and the Master. Anything else that is given is ignored. Raises BadInput."""
    settable = (MASTER.name, *(option.name for option in game.options if option.is_switch))
    names = [name for name in settable if name in given]
    return replace(game.rules, options=configure(game, {name: given[name] for name in names}, {}).rules.options)


def deal(game: Game, seed: int | None = None, rules: Rules | None = None) -> ManualCase:
    seed, rules = secrets.randbelow(SEEDS) if seed is None else seed, rules or game.rules
    dealt = next(make_cases(game, rules, key_from_text(f"by hand {seed}"), CaseSet.PRACTICE, [0]))
    if rules.has_adversary:
        fitting = Adversary(game, dealt).alive
    else:
        fitting = candidates(game, dealt.lists, dealt.clue) if game.counts_secrets else [dealt]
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
