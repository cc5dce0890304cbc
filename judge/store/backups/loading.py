"""Putting a backup's rows into tables, in the caller's transaction."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Executable, Table, delete, insert, update
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, StatementError

from judge.errors import BadInput
from judge.store.backups.stream import Part, Row, damaged
from judge.store.backups.tables import coding, portable
from judge.store.sequences import skip_to

ROWS_AT_ONCE = 500
TEXT_AT_ONCE = 8_000_000


def empty(connection: Connection, tables: Sequence[Table]) -> None:
    """By DELETE, since TRUNCATE would show empty tables to those who are reading."""
    for place, table in enumerate(tables):
        if ahead := _references(table, {each.name for each in tables[place:]}):
            connection.execute(update(portable(table)).values(dict.fromkeys(ahead)))
    for table in reversed(tables):
        connection.execute(delete(portable(table)))


def load(
    connection: Connection, tables: Sequence[Table], items: Iterable[Part | Row], skip: Collection[str] = ()
) -> None:
    """The tables must be empty, but for those in `skip`."""
    missing = {table.name: table for table in tables}
    loaders: list[_Loader] = []
    try:
        for item in items:
            if isinstance(item, Part):
                if item.table not in missing or sorted(item.columns) != sorted(missing[item.table].c.keys()):
                    raise damaged(f"the table {item.table[:100]} is not as its revision has it")
                if loaders:
                    loaders[-1].flush()
                loaders.append(_Loader(connection, missing[item.table], item, missing))
                del missing[item.table]
                skip_to(connection, item.table, item.last_id)
            elif not loaders:
                raise damaged("a row belongs to no table")
            elif loaders[-1].table.name not in skip:
                loaders[-1].add(item)
        if missing:
            raise damaged(f"it lacks the table {min(missing)}")
        loaders[-1].flush()
        for loader in loaders:
            for link in loader.links:
                connection.execute(link)
    except (DataError, IntegrityError) as error:
        cause = str(error.orig).partition("\n")[0]  # The next lines quote the row, which can hold a key.
        raise BadInput("backup_unfit", f"The database refused a row: {cause}. Nothing was restored.") from None
    except DBAPIError:
        raise
    except (ValueError, TypeError, OverflowError, StatementError):
        raise damaged(f"a row of the table {loaders[-1].table.name} cannot be read") from None


class _Loader:
    """Inserts one table's rows. A reference that may lead to a row not yet there is left for `links` to set."""

    def __init__(self, connection: Connection, table: Table, part: Part, missing: Collection[str]) -> None:
        self.table = portable(table)
        self.links: list[Executable] = []
        self._connection = connection
        self._readers = {name: coding(table.c[name]).read for name in part.columns}
        self._keys = table.primary_key.columns.keys()
        self._ahead = _references(table, missing)
        self._rows: list[dict[str, Any]] = []
        self._text = 0

    def add(self, row: Row) -> None:
        pairs = zip(self._readers.items(), row, strict=True)
        values = {name: None if value is None else read(value) for (name, read), value in pairs}
        if ahead := {name: values[name] for name in self._ahead if values[name] is not None}:
            self.links.append(update(self.table).filter_by(**{key: values[key] for key in self._keys}).values(ahead))
        self._rows.append(values | dict.fromkeys(ahead))
        self._text += sum(len(value) for value in row if isinstance(value, str))
        if len(self._rows) >= ROWS_AT_ONCE or self._text >= TEXT_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._connection.execute(insert(self.table), self._rows)
        self._rows, self._text = [], 0


def _references(table: Table, targets: Collection[str]) -> list[str]:
    return [key.parent.name for key in table.foreign_keys if key.parent.nullable and key.column.table.name in targets]
