"""Server-sent events that tell a page when to fetch a part of itself again.

An event carries only a hash of what its reader may see, so a stream gives away nothing that the page would not, and
stays silent about what a freeze hides. All readers of one topic in a process share one poll of the database, so an
event follows a write by any process or host.
"""

import asyncio
import resource
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

import structlog
from fastapi.responses import Response, StreamingResponse
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from judge.errors import BadInput
from judge.store.database import Database

MAX_STREAMS = 2_000
"""Pages beyond these poll. See also `most_streams`."""
STREAM_SECONDS = 300
"""A stream then ends and the browser opens another, so that access is checked again."""
PING_SECONDS = 15
"""The stamp is repeated this often. It keeps a proxy from hanging up, and corrects a page made between two polls."""
NOTIFICATIONS_PER_SECOND = 10
"""How many readers of one topic are notified of a change. Each then fetches its page, and a crowd that did so
at once would take the site's time from the uploads."""

_WAITING = "event: waiting\ndata: turn\n\n"
"""In place of the stamp, so that a reader whose turn has not come knows that the stream is alive."""

Poll = Callable[[Session], object]
"""Returns what the live part shows, or anything whose `str` changes when that does."""

log = structlog.get_logger()


class AccessChanged(Exception):
    """Raised by a `Poll` when its readers may have lost access. Their streams end, and reconnecting checks it."""


def stamp_of(value: object) -> str:
    """A short hash, to tell whether a value has changed."""
    return sha256(str(value).encode(errors="replace")).hexdigest()[:16]


def most_streams() -> int:
    """Each holds a socket, and spectators must not use up the open files that uploads and the database need."""
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return MAX_STREAMS if files == resource.RLIM_INFINITY else min(MAX_STREAMS, files // 2)


@dataclass
class _Topic:
    stamp: str = ""
    readers: set[asyncio.Event] = field(default_factory=set)
    """Each is set when its reader is to be sent the stamp."""
    pending: dict[asyncio.Event, None] = field(default_factory=dict)
    """The readers who wait for their turn, in order."""
    watcher: asyncio.Task[None] = field(init=False)
    notifier: asyncio.Task[None] | None = None

    def wake(self) -> None:
        for reader in self.readers:
            reader.set()

    def change(self, stamp: str) -> None:
        is_first, self.stamp = not self.stamp, stamp
        if is_first:
            self.wake()
            return
        self.pending |= dict.fromkeys(self.readers)
        if self.notifier is None or self.notifier.done():
            self.notifier = asyncio.create_task(self._notify_in_turns())

    def end(self) -> None:
        for task in filter(None, (self.watcher, self.notifier)):
            task.cancel()
        self.wake()

    async def _notify_in_turns(self) -> None:
        while reader := next(iter(self.pending), None):
            del self.pending[reader]
            reader.set()
            await asyncio.sleep(1 / NOTIFICATIONS_PER_SECOND)


class Hub:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._topics: dict[Hashable, _Topic] = {}
        self._streams = 0
        self._closed = False

    def stream(self, name: Hashable, poll: Poll, every_seconds: float) -> Response:
        """Check access first. `name` must differ between readers for whom `poll` would."""
        if self._streams >= most_streams():
            return Response(status_code=204)  # This tells a browser not to try again.
        events = self._events(name, poll, every_seconds)
        return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

    def close(self) -> None:
        """Ends every stream, for a server that waits for its responses to end before it stops."""
        self._closed = True
        for name, topic in list(self._topics.items()):
            self._end(name, topic)

    async def _events(self, name: Hashable, poll: Poll, every_seconds: float) -> AsyncIterator[str]:
        if self._closed:
            return
        changed, clock = asyncio.Event(), asyncio.get_running_loop().time
        if (topic := self._topics.get(name)) is None:
            topic = self._topics[name] = _Topic()
            topic.watcher = asyncio.create_task(self._watch(name, topic, poll, every_seconds))
        end = clock() + STREAM_SECONDS
        topic.readers.add(changed)
        self._streams += 1
        try:
            while clock() < end and self._topics.get(name) is topic:
                changed.clear()
                if topic.stamp:
                    yield _WAITING if changed in topic.pending else f"data: {topic.stamp}\n\n"
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(PING_SECONDS, end - clock())):
                        await changed.wait()
        finally:
            topic.readers.discard(changed)
            topic.pending.pop(changed, None)
            self._streams -= 1
            if not topic.readers:
                self._end(name, topic)

    async def _watch(self, name: Hashable, topic: _Topic, poll: Poll, every_seconds: float) -> None:
        clock = asyncio.get_running_loop().time
        try:
            while True:
                began = clock()
                with suppress(SQLAlchemyError):
                    if (stamp := await run_in_threadpool(self._poll, poll)) != topic.stamp:
                        topic.change(stamp)
                await asyncio.sleep(max(every_seconds, 4 * (clock() - began)))  # A slow poll is made less often.
        except AccessChanged:
            topic.change(stamp_of(AccessChanged))  # So that the first pages are fetched again at once.
            await asyncio.sleep(every_seconds)
            self._end(name, topic)
        except Exception:
            log.exception("A live page cannot be watched.")
            self._end(name, topic)

    def _end(self, name: Hashable, topic: _Topic) -> None:
        if self._topics.get(name) is topic:
            del self._topics[name]
            topic.end()

    def _poll(self, poll: Poll) -> str:
        with self._database.read() as session:
            try:
                return stamp_of(poll(session))
            except BadInput as refusal:
                return stamp_of(refusal.code)
