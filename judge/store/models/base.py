"""What all tables share."""

import re
import unicodedata
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Double, MetaData
from sqlalchemy.orm import DeclarativeBase

from judge.store.columns import SafeText, UtcDateTime

# Unicode files these under letters, marks and symbols, but they draw nothing.
BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U0001d159\U000e0100-\U000e01ef]"
)
_PLAIN_MARKS = str.maketrans("\u2010\u2012\u2013\u2014\u2212\u2018\u2019", "-----''")


def utc_now() -> datetime:
    return datetime.now(UTC)


def name_key(name: str) -> str:
    """What names share that differ only in case, spacing, compatibility forms, dashes or invisible characters."""
    spaced = BLANK.sub("", name.replace("\u2800", " "))  # The empty Braille pattern is as wide as a space.
    drawn = "".join(character for character in spaced if unicodedata.category(character) != "Cf")
    return " ".join(unicodedata.normalize("NFKC", drawn).translate(_PLAIN_MARKS).casefold().split())


class Base(DeclarativeBase):
    # Alembic drops a constraint that has no name when it rebuilds a SQLite table.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "ck": "ck_%(table_name)s_%(constraint_name)s",
        }
    )
    type_annotation_map = {str: SafeText, datetime: UtcDateTime, float: Double}  # noqa: RUF012


def table(*constraints: Any) -> tuple[Any, ...]:
    # Without this SQLite gives the id of a deleted row to the next one, and an old link shows someone else's.
    return (*constraints, {"sqlite_autoincrement": True})
