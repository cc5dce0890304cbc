"""Server-sent events that tell a page when to fetch a part of itself again.

An event carries only a hash of what its reader may see, so a stream gives away nothing that the page would not, and
stays silent about what a freeze hides. All readers of one topic share one look at the database.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256

from fastapi.responses import Response, StreamingResponse
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from judge.errors import BadInput
from judge.store.database import Database

MAX_STREAMS = 2_000
"""Pages beyond these poll."""
STREAM_SECONDS = 300
"""A stream then ends and the browser opens another, so that who may see what is asked again."""
PING_SECONDS = 15

Look = Callable[[Session], object]
"""Returns what the live part shows, or anything whose `repr` changes when that does."""


def stamp(seen: object) -> str:
    return sha256(repr(seen).encode(errors="replace")).hexdigest()[:16]


@dataclass
class _Topic:
    stamp: str = ""
    readers: set[asyncio.Event] = field(default_factory=set)


class Hub:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._topics: dict[Hashable, _Topic] = {}
        self._watchers: set[asyncio.Task[None]] = set()
        self._streams = 0

    def stream(self, name: Hashable, look: Look, every_seconds: float) -> Response:
        """Check access first. `name` must differ between readers for whom `look` would."""
        if self._streams >= MAX_STREAMS:
            return Response(status_code=204)  # This tells a browser not to try again.
        events = self._events(name, look, every_seconds)
        return StreamingResponse(events, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

    async def _events(self, name: Hashable, look: Look, every_seconds: float) -> AsyncIterator[str]:
        changed, clock = asyncio.Event(), asyncio.get_running_loop().time
        if name not in self._topics:
            self._topics[name] = _Topic()
            watcher = asyncio.create_task(self._watch(name, look, every_seconds))
            self._watchers.add(watcher)  # The loop keeps only a weak reference.
            watcher.add_done_callback(self._watchers.discard)
        topic, sent, end = self._topics[name], "", clock() + STREAM_SECONDS
        topic.readers.add(changed)
        self._streams += 1
        try:
            while clock() < end and self._topics.get(name) is topic:
                changed.clear()
                news, sent = topic.stamp != sent, topic.stamp
                yield f"data: {sent}\n\n" if news else ":\n\n"
                with suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), min(PING_SECONDS, end - clock()))
        finally:
            topic.readers.discard(changed)
            self._streams -= 1

    async def _watch(self, name: Hashable, look: Look, every_seconds: float) -> None:
        topic, clock = self._topics[name], asyncio.get_running_loop().time
        try:
            while topic.readers:
                began = clock()
                with suppress(SQLAlchemyError):
                    if (seen := await run_in_threadpool(self._look, look)) != topic.stamp:
                        topic.stamp = seen
                        _wake(topic)
                await asyncio.sleep(max(every_seconds, 4 * (clock() - began)))  # A slow look is made less often.
        finally:
            del self._topics[name]
            _wake(topic)

    def _look(self, look: Look) -> str:
        with self._database.read() as session:
            try:
                return stamp(look(session))
            except BadInput as refusal:
                return stamp(refusal.code)


def _wake(topic: _Topic) -> None:
    for reader in topic.readers:
        reader.set()
