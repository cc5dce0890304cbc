"""What a contest can set about a game, and when a case ends. Each game has its own defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from judge.outcomes import Verdict
from submissions.intake.entry import SOURCE_BYTES

KIB = 1024
MIB = 1024 * KIB
MOST_GUESSES = 100
MOST_MOVES = 1_000
"""Ends a case even in a game that has moves which cost nothing."""
MOST_WORDS = 200_000


def case_end(limit: int, *, hit: bool, cost: int, moves: int) -> Verdict | None:
    """The verdict with which the rules end a case, or None while it goes on. `cost` and `moves` include the last move.

    `tenguess verify` has its own copy on purpose, so that it would find a mistake in this one.
    """
    if hit:
        return Verdict.SOLVED
    return Verdict.OUT_OF_GUESSES if cost >= limit or moves >= MOST_MOVES else None


@dataclass(frozen=True)
class Rules:
    """The settings that decide what the cases are and what they cost."""

    limit: int = 10
    penalty: int = 20
    words: tuple[str, ...] | None = None
    """An organiser's possible secrets, in place of the game's own."""
    guesses: tuple[str, ...] | None = None
    """An organiser's further legal guesses."""
    options: dict[str, bool | int | str] = field(default_factory=dict)
    """The values that were given for the game's own options. A switch, and `master`, only if not at the default."""

    @property
    def has_adversary(self) -> bool:
        return self.options.get("master") == "adversary"

    @property
    def honest(self) -> "Rules":
        """The same rules with a Master that draws its secret."""
        return replace(self, options={k: v for k, v in self.options.items() if (k, v) != ("master", "adversary")})


@dataclass(frozen=True)
class Option:
    """A setting of one game: a whole number from `low` to `high`, a text of that many characters, or a switch."""

    name: str
    default: bool | int | str
    low: int
    high: int
    help: str
    choices: tuple[str, ...] = ()
    """If there are any, the text is one of them."""

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def is_on(self, rules: Rules) -> bool:
        return rules.options.get(self.name, self.default) is True

    def number(self, rules: Rules) -> int:
        return int(rules.options.get(self.name, self.default))

    def text(self, rules: Rules) -> str:
        return str(rules.options.get(self.name, self.default))


MASTER = Option(
    "master",
    "honest",
    1,
    9,
    "The adversary draws no secret, and gives the reply that keeps the most secrets alive",
    ("honest", "adversary"),
)


@dataclass(frozen=True)
class Limits:
    """What a bot may use. Seconds are CPU time; those for playing are multiplied by the language's time factor."""

    source_bytes: int = SOURCE_BYTES
    compile_seconds: float = 30.0
    load_seconds: float = 10.0
    case_seconds: float = 2.0
    average_seconds: float = 0.2
    memory_bytes: int = 512 * MIB
    tasks: int = 64
    scratch_bytes: int = 16 * MIB

    def overridden(self, given: Mapping[str, Any]) -> "Limits":
        """`given` has the names of a contest's `limits`."""
        memory = {"memory_bytes": given["memory_mib"] * MIB} if "memory_mib" in given else {}
        return replace(self, **{name: value for name, value in given.items() if name != "memory_mib"} | memory)


@dataclass(frozen=True)
class Sizes:
    """The number of cases in each case set, and in each of its batches."""

    practice: int = 20
    provisional: int = 1_000
    final: int = 10_000
    batch: int = 250
    final_batch: int = 1_000
