"""The database, queue and caches that routes use.

A route opens its own session, for no longer than it needs one. A session from a dependency would be committed only
after the response had been sent.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from fastapi import Depends, Request
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.config.omitted import fill_omitted
from judge.contests.config.spec import draft_contest
from judge.queue import Queue
from judge.scheduling.workers import wake_workers
from judge.schemas.refusals import Conflict
from judge.schemas.specs import NewContest
from judge.settings import Settings, prepare_data_folder
from judge.store.database import Database
from judge.store.models import Contest, User
from judge.web.live import Hub
from judge.web.ratelimit.concurrency import ConcurrencyLimiter
from judge.web.ratelimit.rates import Rates


@dataclass(frozen=True)
class Backend:
    settings: Settings
    database: Database
    queue: Queue
    concurrency: ConcurrencyLimiter = field(default_factory=ConcurrencyLimiter)
    rates: Rates = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rates", Rates(self.settings))

    @cached_property
    def hub(self) -> Hub:
        return Hub(self.database)

    @contextmanager
    def write_and_wake(self) -> Iterator[Session]:
        """A write that may queue work: it commits, and then wakes the workers."""
        with self.database.write() as session:
            yield session
        wake_workers(self.database, self.queue)

    def scratch(self) -> Path:
        """A folder for large exports. The system's own may be in memory."""
        prepare_data_folder(self.settings)
        folder = self.settings.data / "exports"
        folder.mkdir(exist_ok=True)
        return folder


@dataclass(frozen=True)
class ManagedContest:
    """A contest, and a user who must be allowed to manage it. Each transaction checks that again."""

    backend: Backend
    user: User
    slug: str
    for_staff: bool = field(default=False, kw_only=True)
    """Whether the contest's staff are allowed too."""

    def checked(self) -> Self:
        """Refuses anyone else, before what they sent is validated."""
        with self.read():
            return self

    @contextmanager
    def read(self) -> Iterator[tuple[Session, Contest]]:
        with self.backend.database.read() as session:
            yield session, self._contest(session, None)

    @contextmanager
    def write(self) -> Iterator[tuple[Session, Contest]]:
        with self.backend.write_and_wake() as session:
            yield session, self._contest(session, "exclusive")

    def _contest(self, session: Session, lock: access.Lock) -> Contest:
        find = access.staffed_contest if self.for_staff else access.managed_contest
        return find(session, self.user, self.slug, lock)

    @contextmanager
    def write_draft(self, wanted: NewContest) -> Iterator[tuple[Session, Contest, Contest]]:
        """`write`, with the draft of the contest as it is wanted. That can take seconds, so it is made first."""
        with self.read() as (_, contest):
            complete = fill_omitted(wanted, contest)
        draft = draft_contest(complete)
        with self.write() as (session, contest):
            if fill_omitted(wanted, contest) != complete:
                raise Conflict("changed_meanwhile", "Someone else changed the contest at the same moment. Try again.")
            yield session, contest, draft


def backend_of(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _backend(request: Request) -> Backend:
    """A dependency that waits for nothing is a coroutine, or FastAPI would hand it to a thread."""
    return backend_of(request)


TheBackend = Annotated[Backend, Depends(_backend)]
