"""Where rate counters are kept, so that all the site's processes see the same ones.

With Redis they are shared by all hosts. Without it, or while it fails, they are in a file that this host's processes
share. If that fails too, as on a full disk, each process counts in its memory. So no failure here refuses a request or
lifts a limit.
"""

import re
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TypeVar

import structlog
from limits.storage import Storage, storage_from_string

from judge.host import exclusive_lock
from judge.settings import Settings, prepare_data_folder

FILE = "rates.db"
MOST_COUNTERS = 10_000
"""In SQLite, for each rate. A further one takes the place of the oldest."""
TIMEOUT_SECONDS = 1
RETRY_SECONDS = 10
"""How long a store that has failed is passed over."""

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS counters (key TEXT PRIMARY KEY, rate TEXT, count INTEGER, expires_at REAL);
    CREATE INDEX IF NOT EXISTS by_age ON counters (rate, expires_at);
"""
_ADD = "INSERT INTO counters VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET count = count + excluded.count"
_EVICT = """
    DELETE FROM counters WHERE rowid IN
    (SELECT rowid FROM counters WHERE rate = ? ORDER BY expires_at DESC, rowid DESC LIMIT -1 OFFSET ?)
"""

T = TypeVar("T")
log = structlog.get_logger()


class SqliteStore:
    """The fixed-window methods of a `limits` storage. The library has none that processes share without a server.

    A key is the name of a rate, a slash, and whom it counts.
    """

    def __init__(self, file: Path | None) -> None:
        self._lock = threading.Lock()
        self._connection = sqlite3.connect(file or ":memory:", TIMEOUT_SECONDS, check_same_thread=False)
        # SQLite refuses, without waiting, one of two processes that switch a new file to WAL at once.
        with exclusive_lock(file.with_suffix(".lock")) if file else nullcontext():
            self._connection.executescript(_SCHEMA)

    def incr(self, key: str, expiry: int, amount: int) -> int:
        rate, now = key.partition("/")[0], time.time()
        with self._lock, self._connection as transaction:
            transaction.execute("DELETE FROM counters WHERE rate = ? AND expires_at <= ?", (rate, now))
            transaction.execute(_ADD, (key, rate, amount, now + expiry))
            count: int = transaction.execute("SELECT count FROM counters WHERE key = ?", (key,)).fetchone()[0]
            if count <= 0:
                transaction.execute("DELETE FROM counters WHERE key = ?", (key,))
            elif count == amount:
                transaction.execute(_EVICT, (rate, MOST_COUNTERS))
            return count

    def get(self, key: str) -> int:
        return self._window(key)[0]

    def get_expiry(self, key: str) -> float:
        return self._window(key)[1]

    def _window(self, key: str) -> tuple[int, float]:
        query = "SELECT count, expires_at FROM counters WHERE key = ? AND expires_at > ?"
        with self._lock:
            return self._connection.execute(query, (key, time.time())).fetchone() or (0, 0.0)


Store = Storage | SqliteStore


class Counters:
    def __init__(self, settings: Settings) -> None:
        self._openers: dict[str, Callable[[], Store]] = {FILE: partial(_open_file, settings)}
        if settings.broker_url:
            self._openers = {"Redis": partial(_open_redis, settings.broker_url), **self._openers}
        self._stores: dict[str, Store] = {}
        self._retry_at: dict[str, float] = {}
        self._memory = SqliteStore(None)

    def use(self, operation: Callable[[Store], T]) -> T:
        """Runs the operation on the first store that works."""
        for name, open_store in self._openers.items():
            if time.monotonic() >= self._retry_at.get(name, 0):
                try:
                    result = operation(self._stores.get(name) or self._stores.setdefault(name, open_store()))
                except Exception as error:  # Besides its own errors, Redis raises others for a bad URL.
                    if name not in self._retry_at:
                        log.warning("Rate counters cannot be kept in their store.", store=name, cause=str(error))
                    self._retry_at[name] = time.monotonic() + RETRY_SECONDS
                else:
                    self._retry_at.pop(name, None)
                    return result
        return operation(self._memory)


def _open_file(settings: Settings) -> Store:
    prepare_data_folder(settings)
    return SqliteStore(settings.data / FILE)


def _open_redis(broker_url: str) -> Store:
    # Celery spells a socket, its database and the check of certificates in ways of its own.
    url = broker_url.replace("redis+socket://", "redis+unix://").replace("virtual_host=", "db=")
    url = re.sub(r"(?<=ssl_cert_reqs=)CERT_(\w+)", lambda found: found[1].lower(), url)
    store = storage_from_string(url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS)
    assert isinstance(store, Storage)
    return store
