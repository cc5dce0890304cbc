"""This machine: its cores, its memory, and locks between its processes."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_MIB = 2**20
SLOT_BYTES = 640 * _MIB
"""A bot at the default memory limit, and the process that plays it."""
RESERVED_BYTES = 512 * _MIB
"""For the system, the site and the sweeper."""
MOST_DEFAULT_SITE_PROCESSES = 4
"""More could use up PostgreSQL's default 100 connections."""
_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The cores that this process may run on, which can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_memory() -> int:
    """The machine's memory in bytes, or the lowest limit of a cgroup that this process is in."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, own = line.split(":", 2)
            if controllers in ("", "memory"):
                name = "memory.limit_in_bytes" if controllers else "memory.max"
                for group in (Path(own), *Path(own).parents):
                    with suppress(OSError, ValueError):  # A container sees only its own group, and "max" is no limit.
                        limits.append(int((_CGROUPS / controllers / group.relative_to("/") / name).read_text()))
    return min(limits)


def lower_priority(niceness: int) -> None:
    """Of this process, and of its session if it leads one: where Linux shares the CPU by session, only that counts."""
    os.nice(niceness)
    for _ in range(5 if os.getsid(0) == os.getpid() else 0):
        try:
            Path("/proc/self/autogroup").write_text(str(niceness))
        except BlockingIOError:  # Linux takes ten such changes a second from users other than root.
            time.sleep(0.11)
        except OSError:
            return
        else:
            return


def cpu_weight() -> float:
    """What Linux gives this process of a busy core, against one of ordinary priority."""
    return min(1.0, 1.25 ** -os.nice(0))


def default_slots(spare: int = 0) -> int:
    """How many batches to play at once: one a core, or as many as fit in memory beside `spare` more."""
    return max(1, min(usable_cores(), (usable_memory() - RESERVED_BYTES) // SLOT_BYTES - spare))


def default_site_processes() -> int:
    """One a core, and no more than one for each GiB, so that most of the memory is left to the bots."""
    return max(1, min(usable_cores(), usable_memory() // (1024 * _MIB), MOST_DEFAULT_SITE_PROCESSES))


@contextmanager
def exclusive_lock(file: Path) -> Iterator[None]:
    """Waits for any other thread or process of this host that holds it. A process that dies releases it."""
    import fcntl  # Windows has none, and its commands import this module.

    with file.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def user_cache() -> Path:
    """For what `run` has compiled. Safe to delete."""
    from platformdirs import user_cache_path

    return user_cache_path("tenguess")
