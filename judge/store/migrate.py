"""Bringing a database's schema up to date. Alembic is slow to load, so it is imported only to change something."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from judge.errors import BadInput, JudgeFailure
from judge.store.database import Database
from judge.store.sequences import skip_to

MIGRATIONS = Path(__file__).with_name("migrations")
_ADVISORY_LOCK = 0x7E96E55


def migrate(database: Database, *, upgrade: bool = True) -> None:
    """Apply every missing migration, all or none. Concurrent calls run one after another.

    Without `upgrade` only an empty database is set up, and an older one is refused: older processes may be using it.
    """
    with database.explained():
        with database.read() as session:
            revision = current_revision(session.connection())
        if revision == revisions()[-1]:
            return
        if revision is not None and not upgrade:
            raise BadInput("database_older", "The database is from an older Tenguess. Run `tenguess migrate` first.")
        with exclusive(database) as connection:
            current_revision(connection)  # A newer Tenguess may have had its turn first.
            apply_migrations(connection, "head")


def revisions() -> list[str]:
    """Those that this code knows, oldest first. Each file's name starts with its revision."""
    return sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def current_revision(connection: Connection) -> str | None:
    """None for an empty database. One that is newer than the code is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in revisions():
        raise BadInput("database_newer", "The database was written by a newer Tenguess. Upgrade this one to use it.")
    return revision


def apply_migrations(connection: Connection, revision: str) -> None:
    """Up to that one, in the caller's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    config.attributes["connection"] = connection
    with _ids_remembered(connection):
        command.upgrade(config, revision)


@contextmanager
def _ids_remembered(connection: Connection) -> Iterator[None]:
    """A SQLite table that is rebuilt would hand out the ids of its last deleted rows again."""
    has_counters = text("SELECT 1 FROM sqlite_master WHERE name = 'sqlite_sequence'")
    used = []
    if connection.dialect.name == "sqlite" and connection.scalar(has_counters):
        used = list(connection.execute(text("SELECT name, seq FROM sqlite_sequence")))
    yield
    for name, last in used:
        skip_to(connection, name, last)


@contextmanager
def exclusive(database: Database) -> Iterator[Connection]:
    """A transaction for a migration or a restore, under an exclusive lock."""
    if database.engine.dialect.name == "postgresql":
        with database.engine.begin() as connection:
            connection.exec_driver_sql("SET LOCAL lock_timeout = 0")  # Another's migration may take long.
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
            yield connection
        return
    with _folder_lock(Path(str(database.url.database)).parent), database.engine.connect() as connection:
        driver = connection.connection.driver_connection
        assert driver is not None
        connection.detach()  # A connection without foreign keys must not go back to the pool.
        driver.execute("PRAGMA query_only = 0")
        driver.execute("PRAGMA journal_mode = WAL")
        # Alembic alters a SQLite table by copying and dropping it, and the drop would cascade into other tables.
        driver.execute("PRAGMA foreign_keys = OFF")
        with connection.begin():
            yield connection
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise JudgeFailure("broken_reference", "The change broke a reference between tables, and was undone.")


@contextmanager
def _folder_lock(folder: Path) -> Iterator[None]:
    # Two switches to WAL at once do not wait for each other: one fails.
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
