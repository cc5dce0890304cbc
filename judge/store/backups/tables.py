"""The tables as they were at any revision, and their values as JSON. The models describe only the newest."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.schema import sort_tables_and_constraints
from sqlalchemy.types import NullType, TypeEngine

from judge.store.columns import UtcDateTime
from judge.store.migrate import apply_migrations


@dataclass(frozen=True)
class Codec:
    """Converts a column's values to and from JSON. NULL is always `null`."""

    type: TypeEngine[Any]
    encode: Callable[[Any], Any] = lambda value: value
    decode: Callable[[Any], Any] = lambda value: value


_CODECS: dict[type, Codec] = {
    sa.LargeBinary: Codec(sa.LargeBinary(), lambda data: b64encode(data).decode(), b64decode),
    sa.DateTime: Codec(UtcDateTime(), datetime.isoformat, datetime.fromisoformat),
    sa.Boolean: Codec(sa.Boolean()),
}
_IDENTITY = Codec(NullType())


@cache
def tables_at(revision: str) -> tuple[sa.Table, ...]:
    """Each after those that it refers to, but for optional references that close a circle.

    They are read from a model database, so a table that someone else put beside ours is never copied or emptied.
    """
    engine, found = sa.create_engine("sqlite://"), sa.MetaData()
    with engine.begin() as connection:
        apply_migrations(connection, revision)
        found.reflect(connection, only=lambda name, _: name != "alembic_version")
    engine.dispose()
    ordered = sort_tables_and_constraints(  # type: ignore[no-untyped-call]
        [table for _, table in sorted(found.tables.items())],
        filter_fn=lambda reference: None if all(column.nullable for column in reference.columns) else False,
    )
    return tuple(table for table, _ in ordered if table is not None)


def codec_of(column: sa.Column[Any]) -> Codec:
    return next((each for kind, each in _CODECS.items() if isinstance(column.type, kind)), _IDENTITY)


def portable(table: sa.Table) -> sa.TableClause:
    """The table, for statements on either database."""
    return sa.table(table.name, *(sa.column(column.name, codec_of(column).type) for column in table.columns))


def all_rows(table: sa.Table) -> sa.Select[Any]:
    """JSON is read as its text, which keeps JSON's null apart from SQL's."""
    own = portable(table).c
    columns = [
        sa.cast(own[each.name], sa.Text) if isinstance(each.type, sa.JSON) else own[each.name] for each in table.c
    ]
    return sa.select(*columns).order_by(*(own[key.name] for key in table.primary_key))
