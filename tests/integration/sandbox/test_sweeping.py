"""A dead judge's cgroups go, with what is in them, and a live judge's stay.

Plain folders stand in for groups, so that any user can run these. Real groups are swept in test_sandbox.py, and in
tests/system/deploy/cgroup-v2.
"""

import os
import signal
import subprocess

import pytest

from judge.sandbox import cgroups
from judge.sandbox.cgroups import Hierarchy

NO_SUCH_PID = 2**22 + 1


@pytest.fixture
def hierarchy(tmp_path):
    return Hierarchy(2, tmp_path, tmp_path, tmp_path)


@pytest.fixture
def sleeper():
    with subprocess.Popen(["sleep", "3600"], start_new_session=True) as process:
        yield process
        process.kill()


def fill(folder, *pids):
    folder.mkdir(exist_ok=True)
    (folder / "cgroup.procs").write_text("".join(f"{pid}\n" for pid in pids))


def is_spared(process):
    process.terminate()
    return process.wait() == -signal.SIGTERM


def test_an_abandoned_group_is_emptied_though_its_pid_is_in_use(hierarchy, sleeper):
    fill(hierarchy.pids / f"tenguess-{os.getppid()}-{'a' * 12}", sleeper.pid)
    cgroups._sweep(hierarchy)
    assert not is_spared(sleeper)


def test_a_held_group_is_spared_though_its_pid_cannot_be_seen(hierarchy, sleeper, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "getpid", lambda: NO_SUCH_PID)
        name, held = cgroups._claim(hierarchy)
    with held:
        fill(hierarchy.pids / name, sleeper.pid)
        cgroups._sweep(hierarchy)
        (hierarchy.pids / name / "cgroup.procs").unlink()
    assert is_spared(sleeper)
    assert not (hierarchy.pids / name).exists()


@pytest.mark.parametrize("name", ["tenguess-judge", "tenguess-worker.service", f"tenguess-1-{'a' * 12}.scope"])
def test_a_group_of_another_name_is_spared(hierarchy, sleeper, name):
    fill(hierarchy.pids / name, sleeper.pid)
    cgroups._sweep(hierarchy)
    assert is_spared(sleeper)


def test_a_process_of_another_pid_namespace_is_not_taken_for_our_process_group(tmp_path):
    fill(tmp_path, 0, 17)
    assert cgroups._members(tmp_path) == [17]


def test_a_group_that_is_swept_before_it_is_locked_is_made_again(hierarchy, monkeypatch):
    lock, lost = cgroups._lock, []

    def lock_too_late(folder, held):
        if not lost:
            lost.append(folder.name)
            folder.rmdir()
        return lock(folder, held)

    monkeypatch.setattr(cgroups, "_lock", lock_too_late)
    name, held = cgroups._claim(hierarchy)
    with held:
        assert [folder.name for folder in hierarchy.pids.iterdir()] == [name] != lost
