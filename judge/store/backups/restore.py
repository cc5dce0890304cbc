"""Restoring a backup, all or nothing, under a site and workers that may be running.

The file is first read to its end, and an older one is migrated in a database of its own. So the real database is locked
only for a file that is known to be sound, and its tables never change shape under the processes that use them.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import IO

from sqlalchemy import Connection, Table, case, literal, select, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from judge.errors import BadInput, JudgeFailure
from judge.settings import Settings, prepare_data_folder
from judge.store.backups.carryover import CarriedOver, carry_over, read_previous_state
from judge.store.backups.dump import allow_stalls, contents, private_file, save
from judge.store.backups.loader import empty, load
from judge.store.backups.stream import Row, TableHeader, read_stream, too_new
from judge.store.backups.tables import portable, tables_at
from judge.store.database import LOCK_SECONDS, Database
from judge.store.migrate import apply_migrations, exclusive, migrate, revisions
from judge.store.models import Batch, BatchState, SiteProcess, Worker, utc_now

PROCESS_TABLES = (SiteProcess.__tablename__, Worker.__tablename__)
"""These describe the processes that use this database, and not those that used the backup's."""


@dataclass(frozen=True)
class Restored:
    made_at: datetime
    released: int
    """The batches that were being played, and are waiting again."""
    replaced: Path | None
    """A backup of what the database held before."""
    kept: CarriedOver


def restore(
    settings: Settings,
    file: IO[bytes],
    *,
    replace: bool = False,
    delete_account: Callable[[Session, int], None] | None = None,
) -> Restored:
    """`file` must be seekable. `delete_account` is given each account that was deleted since the backup."""
    header, items = read_stream(file)
    deque(items, maxlen=0)
    if header.revision not in revisions():
        raise too_new()
    head = revisions()[-1]
    tables = tables_at(head)
    ours = [table for table in tables if table.name not in PROCESS_TABLES]
    prepare_data_folder(settings)
    with ExitStack() as stack:
        database = stack.enter_context(closing(Database(settings)))
        stack.enter_context(database.explained())
        migrate(database, upgrade=False)
        with database.read() as session:
            _has_data(session.connection(), ours, replace)  # A refusal should not make the site wait.
        _, items = read_stream(file)
        if header.revision != head:
            items = stack.enter_context(_migrated(settings, header.revision, items, tables))
        with exclusive(database) as connection:
            allow_stalls(connection)
            _lock_tables(connection, tables)
            replaced, previous = None, read_previous_state(connection)
            if _has_data(connection, ours, replace):
                replaced = settings.data / f"replaced-{utc_now():%Y%m%dT%H%M%SZ}-{token_hex(2)}.backup"
                with private_file(replaced) as copy:
                    save(connection, head, tables, copy)
                empty(connection, ours)
            load(connection, tables, items, skip=PROCESS_TABLES)
            kept = carry_over(connection, previous) if replaced else CarriedOver()
            with Session(connection) as session:
                for user_id in kept.deleted:
                    assert delete_account, "A replacing restore must be able to delete accounts again."
                    delete_account(session, user_id)
                session.flush()
            return Restored(header.made_at, _release_leases(connection), replaced, kept)


def _has_data(connection: Connection, tables: Sequence[Table], replace: bool) -> bool:
    found = any(connection.scalar(select(literal(1)).select_from(portable(table)).limit(1)) for table in tables)
    if found and not replace:
        raise BadInput(
            "database_in_use",
            "The database already holds data, and was left alone. Restore into an empty one, or add --replace, "
            "which first saves what is there as a backup in the data folder.",
        )
    return found


@contextmanager
def _migrated(
    settings: Settings, revision: str, items: Iterator[TableHeader | Row], tables: Sequence[Table]
) -> Iterator[Iterator[TableHeader | Row]]:
    """The items as they are at the newest revision."""
    old_tables = tables_at(revision)
    with (
        TemporaryDirectory(prefix="restoring-", dir=settings.data) as folder,
        closing(Database(settings.model_copy(update={"data": Path(folder), "database_url": None}))) as scratch,
    ):
        with scratch.explained(), exclusive(scratch) as connection:
            apply_migrations(connection, revision)
            empty(connection, old_tables)  # A migration may have added rows, which the backup has too.
            load(connection, old_tables, items)
            apply_migrations(connection, "head")
        with scratch.read() as session, closing(contents(session.connection(), tables)) as migrated:
            yield migrated


def _lock_tables(connection: Connection, tables: Sequence[Table]) -> None:
    """Readers go on. On SQLite the transaction has the only write lock already."""
    if connection.dialect.name == "sqlite":
        return
    names = ", ".join(connection.dialect.identifier_preparer.quote(table.name) for table in tables)
    deadline = time.monotonic() + LOCK_SECONDS
    while time.monotonic() < deadline:
        try:
            with connection.begin_nested():
                # A writer can hold one table and want another. We give way before PostgreSQL would end it, at 1 s.
                connection.exec_driver_sql("SET LOCAL statement_timeout = '500ms'")
                connection.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
                connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
        except OperationalError as error:
            if error.connection_invalidated:
                raise
            time.sleep(0.1)
        else:
            return
    raise JudgeFailure("database_busy", f"Others kept the database locked for {LOCK_SECONDS} s. Nothing was restored.")


def _release_leases(connection: Connection) -> int:
    """With its lease's name gone, no attempt from before can write. An interrupted attempt is not counted."""
    attempts = Batch.attempts - case((Batch.worker.is_(None), 0), else_=1)
    release = update(Batch).where(Batch.state == BatchState.LEASED)
    return connection.execute(
        release.values(state=BatchState.WAITING, attempts=attempts, worker=None, lease=None, lease_expires_at=None)
    ).rowcount
