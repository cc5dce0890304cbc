"""Verdicts with their messages, and the record of one case."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

Reply = int | str

SCORE_UNIT = 100
"""A case's score is a whole number of hundredths of a unit of cost."""


class Verdict(StrEnum):
    SOLVED = "solved"
    OUT_OF_GUESSES = "out_of_guesses"
    GAVE_UP = "gave_up"
    INVALID_MOVE = "invalid_move"
    TIME_LIMIT = "time_limit"
    MEMORY_LIMIT = "memory_limit"
    CRASHED = "crashed"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ").capitalize()

    @property
    def help(self) -> str:
        return _HELP[self]

    @property
    def is_fault(self) -> bool:
        """Whether the bot broke, as opposed to playing the case and winning or losing it."""
        return self not in (Verdict.SOLVED, Verdict.OUT_OF_GUESSES, Verdict.GAVE_UP)


_HELP = {
    Verdict.SOLVED: "The bot won within the limit.",
    Verdict.OUT_OF_GUESSES: "The bot used every guess without winning.",
    Verdict.GAVE_UP: "The bot stopped while it still had guesses left.",
    Verdict.INVALID_MOVE: "The bot sent something that is not a move.",
    Verdict.TIME_LIMIT: "The bot computed or waited for longer than the limits allow.",
    Verdict.MEMORY_LIMIT: "The bot asked for more memory than the limits allow.",
    Verdict.CRASHED: "The bot ended with an error.",
}


class Move(NamedTuple):
    guess: str
    reply: Reply


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a bot did on one case.

    `detail` says what went wrong in this case. Like `moves` and `log` it can quote the bot, so it is as hidden as the
    case is. All three are valid Unicode without NUL.
    """

    verdict: Verdict
    cost: int
    moves: tuple[Move, ...] = ()
    detail: str = ""
    log: str = ""
    log_marks: tuple[int, ...] = ()
    """For each move, how many characters of `log` came before it. Empty without a log, and as hidden as the log."""
    luck: int = 0
    """What the replies' luck added to the cost, in hundredths. It is 0 where scores are raw."""

    @property
    def score(self) -> int:
        """In hundredths."""
        return SCORE_UNIT * self.cost - self.luck
