"""Compiled programs and entries' files, kept in a folder so that a worker compiles or fetches each once."""

import fcntl
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO

CACHE_BYTES = 1024 * 2**20
KEPT_SECONDS = 7 * 24 * 3600
"""Since its last use, so that a deleted account's files do not stay for ever."""
WAIT_SECONDS = 5
"""For another process's compile. After that a slot compiles for itself, so one slow compile holds up only one slot."""
_DIGEST_BYTES = 32


def cached(folder: Path | None, key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gave for this hexadecimal key before, or gives now. A cache that fails is merely not used."""
    if folder is None:
        return make()
    path = folder / f"{key}.program"
    with ExitStack() as stack:
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # The processes of a worker start on the same submission together. One compiles, and the others wait.
            _try_lock(stack.enter_context((folder / f"{key[:2]}.lock").open("w")))
            stored = path.read_bytes()
            # A file cut short by a crash or a full disk must not be run: the bot would get the blame.
            if sha256(stored[_DIGEST_BYTES:]).digest() == stored[:_DIGEST_BYTES]:
                path.touch()
                return stored[_DIGEST_BYTES:]
        program = make()
        with suppress(OSError):
            _evict(folder, CACHE_BYTES - len(program))
            path.write_bytes(sha256(program).digest() + program)
        return program


def _try_lock(file: IO[str]) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(BlockingIOError):
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        time.sleep(0.01)


def _evict(folder: Path, room: int) -> None:
    """Removes the programs that were used longest ago, until the rest fit in `room` bytes and are recent."""
    entries = []
    for path in folder.glob("*.program"):
        with suppress(FileNotFoundError):
            status = path.stat()
            entries.append((status.st_mtime_ns, status.st_size, path))
    for used, size, path in sorted(entries, reverse=True):
        room -= size
        if room < 0 or used / 1e9 < time.time() - KEPT_SECONDS:
            path.unlink(missing_ok=True)
