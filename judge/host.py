"""Facts about this machine."""

import os
from pathlib import Path


def usable_cores() -> int:
    """The cores that this process may run on, which can be fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def user_cache() -> Path:
    """For what `run` has compiled. Safe to delete."""
    from platformdirs import user_cache_path

    return user_cache_path("tenguess")
