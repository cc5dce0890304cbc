import errno
import json
import os
import signal
import subprocess
import sys
import time
import uuid
from dataclasses import replace

import psutil
import pytest

from judge.errors import JudgeFailure
from judge.sandbox import Command, Quota, Sandbox, Unconfined, bubblewrap, remedies
from judge.sandbox.cgroups import find_hierarchy
from tests.support.bots import play, sandbox, solution
from tests.support.waiting import wait_for

QUOTA = Quota(2**28, 16, 2**20)


def seen(expression, prelude="import os"):
    [outcome] = play(solution(f"print(json.dumps({expression}))", prelude))
    assert outcome.verdict == "gave_up", outcome
    return json.loads(outcome.log)


def running(marker):
    return [process for process in psutil.process_iter(["cmdline"]) if marker in (process.info["cmdline"] or ())]


def test_the_bot_has_no_privileges():
    status = dict(line.split(":\t") for line in seen("open('/proc/self/status').read().splitlines()") if ":\t" in line)
    assert {status[name] for name in ("CapEff", "CapPrm", "CapBnd", "CapAmb")} == {"0" * 16}
    assert (status["NoNewPrivs"], status["Seccomp"]) == ("1", "2")


def test_the_bot_is_not_root_on_the_host():
    marker = f"3600.{uuid.uuid4().int}"
    with sandbox().start(Command(("/bin/sleep", marker)), QUOTA):
        [bot] = wait_for(lambda: [process for process in running(marker) if process.name() == "sleep"])
        assert set(bot.uids()) == {os.geteuid() or bubblewrap.NOBODY}


def test_every_namespace_is_its_own():
    kinds = ["cgroup", "ipc", "mnt", "net", "pid", "user", "uts"]
    inside = seen(f"[os.readlink('/proc/self/ns/' + kind) for kind in {kinds}]")
    assert not set(inside) & {os.readlink(f"/proc/self/ns/{kind}") for kind in kinds}  # noqa: PTH115


def test_nothing_of_our_environment_gets_in(monkeypatch):
    monkeypatch.setenv("DATABASE_PASSWORD", "hunter2")
    everything = seen("[dict(os.environ), open('/proc/1/environ').read(), open('/proc/1/cmdline').read()]")
    assert "hunter2" not in json.dumps(everything)
    assert everything[0]["HOME"] == "/tmp"


def test_only_the_toolchain_is_seen_and_only_scratch_is_writable():
    top, usr, writable = seen(
        "[os.listdir('/'), os.listdir('/usr'), [p for p in ('/', '/bot', '/etc', '/dev', '/dev/shm', '/usr', "
        "'/usr/lib', '/tmp', '/bot/bot.py') if os.access(p, os.W_OK)]]"
    )
    assert set(top) <= {"bin", "bot", "dev", "etc", "lib", "lib64", "proc", "tmp", "usr"}
    assert set(usr) <= {"bin", "lib", "lib64", "libexec"}
    assert writable == ["/dev/shm", "/tmp"]


def test_a_process_pool_works():
    assert seen("multiprocessing.Pool(2).map(abs, [-1, -2])", "import multiprocessing") == [1, 2]


def test_filtered_calls_are_absent():
    prelude = """
        import ctypes
        libc = ctypes.CDLL(None, use_errno=True)
        def error(name, *arguments):
            return ctypes.get_errno() if getattr(libc, name)(*arguments) == -1 else 0
    """
    calls = "[error('unshare', 0), error('inotify_init1', 0), error('memfd_create', b'x', 0), error('socket', 2, 1, 0)]"
    assert seen(calls, prelude) == [errno.ENOSYS, errno.ENOSYS, errno.ENOSYS, errno.EAFNOSUPPORT]


def test_a_bot_cannot_lower_its_own_priority():
    assert seen("os.nice(5) - os.nice(0) or os.nice(0)") == os.nice(0)


@pytest.mark.parametrize("kind", ["cgroup", "rlimits", "unconfined"])
def test_a_child_left_behind_is_gone_when_the_batch_ends(kind):
    launcher = {"cgroup": sandbox(), "rlimits": replace(sandbox(), cgroups=None), "unconfined": Unconfined()}[kind]
    marker = f"3600.{uuid.uuid4().int}"
    bot = solution(f"print(os.posix_spawn('/bin/sleep', ['sleep', '{marker}'], {{}}, setsid=True) > 0)", "import os")
    assert play(bot, launcher=launcher)[0].log == "True\n"
    assert running(marker) == []


def own_groups(pid):
    hierarchy = sandbox().cgroups
    return [group for parent in (hierarchy.parents if hierarchy else ()) for group in parent.glob(f"tenguess-{pid}-*")]


