"""Connections and transactions."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.orm import Session

from judge.errors import BadInput, JudgeFailure
from judge.settings import Settings, prepare_data_folder
from judge.store.models import Base, utc_now
from judge.store.revisions import WriteSession, raise_revisions

SQLITE_FILE = "tenguess.db"
LOCK_SECONDS = 30
CONNECT_SECONDS = 5
POLL_MILLISECONDS = 8

# Parameters hold keys and hashes, so they are hidden from errors and logs. No connection is closed after a burst, since
# opening them would slow a rush further, and the one that was used last has its statements prepared.
_ENGINE: dict[str, Any] = {"hide_parameters": True, "max_overflow": 0, "pool_use_lifo": True}


class Database:
    """A pool of connections. Each process makes its own, after any fork."""

    def __init__(
        self, settings: Settings, idle_seconds: int = LOCK_SECONDS, lock_seconds: float = LOCK_SECONDS
    ) -> None:
        """PostgreSQL ends a transaction after `idle_seconds` of silence, and a wait after `lock_seconds`."""
        self.url = _url(settings)
        if self.url.get_backend_name() == "sqlite":
            prepare_data_folder(settings)
            self.engine = _sqlite_engine(self.url)
            self._reader = self.engine.execution_options(read_only=True)
        else:
            connections = 20 if settings.processes == 1 else 10  # The server's default limit is 100.
            self.engine = _postgresql_engine(self.url, idle_seconds, lock_seconds, connections)
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A session that sees one snapshot, waits for no writer, and cannot write."""
        with Session(self._reader, expire_on_commit=False) as session:
            yield session
            if session.is_active:  # At a rollback psycopg drops its prepared statements, and each is planned again.
                session.expunge_all()
                session.commit()

    @contextmanager
    def write(self) -> Iterator[Session]:
        """A session that commits when the block ends, or rolls back if it raises.

        On SQLite it holds the only write lock from its first statement, so do slow work before it and never nest two.
        """
        with WriteSession(self.engine, expire_on_commit=False) as session:
            yield session
            session.flush()
            if session.changed_contests:
                raise_revisions(session.connection(), session.changed_contests)
            session.commit()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the driver's errors into one that names the database and the cause, but not the password."""
        try:
            yield
        except DBAPIError as error:
            cause = " ".join(str(error.orig).split())
            where = self.url.difference_update_query(["password", "sslpassword"]).render_as_string(hide_password=True)
            if self.url.get_backend_name() == "sqlite":
                where = str(self.url.database)
            raise JudgeFailure("database_unavailable", f"The database {where} cannot be used: {cause}") from None

    def close(self) -> None:
        self.engine.dispose()


def database_now(session: Session) -> datetime:
    """The time by the database's clock, so that a host whose own is wrong neither steals leases nor loses them."""
    if session.get_bind().dialect.name == "sqlite":
        session.connection()  # The wait for the write lock comes first, or the time would be old on return.
        return utc_now()
    now: datetime = session.execute(select(func.clock_timestamp())).scalar_one()
    return now.astimezone(UTC)


def insert_if_missing(session: Session, model: type[Base], **values: Any) -> None:
    """Does nothing if the key is taken, even by a transaction that is still running."""
    insert = sqlite.insert(model) if session.get_bind().dialect.name == "sqlite" else postgresql.insert(model)
    session.execute(insert.values(values).on_conflict_do_nothing())


def is_lock_timeout(error: DBAPIError) -> bool:
    return getattr(error.orig, "sqlstate", None) == "55P03"


def is_transient(error: DBAPIError) -> bool:
    """Whether the same transaction may succeed later."""
    return isinstance(error, OperationalError) or error.connection_invalidated


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.data / SQLITE_FILE))
    try:
        return make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise BadInput("bad_setting", "TENGUESS_DATABASE_URL cannot be used: it is not a valid URL.") from None


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": LOCK_SECONDS}, pool_size=0, **_ENGINE)
    polling = threading.Lock()

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.isolation_level = None  # The driver would begin too late, and never for a change of schema.
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = FULL")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        read_only = connection.get_execution_options().get("read_only", False)
        driver: Any = connection.connection.dbapi_connection
        # Setting it, even to what it is, makes SQLite prepare every statement again.
        if driver.execute("PRAGMA query_only").fetchone()[0] != read_only:
            driver.execute(f"PRAGMA query_only = {int(read_only)}")
        if read_only:
            driver.execute("BEGIN")  # It touches no file, so there is no error for SQLAlchemy to translate.
        else:
            # A transaction that reads first and asks for the lock later fails at once if another wrote in between.
            _begin_writing(connection, driver, polling)

    return engine


def _begin_writing(connection: Connection, driver: sqlite3.Connection, polling: "threading.Lock") -> None:
    """Threads wait in order, and the first polls often. SQLite's own waiting slows to 100 ms, so newcomers overtake."""
    deadline = time.monotonic() + LOCK_SECONDS
    with polling:
        driver.execute(f"PRAGMA busy_timeout = {POLL_MILLISECONDS}")
        try:
            while True:
                try:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                    return
                except OperationalError as error:
                    if "is locked" not in str(error.orig) or time.monotonic() > deadline:
                        raise
        finally:
            driver.execute(f"PRAGMA busy_timeout = {1000 * LOCK_SECONDS}")


def _postgresql_engine(url: URL, idle_seconds: int, lock_seconds: float, connections: int) -> Engine:
    # Without these, a connection whose other end has vanished would hang for many minutes.
    patience = {"connect_timeout": CONNECT_SECONDS, "keepalives_idle": 10, "tcp_user_timeout": 20_000}
    options = {name: value for name, value in patience.items() if name not in url.query}
    engine = create_engine(url, connect_args=options, pool_pre_ping=True, pool_size=connections, **_ENGINE)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        wanted = {
            # A process that freezes inside a transaction would otherwise keep its row locks for ever,
            "idle_in_transaction_session_timeout": f"{idle_seconds}s",
            # and a host that vanishes in the middle of a statement for two hours.
            "tcp_keepalives_idle": 5,
            "tcp_keepalives_interval": 2,
            "tcp_keepalives_count": 5,
            "tcp_user_timeout": "15s",
            "lock_timeout": f"{lock_seconds}s",
            "timezone": "UTC",
        }
        connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in wanted.items()))
        connection.commit()

    return engine
