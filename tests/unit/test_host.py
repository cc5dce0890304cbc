from pathlib import Path

import pytest

from judge import host
from judge.settings import Settings

MIB = 2**20


@pytest.mark.parametrize(("gib", "slots"), [(1, 1), (2, 1), (4, 4), (8, 11), (64, 16)])
def test_the_default_slots_fit_the_machines_memory(monkeypatch, gib, slots):
    monkeypatch.delenv("TENGUESS_WORKERS", raising=False)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(16))
    monkeypatch.setattr("os.sysconf", {"SC_PHYS_PAGES": gib * 1024, "SC_PAGE_SIZE": MIB}.get)
    monkeypatch.setattr(host, "_CGROUPS", Path("/nonexistent"), raising=False)
    assert Settings().workers == slots