def test_root_gets_a_cgroup_and_removes_it():
    assert sandbox().cgroups or os.geteuid() != 0
    with sandbox().start(Command(("/bin/sleep", "3600")), QUOTA):
        assert bool(own_groups(os.getpid())) == bool(sandbox().cgroups)
    assert own_groups(os.getpid()) == []


def test_a_killed_judge_leaves_no_sandbox_and_its_groups_are_swept():
    marker = f"3600.{uuid.uuid4().int}"
    script = (
        "from judge.sandbox import *\n"
        f"process = Sandbox.open().start(Command(('/bin/sleep', '{marker}')), Quota(2**28, 16, 2**20))\ninput()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE) as judge:
        wait_for(lambda: any(process.name() == "sleep" for process in running(marker)))
        judge.kill()
    wait_for(lambda: not running(marker))
    wait_for(lambda: (find_hierarchy(), not own_groups(judge.pid))[1])


def test_a_process_that_outlives_its_judge_is_ended_by_the_next_sandbox():
    script = (
        "import sys\nfrom judge.sandbox.cgroups import *\n"
        "if hierarchy := find_hierarchy():\n"
        "    for door in Cgroup(hierarchy, Quota(2**28, 16, 0)).join_files: door.write_text(sys.argv[1])"
    )
    launcher = sandbox()
    with subprocess.Popen(["sleep", "3600"]) as left:
        try:
            with subprocess.Popen([sys.executable, "-c", script, str(left.pid)]) as judge:
                assert judge.wait() == 0
            wait_for(lambda: (launcher.start(Command(("/bin/true",)), QUOTA).close(), not own_groups(judge.pid))[1])
        finally:
            left.terminate()
    assert left.returncode == -(signal.SIGKILL if launcher.cgroups else signal.SIGTERM)


def test_a_broken_sandbox_is_our_failure_and_never_a_verdict():
    with pytest.raises(JudgeFailure, match="seccomp"):
        play(solution("master.guess(words[0])"), launcher=replace(sandbox(), seccomp=b"odd"))


def test_a_bot_cannot_pass_its_crash_off_as_ours():
    bot = solution("""print('bwrap: no'); print('{"exit-code": 0}'); os._exit(1)""", "import os")
    assert play(bot)[0].verdict == "crashed"


def test_a_missing_bubblewrap_is_named_with_its_remedy(monkeypatch):
    monkeypatch.setattr(bubblewrap.shutil, "which", lambda name, path: None)
    with pytest.raises(JudgeFailure, match="sudo apt-get install bubblewrap"):
        Sandbox.open()


def test_without_namespaces_there_is_no_sandbox():
    # Our own kind of user namespace, in which no further one can be made.
    without = [sandbox().bwrap, "--unshare-user", "--disable-userns", "--uid", "1000", "--dev-bind", "/", "/"]
    done = subprocess.run(
        [*without, sys.executable, "-c", "from judge.cli.main import main; main()", "doctor", "--json"],
        capture_output=True,
        check=False,
    )
    findings = json.loads(done.stdout)
    assert (done.returncode, findings["can_judge"]) == (1, False)
    assert "cannot make a sandbox" in findings["sandbox"][0]["detail"]


@pytest.mark.parametrize(
    ("setting", "value", "remedy"),
    [
        ("user/max_user_namespaces", "0", "sysctl user.max_user_namespaces"),
        ("kernel/unprivileged_userns_clone", "0", "sysctl kernel.unprivileged_userns_clone=1"),
        ("kernel/apparmor_restrict_unprivileged_userns", "1", "apparmor_parser"),
    ],
)
def test_the_remedy_fits_the_kernel_setting(monkeypatch, setting, value, remedy):
    monkeypatch.setattr(remedies, "_setting", {setting: value}.get)
    monkeypatch.setattr(remedies, "_in_container", lambda: False)
    assert remedy in remedies.for_namespaces("bwrap: setting up uid map: Permission denied")


@pytest.mark.parametrize(
    ("v2", "container", "remedy"), [(False, False, "root"), (True, False, "Delegate"), (True, True, "writable-cgroups")]
)
def test_the_way_to_a_cgroup_fits_the_machine(monkeypatch, v2, container, remedy):
    monkeypatch.setattr(remedies, "_has_cgroup_v2", lambda: v2)
    monkeypatch.setattr(remedies, "_in_container", lambda: container)
    assert remedy in remedies.for_cgroups()


@pytest.mark.parametrize("cgroup", [True, False])
def test_a_sandbox_that_is_closed_while_it_starts_is_gone(cgroup):
    launcher, marker = sandbox() if cgroup else replace(sandbox(), cgroups=None), f"9.{uuid.uuid4().int}"
    for step in range(150):
        with launcher.start(Command(("/bin/sleep", marker)), QUOTA):
            time.sleep(step / 20_000)
    time.sleep(0.2)
    assert running(marker) == []
