"""Queues for costly requests, which wait without a thread. A process has 40, and an upload must always find one."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle

from judge.host import exclusive_lock
from judge.settings import Settings, prepare_data_folder
from judge.web.ratelimit.rates import too_fast

AT_ONCE = 2
MOST_FOR_A_USER = 50
MOST_FOR_AN_IP = 500
RETRY_SECONDS = 5

_hash_slots = cycle(range(AT_ONCE))


def hash_slot(settings: Settings) -> AbstractContextManager[None]:
    """One of the host's slots for hashing a password. All its processes share them, as they do its memory."""
    prepare_data_folder(settings)
    return exclusive_lock(settings.data / f"hash-{next(_hash_slots)}.lock")


@dataclass
class _Queue:
    slots: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))
    length: int = 0


class ConcurrencyLimiter:
    """Not thread-safe: use it only on the event loop."""

    def __init__(self) -> None:
        self._queues: dict[Hashable, _Queue] = {}

    @asynccontextmanager
    async def slot(self, name: Hashable, longest: int) -> AsyncIterator[None]:
        queue = self._queues.setdefault(name, _Queue())
        if queue.length >= longest:
            raise too_fast("Too many requests like this one are waiting.", RETRY_SECONDS)
        queue.length += 1
        try:
            async with queue.slots:
                yield
        finally:
            queue.length -= 1
            if not queue.length:
                del self._queues[name]
