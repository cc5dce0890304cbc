"""Writing a backup."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import IO

from sqlalchemy import Connection, Table

from judge.errors import BadInput
from judge.store.backups.stream import Header, Row, TableHeader, write_stream
from judge.store.backups.tables import all_rows, codec_of, tables_at
from judge.store.database import Database
from judge.store.migrate import current_revision
from judge.store.models import utc_now
from judge.store.sequences import last_id

ROWS_AT_ONCE = 100
STALL_MINUTES = 60


def back_up(database: Database, file: IO[bytes]) -> None:
    """One snapshot, for which no writer waits. An older database is saved as it is, as before an upgrade."""
    with database.explained(), database.read() as session:
        connection = session.connection()
        allow_stalls(connection)
        revision = current_revision(connection)
        if revision is None:
            raise BadInput("no_database", "The database has no Tenguess tables, so there is nothing to back up.")
        save(connection, revision, tables_at(revision), file)


def save(connection: Connection, revision: str, tables: Sequence[Table], file: IO[bytes]) -> None:
    with closing(contents(connection, tables)) as items:
        write_stream(file, Header(revision=revision, made_at=utc_now()), items)


def contents(connection: Connection, tables: Sequence[Table]) -> Generator[TableHeader | Row, None, None]:
    """Close it before the connection: it holds a cursor."""
    for table in tables:
        yield TableHeader(table=table.name, columns=table.columns.keys(), last_id=last_id(connection, table.name))
        encoders = [codec_of(column).encode for column in table.columns]
        with connection.execute(all_rows(table).execution_options(yield_per=ROWS_AT_ONCE)) as rows:
            for row in rows:
                yield [None if value is None else encode(value) for encode, value in zip(encoders, row, strict=True)]


def allow_stalls(connection: Connection) -> None:
    """While a slow disk or pipe is waited for, PostgreSQL would take us for frozen and end the transaction."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{STALL_MINUTES}min'")


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it. It gets its name once it is complete and synced, and replaces no other file."""
    draft = path.parent / f".tenguess-{token_hex(8)}.part"
    try:
        _require_free(path)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        try:
            path.hardlink_to(draft)  # Unlike a rename, it fails if the name has been taken meanwhile.
        except OSError:  # Or the disk has no links, as on a memory stick.
            _require_free(path)
            draft.rename(path)
        _sync_folder(path.parent)
    except OSError as error:
        raise BadInput("unwritable_file", f"{path} cannot be written: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _require_free(path: Path) -> None:
    if os.path.lexists(path):
        raise BadInput("file_exists", f"{path} already exists, and was left alone. Give a new file's name.")


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Some network file systems cannot.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
