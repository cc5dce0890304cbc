"""A Meter for when there is no cgroup: it follows the process tree.

It is weaker in two ways. Memory is sampled, not capped, and the CPU time of a child that lives only briefly and is
never waited for is missed.
"""

import re
import time
from contextlib import suppress
from pathlib import Path

import psutil

from judge.sandbox.remedies import host_out_of_memory

_STALE_AFTER = 0.1


def _kills_for_memory() -> int:
    """On the whole host, since it started."""
    with suppress(OSError):
        if found := re.search(r"^oom_kill (\d+)", Path("/proc/vmstat").read_text(), re.MULTILINE):
            return int(found[1])
    return 0


class ProcessTree:
    def __init__(self, pid: int, memory_bytes: int) -> None:
        self._root = psutil.Process(pid)
        self._memory_bytes = memory_bytes
        self._members = [self._root]
        self._started = self._listed = time.monotonic()
        self._cpu = 0.0
        self._over = False
        self._kills_before = _kills_for_memory()

    def _processes(self, *, fresh: bool = False) -> list[psutil.Process]:
        # Listing is slow, so it is done often only while the tree is young and still taking shape.
        now = time.monotonic()
        if fresh or now - self._listed > min(_STALE_AFTER, (now - self._started) / 4):
            with suppress(psutil.Error):
                alive = (process for process in self._members if process.is_running())
                self._members = list(dict.fromkeys((*alive, *self._root.children(recursive=True))))
            self._listed = now
        return self._members

    def cpu_seconds(self) -> float:
        total = 0.0
        for process in self._processes():
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
        self._cpu = max(self._cpu, total)
        return self._cpu

    def out_of_memory(self) -> bool:
        resident = {}
        for process in self._processes():
            with suppress(psutil.Error):
                resident[process] = process.memory_info().rss
        if not self._over and sum(resident.values()) > self._memory_bytes:
            # Forked processes share pages. The slower measure counts each page once.
            for process in resident:
                with suppress(psutil.Error, AttributeError):
                    resident[process] = process.memory_full_info().pss
            self._over = sum(resident.values()) > self._memory_bytes
        return self._over

    def explain_kill(self) -> None:
        # The kernel does not say whom it killed. To play a batch again for nothing is the smaller harm.
        if not self._over and _kills_for_memory() > self._kills_before:
            raise host_out_of_memory()

    def pids(self) -> list[int]:
        return [process.pid for process in self._processes()]

    def kill(self) -> None:
        # Or bubblewrap could start its child after the listing, and die before that child has learnt to die with it.
        with suppress(psutil.Error):
            self._root.suspend()
        processes = self._processes(fresh=True)
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        deadline = time.monotonic() + 5
        for process in processes:
            with suppress(psutil.Error):
                while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                    time.sleep(0.0005)
