"""Loads a backup's rows into tables, in the caller's transaction."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Executable, Table, delete, insert, update
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, StatementError

from judge.errors import BadInput
from judge.store.backups.stream import Row, TableHeader, damaged
from judge.store.backups.tables import codec_of, portable
from judge.store.sequences import skip_to

ROWS_AT_ONCE = 500
TEXT_AT_ONCE = 8_000_000


def empty(connection: Connection, tables: Sequence[Table]) -> None:
    """By DELETE, since TRUNCATE would show empty tables to those who are reading."""
    for place, table in enumerate(tables):
        if deferred := _references(table, {each.name for each in tables[place:]}):
            connection.execute(update(portable(table)).values(dict.fromkeys(deferred)))
    for table in reversed(tables):
        connection.execute(delete(portable(table)))


def load(
    connection: Connection, tables: Sequence[Table], items: Iterable[TableHeader | Row], skip: Collection[str] = ()
) -> None:
    """The tables must be empty, but for those in `skip`."""
    missing = {table.name: table for table in tables}
    loaders: list[_Loader] = []
    try:
        for item in items:
            if isinstance(item, TableHeader):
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
            for statement in loader.deferred_updates:
                connection.execute(statement)
    except (DataError, IntegrityError) as error:
        cause = str(error.orig).partition("\n")[0]  # The next lines quote the row, which can hold a key.
        raise BadInput("backup_unfit", f"The database refused a row: {cause}. Nothing was restored.") from None
    except DBAPIError:
        raise
    except (ValueError, TypeError, OverflowError, StatementError):
        raise damaged(f"a row of the table {loaders[-1].table.name} cannot be read") from None


class _Loader:
    """Inserts one table's rows. A foreign key to a row that may come later is set by `deferred_updates`."""

    def __init__(self, connection: Connection, table: Table, header: TableHeader, missing: Collection[str]) -> None:
        self.table = portable(table)
        self.deferred_updates: list[Executable] = []
        self._connection = connection
        self._decoders = {name: codec_of(table.c[name]).decode for name in header.columns}
        self._keys = table.primary_key.columns.keys()
        self._deferred = _references(table, missing)
        self._rows: list[dict[str, Any]] = []
        self._text = 0

    def add(self, row: Row) -> None:
        pairs = zip(self._decoders.items(), row, strict=True)
        values = {name: None if value is None else decode(value) for (name, decode), value in pairs}
        if deferred := {name: values[name] for name in self._deferred if values[name] is not None}:
            self.deferred_updates.append(
                update(self.table).filter_by(**{key: values[key] for key in self._keys}).values(deferred)
            )
        self._rows.append(values | dict.fromkeys(deferred))
        self._text += sum(len(value) for value in row if isinstance(value, str))
        if len(self._rows) >= ROWS_AT_ONCE or self._text >= TEXT_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            self._connection.execute(insert(self.table), self._rows)
        self._rows, self._text = [], 0


def _references(table: Table, targets: Collection[str]) -> list[str]:
    return [key.parent.name for key in table.foreign_keys if key.parent.nullable and key.column.table.name in targets]
