"""A lock that shows that a process exists. One that is stopped keeps it, and one that dies loses it.

A heartbeat cannot tell the two apart. On PostgreSQL it is an advisory lock on a connection of its own. SQLite's users
are all on one host, so there it is a lock on a file beside the database.
"""

import fcntl
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from sqlalchemy import URL, Connection, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from judge.store.database import Database


class Presence:
    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name = database, name
        self._held: ExitStack | None = None
        self._connection: Connection | None = None

    def keep(self) -> None:
        """Take the lock, or take it again if the database has restarted since."""
        if self._connection is not None:
            try:
                self._connection.execute(select(1))
            except DBAPIError:
                self.close()
        if self._held is not None:
            return
        with ExitStack() as held:
            if file := _file(self._database.url, self._name):
                fcntl.flock(held.enter_context(file.open("a")), fcntl.LOCK_EX)
            else:
                connection = held.enter_context(self._database.engine.connect())
                connection.execution_options(isolation_level="AUTOCOMMIT")
                connection.detach()  # In the pool it would keep the lock.
                connection.execute(select(func.pg_advisory_lock(_number(self._name))))
                self._connection = connection
            self._held = held.pop_all()

    def close(self) -> None:
        held, self._held, self._connection = self._held, None, None
        if held is not None:
            with suppress(DBAPIError):
                held.close()


def is_present(session: Session, name: str) -> bool:
    file = _file(session.get_bind().engine.url, name)
    if file is None:
        return not session.scalar(select(func.pg_try_advisory_xact_lock_shared(_number(name))))
    try:
        with file.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def remove_lock(session: Session, name: str) -> None:
    """Of a process that has ended."""
    if file := _file(session.get_bind().engine.url, name):
        file.unlink(missing_ok=True)


def _file(url: URL, name: str) -> Path | None:
    return Path(f"{url.database}-{_number(name):016x}.lock") if url.get_backend_name() == "sqlite" else None


def _number(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8]) >> 1
