"""The part of a language's compile that is the same for all bots, such as a precompiled header, kept in the cache.

Each entry is a folder with the parts, their checksums and a lock. Using the parts takes a shared lock, and writing or
removing them an exclusive one. Nobody waits for a lock, since a compile can always do without the parts.
"""

import fcntl
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path

PREPARED_BYTES = 512 * 2**20
MOST_ENTRIES = 16
RETRY_SECONDS = 3600
_LOCK, _CHECKSUMS, _ATTEMPT = ".lock", ".checksums", ".attempt"


@contextmanager
def prepared(
    cache: Path, key: str, names: Sequence[str], make: Callable[[Path], None], *, at_once: bool = False
) -> Iterator[Mapping[str, Path]]:
    """The parts by name, which stay in place during the block, or none. `make` fills a folder, or raises OSError.

    Making them takes longer than a compile, so unless `at_once` it is left until they are wanted a second time.
    """
    entry = cache.absolute() / "prepared" / key
    parts = {}
    with ExitStack() as stack:
        with suppress(OSError):
            wanted_before = entry.exists()
            cache.mkdir(mode=0o700, parents=True, exist_ok=True)
            entry.mkdir(parents=True, exist_ok=True)
            os.utime(entry)
            lock = stack.enter_context(_locked(entry, fcntl.LOCK_SH))
            if not _is_intact(entry, names):
                _evict(entry)
                if at_once or (wanted_before and not _failed_lately(entry)):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _fill(entry, names, make)
                    fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                    _evict(entry)
            if _is_intact(entry, names):
                parts = {name: entry / name for name in names}
        yield parts


@contextmanager
def _locked(entry: Path, how: int) -> Iterator[int]:
    with (entry / _LOCK).open("a+") as lock:
        fcntl.flock(lock, how | fcntl.LOCK_NB)
        if not os.fstat(lock.fileno()).st_nlink:  # The entry was evicted just after we opened it.
            raise FileNotFoundError(entry)
        yield lock.fileno()


def _fill(entry: Path, names: Sequence[str], make: Callable[[Path], None]) -> None:
    def clear() -> None:
        for name in (_CHECKSUMS, *names):
            (entry / name).unlink(missing_ok=True)

    # Noted beforehand, since a full disk would leave no room for it afterwards.
    (entry / _ATTEMPT).touch()
    clear()
    try:
        make(entry)
        for name in names:
            (entry / name).chmod(0o444)
        (entry / _CHECKSUMS).write_bytes(_checksums(entry, names))
    except BaseException as error:
        clear()
        if not isinstance(error, OSError):  # It was interrupted, and has not failed.
            (entry / _ATTEMPT).unlink()
        raise
    (entry / _ATTEMPT).unlink()


def _failed_lately(entry: Path) -> bool:
    attempt = entry / _ATTEMPT
    return attempt.exists() and abs(time.time() - attempt.stat().st_mtime) < RETRY_SECONDS


def _is_intact(entry: Path, names: Sequence[str]) -> bool:
    """A part that a crash has cut short must not be used: the bot would get the blame."""
    try:
        return (entry / _CHECKSUMS).read_bytes() == _checksums(entry, names)
    except FileNotFoundError:
        return False


def _checksums(entry: Path, names: Sequence[str]) -> bytes:
    lines = []
    for name in names:
        status = (entry / name).stat()
        lines.append(f"{name} {status.st_size} {_checksum(entry / name, (status.st_ino, status.st_ctime_ns))}\n")
    return "".join(lines).encode()


@lru_cache(maxsize=256)
def _checksum(path: Path, _version: tuple[int, int]) -> int:
    checksum = 0
    with path.open("rb") as file:
        while piece := file.read(2**18):
            checksum = zlib.crc32(piece, checksum)
    return checksum


def _evict(kept: Path) -> None:
    """Removes the entries that were wanted longest ago and are not in use, until the rest fit."""
    entries = []
    for entry in kept.parent.iterdir():
        with suppress(OSError):
            size = sum(path.stat().st_size for path in entry.iterdir())
            entries.append((entry == kept, entry.stat().st_mtime_ns, size, entry))
    room = PREPARED_BYTES
    for count, (is_kept, _, size, entry) in enumerate(sorted(entries, reverse=True), 1):
        room -= size
        if not is_kept and (room < 0 or count > MOST_ENTRIES):
            with suppress(OSError), _locked(entry, fcntl.LOCK_EX):
                (entry / _CHECKSUMS).unlink(missing_ok=True)
                shutil.rmtree(entry)
