"""What a verification found."""

import json
import math
from dataclasses import dataclass, field, replace

from judge.games import CaseSet
from judge.schemas.standings import Row

MOST_FAILURES = 50
_LONGEST_VALUE = 200


@dataclass(frozen=True)
class Where:
    """A place in an archive. Cases count from 0, as in the API, and moves from 1."""

    entrant: str | None = None
    submission: int | None = None
    set: CaseSet | None = None
    case: int | None = None
    move: int | None = None

    @classmethod
    def of(cls, row: Row, case_set: CaseSet | None = None) -> "Where":
        return cls(row.name[:_LONGEST_VALUE], row.submission, case_set)

    def at(self, case: int, move: int | None = None) -> "Where":
        return replace(self, case=case, move=move)

    def __str__(self) -> str:
        return ", ".join(f"{name} {_shown(value)}" for name, value in vars(self).items() if value is not None)


@dataclass(frozen=True)
class Failure:
    where: Where
    field: str
    message: str
    stored: object = None
    expected: object = None


@dataclass
class Findings:
    """Counts every failure, and keeps the first few."""

    failures: list[Failure] = field(default_factory=list)
    failed: int = 0
    cases: int = 0
    outcomes: int = 0
    moves: int = 0

    def fail(self, where: Where, name: str, problem: str, stored: object = None, expected: object = None) -> None:
        self.failed += 1
        if len(self.failures) < MOST_FAILURES:
            message = f"{where}: {problem}" if where != Where() else problem
            self.failures.append(Failure(where, name, message, _kept(stored), _kept(expected)))

    def expect(self, where: Where, name: str, stored: object, expected: object, source: str = "expected") -> None:
        if not _same(stored, expected):
            self.fail(where, name, f"{name} is {_shown(stored)}, {source} {_shown(expected)}.", stored, expected)


def _same(stored: object, expected: object) -> bool:
    if isinstance(stored, float) and isinstance(expected, float):
        # The last bits of a sum depend on the order of adding, and on the version of Python.
        return math.isclose(stored, expected, rel_tol=1e-12, abs_tol=1e-12)
    if isinstance(stored, tuple) and isinstance(expected, tuple):
        return len(stored) == len(expected) and all(map(_same, stored, expected))
    return stored == expected


def _shown(value: object) -> str:
    """On one line, so that a name cannot pass for a line of the report."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."


def _kept(value: object) -> object:
    """The value as plain JSON, or the start of its text where it is too long or JSON has no such value."""
    try:
        text = json.dumps(value, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:
        return _shown(value)
    return json.loads(text) if len(text) <= _LONGEST_VALUE else _shown(value)
