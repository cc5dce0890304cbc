"""What all tables share."""

import unicodedata
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Double, MetaData
from sqlalchemy.orm import DeclarativeBase

from judge.store.columns import Moment, SafeText


def utc_now() -> datetime:
    return datetime.now(UTC)


def name_key(name: str) -> str:
    """What two names share when they differ only in case. The databases' own `lower` differ beyond ASCII."""
    return unicodedata.normalize("NFKC", name).casefold()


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
    type_annotation_map = {str: SafeText, datetime: Moment, float: Double}  # noqa: RUF012


def table(*constraints: Any) -> tuple[Any, ...]:
    # Without this SQLite gives the id of a deleted row to the next one, and an old link shows someone else's.
    return (*constraints, {"sqlite_autoincrement": True})
