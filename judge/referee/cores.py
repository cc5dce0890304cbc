"""Keeps a referee and its bot on one core. They take turns, and to wake another core costs more than a move does."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_CURRENT_CORE = 36
"""Its place in /proc/PID/stat, after the name."""


@contextmanager
def one_core() -> Iterator[None]:
    """For this thread and what it starts. If every core already has a batch, the kernel is left to share them out."""
    if sys.platform != "linux" or len(allowed := os.sched_getaffinity(0)) == 1:
        yield
        return
    with socket.socket(socket.AF_UNIX) as claim:
        if (core := _claim_a_core(claim, allowed)) is not None:
            with suppress(OSError):
                os.sched_setaffinity(0, {core})
        try:
            yield
        finally:
            with suppress(OSError):
                os.sched_setaffinity(0, allowed)


def _claim_a_core(claim: socket.socket, allowed: set[int]) -> int | None:
    """A claim is an unused socket's name: all judges in this network namespace see it, and none can leave it."""
    current = None
    with suppress(OSError):
        current = int(Path("/proc/thread-self/stat").read_bytes().rpartition(b") ")[2].split()[_CURRENT_CORE])
    for core in sorted(allowed, key=lambda core: core != current):  # The kernel has chosen this one as the least busy.
        with suppress(OSError):
            claim.bind(f"\0tenguess-core-{core}")
            return core
    return None
