"""A small cgroup around the sandbox stands for a host that is short of memory. Making it needs root or a delegation."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest

from judge.errors import JudgeFailure
from judge.sandbox import Quota
from judge.sandbox.cgroups import Cgroup, Hierarchy
from tests.support.bots import play, sandbox, solution, terms
from tests.support.waiting import wait_for

__test__ = sandbox().cgroups is not None  # test_sandbox.py asserts that root has them.

MIB = 2**20
HOARD = "kept = b'x' * (200 * 2**20)"
BOTS = {
    "in a case": solution(HOARD),
    "while loading": solution("master.guess(words[0])", HOARD),
    "in a child": solution(f"if not os.fork():\n    {HOARD}\nos.wait()\nmaster.guess('eiowzz')", "import os"),
}


@contextmanager
def small_host(mib):
    """Yields a sandbox whose groups are made under it."""
    hierarchy = sandbox().cgroups
    group = Cgroup(hierarchy, Quota(mib * MIB, 1000, 0))
    name = group.join_files[0].parent.name
    folders = [parent / name for parent in (hierarchy.memory, hierarchy.pids, hierarchy.cpu)]
    try:
        if hierarchy.version == 2:
            (folders[0] / "cgroup.subtree_control").write_text("+memory +pids")
        yield replace(sandbox(), cgroups=Hierarchy(hierarchy.version, *folders))
    finally:
        group.remove()


@pytest.mark.parametrize("bot", BOTS)
def test_a_kill_for_the_hosts_lack_of_memory_is_a_failure_of_the_judge(bot):
    with small_host(100) as inside, pytest.raises(JudgeFailure, match="The host ran out of memory"):
        play(BOTS[bot], launcher=inside)


def test_a_bots_own_limit_is_still_a_verdict():
    with small_host(400) as inside:
        (outcome,) = play(BOTS["in a case"], launcher=inside, under=terms(memory_bytes=128 * MIB))
    assert outcome.verdict == "memory_limit"


def test_a_judge_without_cgroups_sees_such_a_kill_too():
    group = Cgroup(sandbox().cgroups, Quota(100 * MIB, 1000, 0))

    class Squeezed:
        def start(self, command, quota):
            process = replace(sandbox(), cgroups=None).start(command, quota)
            for pid in wait_for(lambda: len(pids := process.meter.pids()) >= 3 and pids):
                (group.join_files[0].parent / "cgroup.procs").write_text(str(pid))
            return process

    try:
        with pytest.raises(JudgeFailure, match="The host ran out of memory"):
            play(BOTS["in a case"], launcher=Squeezed())
    finally:
        group.remove()


def test_a_cgroups_limit_counts_as_the_memory():
    group = Cgroup(sandbox().cgroups, Quota(300 * MIB, 1000, 0))
    join = f"import pathlib; pathlib.Path('{group.join_files[0]}').write_text('0')"
    script = f"{join}; import judge.host; print(judge.host.usable_memory())"
    try:
        said = subprocess.check_output([sys.executable, "-c", script])
    finally:
        group.remove()
    assert int(said) == 300 * MIB
