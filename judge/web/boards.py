"""Boards as the site serves them. A small one is always current. A large one is kept current by a thread of its own."""

import threading
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import structlog
from pydantic import TypeAdapter
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from judge.contests.leaderboard.memo import Key, Memo
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import headed, rows_of
from judge.games import CaseSet
from judge.schemas import Leaderboard, Row
from judge.store.database import Database
from judge.store.models import Contest
from judge.web.live import stamp

LARGE = 300
"""Rows. Merely to check that a longer board is current would take most of a request's time."""
REFRESH_SECONDS = 1
STALE_SECONDS = 10
"""A large board that has had no refresh for this long, beyond what one takes, is worked out in the request."""
WATCHED_SECONDS = 600
"""How long a large board is kept current after it was last asked for."""
_KEPT_PIECES = 500

Piece = TypeVar("Piece")

_ROWS = TypeAdapter(list[Row])

log = structlog.get_logger()


class Edition:
    """One state of a board's rows, and what is made from them alone."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self._pieces: Memo[Any, Any] = Memo(_KEPT_PIECES)

    @property
    def is_large(self) -> bool:
        return len(self.rows) > LARGE

    @cached_property
    def stamp(self) -> str:
        return stamp([(row.submission, row.name, row.organiser, row.rank, row.cost, row.games) for row in self.rows])

    @cached_property
    def json(self) -> bytes:
        return _ROWS.dump_json(self.rows)

    def piece(self, key: Hashable, make: Callable[[], Piece]) -> Piece:
        """`key` must hold all that it depends on besides the rows."""
        return cast(Piece, self._pieces.one(key, make))

    def pieces(self, keys: Sequence[Key], make: Callable[[Key], Piece]) -> list[Piece]:
        """As `piece`, for many that differ."""
        found = self._pieces.get(dict.fromkeys(keys), lambda new: {key: make(key) for key in new})
        return list(found.values())

    def recent(self, key: Hashable, read: Callable[[], Piece]) -> Piece:
        """What is read from the database to go with the rows. It may be as old as they may."""
        if not self.is_large:
            return read()
        return cast(Piece, self._pieces.get({key: time.monotonic() // REFRESH_SECONDS}, lambda _: {key: read()})[key])


class Served(NamedTuple):
    board: Leaderboard
    edition: Edition

    def json(self) -> bytes:
        head = self.board.model_dump_json(exclude={"rows"}).encode()
        return b'%b,"rows":%b}' % (head[:-1], self.edition.json)


class _Key(NamedTuple):
    contest: int
    frozen_at: datetime | None
    case_set: CaseSet


@dataclass
class _Kept:
    edition: Edition = field(default_factory=lambda: Edition([]))
    good_until: float = 0
    asked_at: float = 0


class Boards:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._kept: Memo[_Key, _Kept] = Memo(64)
        self._closed = threading.Event()
        self._starting = threading.Lock()

    def serve(self, session: Session, view: View, case_set: CaseSet | None = None) -> Served:
        """Check access first. The freeze and the set are those of this moment, whatever the age of the rows."""
        key = _Key(view.contest.id, view.frozen_at, case_set or view.case_set)
        kept = self._kept.one(key, _Kept)
        kept.asked_at = time.monotonic()
        edition = kept.edition if kept.asked_at < kept.good_until else _refresh(session, view, key, kept)
        if kept.good_until and self._starting.acquire(blocking=False):
            threading.Thread(target=self._keep_current, name="boards", daemon=True).start()
        return Served(headed(view, key.case_set, edition.rows), edition)

    def close(self) -> None:
        self._closed.set()

    def _keep_current(self) -> None:
        took = 0.0
        while not self._closed.wait(max(REFRESH_SECONDS, took)):
            began = time.monotonic()
            for key, kept in self._kept.items():
                if kept.good_until and began < kept.asked_at + WATCHED_SECONDS:
                    self._refresh_unasked(key, kept)
            took = time.monotonic() - began

    def _refresh_unasked(self, key: _Key, kept: _Kept) -> None:
        try:
            with self._database.read() as session:
                edition = _refresh(session, View(session.get_one(Contest, key.contest), key.frozen_at), key, kept)
            edition.json, edition.stamp  # noqa: B018 - So that no request has to.
        except SQLAlchemyError:
            pass  # Requests report it.
        except Exception:
            kept.good_until = 0
            log.exception("A board cannot be kept current.")


def _refresh(session: Session, view: View, key: _Key, kept: _Kept) -> Edition:
    began = time.monotonic()
    rows, edition = rows_of(session, view, key.case_set), kept.edition
    if rows is not edition.rows:
        edition = kept.edition = Edition(rows)
    now = time.monotonic()
    kept.good_until = now + STALE_SECONDS + 2 * (now - began) if edition.is_large else 0
    return edition
