"""Tries a sandbox's limits wherever it is started. Its argument is the end of the expected parent group, or "none"."""

import os
import select
import signal
import subprocess
import sys
import time
from dataclasses import replace

from judge.errors import JudgeFailure
from judge.sandbox import Command, Quota, Sandbox
from judge.sandbox.cgroups import Cgroup, Hierarchy

QUOTA = Quota(2**25, 8, 2**20)
ABANDON = """
import os, subprocess
from judge.sandbox.cgroups import Cgroup, Quota, find_hierarchy
group = Cgroup(find_hierarchy(), Quota(2**25, 8, 0))
left = subprocess.Popen(["sleep", "3600"], stdout=subprocess.DEVNULL)
group.join_files[0].write_text(str(left.pid))
print(group.join_files[0].parent, flush=True)
input()
"""


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.2)
    return value


def shell(sandbox, script):
    return sandbox.start(Command(("/bin/sh", "-c", script)), QUOTA)


def ending(process):
    wait_for(lambda: process.exit_code() is not None)
    return process.exit_code(), process.meter.out_of_memory()


def memory(sandbox):
    for megabytes, expected in ((16, (0, False)), (48, (137, True))):
        with shell(sandbox, f"exec dd if=/dev/zero of=/dev/null count=1 bs={megabytes}M") as process:
            assert ending(process) == expected


def host_memory(sandbox):
    """A group above the sandbox's stands for the host."""
    host = Cgroup(sandbox.cgroups, Quota(QUOTA.memory_bytes // 2, 64, 0))
    folder = host.join_files[0].parent
    (folder / "cgroup.subtree_control").write_text("+memory +pids")
    inside = replace(sandbox, cgroups=Hierarchy(2, folder, folder, folder))
    with shell(inside, "exec dd if=/dev/zero of=/dev/null count=1 bs=24M") as process:
        try:
            found = ending(process)
        except JudgeFailure as failure:
            found = failure.code
    host.remove()
    assert found == "host_out_of_memory", found


def tasks(sandbox):
    for children, code in ((QUOTA.tasks - 1, 0), (QUOTA.tasks, 2)):
        with shell(sandbox, "sleep 3600 & " * children) as process:
            assert ending(process) == (code, False)


def cpu(sandbox):
    with shell(sandbox, "echo; read go; (while :; do :; done) & read never") as process:
        select.select([process.stdout], [], [])
        before = process.meter.cpu_seconds()
        time.sleep(1)
        assert 0 < before <= process.meter.cpu_seconds() < before + 0.3
        os.write(process.stdin, b"\n")
        began = time.monotonic()
        wait_for(lambda: process.meter.cpu_seconds() > before + 1)
        assert time.monotonic() - began > 0.7


def sweeping(sandbox):
    with subprocess.Popen([sys.executable, "-c", ABANDON], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as judge:
        group = judge.stdout.readline().strip()
        assert group

        def swept():
            shell(sandbox, "").close()
            return not os.access(group, os.F_OK)

        judge.send_signal(signal.SIGSTOP)
        assert not swept()
        judge.kill()
    wait_for(swept)


if __name__ == "__main__":
    opened = Sandbox.open()
    if sys.argv[1] == "none":
        assert opened.cgroups is None, opened.cgroups
    else:
        assert opened.cgroups, "No cgroup."
        assert opened.cgroups.version == 2
        assert str(opened.cgroups.memory).endswith(sys.argv[1]), opened.cgroups
        for check in (memory, host_memory, tasks, cpu, sweeping):
            check(opened)
        assert Sandbox.open().cgroups == opened.cgroups
        assert list(opened.cgroups.memory.glob("tenguess-*-*")) == []
