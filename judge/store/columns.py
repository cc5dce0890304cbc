"""Column types that behave alike on SQLite and PostgreSQL."""

import re
from collections import Counter
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import JSON, BigInteger, DateTime, Dialect, Integer, Text, TypeDecorator

from judge.outcomes import Verdict
from judge.ranking import Tally

Id = BigInteger().with_variant(Integer(), "sqlite")  # SQLite numbers only a key that is spelt INTEGER.

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class SafeText(TypeDecorator[str]):
    """Text in which NUL and lone surrogates become U+FFFD. One of either would fail every retry of a write."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _UNSTORABLE.sub("\ufffd", value)


class UtcDateTime(TypeDecorator[datetime]):
    """A timezone-aware datetime, read back in UTC. SQLite would drop the zone without converting."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is not None and value.utcoffset() is None:
            raise ValueError("a stored time needs a zone")
        return None if value is None else value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.replace(tzinfo=UTC) if value.tzinfo is None else value.astimezone(UTC)


class Choice(TypeDecorator[StrEnum]):
    """An enumeration stored as its value, so that a new member needs no migration."""

    impl = Text
    cache_ok = True

    def __init__(self, choices: type[StrEnum]) -> None:
        super().__init__()
        self.choices = choices

    def process_bind_param(self, value: StrEnum | None, dialect: Dialect) -> str | None:
        return None if value is None else self.choices(value).value

    def process_result_value(self, value: str | None, dialect: Dialect) -> StrEnum | None:
        return None if value is None else self.choices(value)


class Record(TypeDecorator[Any]):
    """A frozen dataclass stored as JSON. A field that is added later takes its default in old rows."""

    impl = JSON
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return _adapter(self.shape).dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else _adapter(self.shape).validate_python(value)


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


class Counts(TypeDecorator[Tally]):
    """A tally stored as JSON rows of verdict, cost and count. Any other fields that are set follow as an object."""

    impl = JSON
    cache_ok = True

    def process_bind_param(self, value: Tally | None, dialect: Dialect) -> Any:
        if value is None:
            return None
        others = {name: field for name, field in vars(value).items() if field and name != "counts"}
        return sorted([*key, count] for key, count in value.counts.items()) + [others] * bool(others)

    def process_result_value(self, value: Any, dialect: Dialect) -> Tally | None:
        if value is None:
            return None
        *rows, others = value if value and isinstance(value[-1], dict) else (*value, {})
        return Tally(Counter({(Verdict(verdict), cost): count for verdict, cost, count in rows}), **others)
