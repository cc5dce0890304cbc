"""Costly requests wait for their turn without a thread. A process has 40, and an upload must always find one."""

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
MOST_FOR_AN_ADDRESS = 500
RETRY_SECONDS = 5

_hash_slots = cycle(range(AT_ONCE))


def hash_slot(settings: Settings) -> AbstractContextManager[None]:
    """One of the host's slots for hashing a password. All its processes share them, as they do its memory."""
    prepare_data_folder(settings)
    return exclusive_lock(settings.data / f"hash-{next(_hash_slots)}.lock")


@dataclass
class _Line:
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))
    length: int = 0


class Turns:
    """Not thread-safe: use it only on the event loop."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, _Line] = {}

    @asynccontextmanager
    async def take(self, name: Hashable, longest: int) -> AsyncIterator[None]:
        line = self._lines.setdefault(name, _Line())
        if line.length >= longest:
            raise too_fast("Too many requests like this one are waiting.", RETRY_SECONDS)
        line.length += 1
        try:
            async with line.places:
                yield
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[name]
