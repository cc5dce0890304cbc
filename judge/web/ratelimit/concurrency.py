"""Costly requests wait for their turn without a thread. The site has 40, and an upload must always find one."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from judge.web.ratelimit.rates import too_fast

AT_ONCE = 2
MOST_FOR_A_USER = 50
MOST_FOR_AN_ADDRESS = 500
RETRY_SECONDS = 5


@dataclass
class _Line:
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(AT_ONCE))
    length: int = 0


class Turns:
    """For the event loop alone."""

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
