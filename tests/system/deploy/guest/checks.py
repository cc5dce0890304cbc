"""What tests/system/deploy/cgroup-v2 runs in its guest, as root under systemd."""

import os
import pwd
import signal
import sqlite3
import subprocess
import sys
import traceback
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

from limits import ABANDON, wait_for

APP = Path("/opt/tenguess/app")
LIMITS = [sys.executable, APP / "guest/limits.py"]
GROUPS = Path("/sys/fs/cgroup")
WORKER = "tenguess-worker.service"
AS_USER = ["setpriv", "--reuid=tenguess", "--regid=tenguess", "--clear-groups"]


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=900)
    assert done.returncode == 0, done.stdout
    return done.stdout.strip()


def as_service(name, properties, *command):
    run("systemd-run", "--wait", "--pipe", f"--unit={name}", *(f"--property={each}" for each in properties), *command)


def shown(unit, name):
    return run("systemctl", "show", "--value", f"--property={name}", unit)


def sandboxes(unit):
    return list((GROUPS / "system.slice" / unit).glob("tenguess-*-*"))


@contextmanager
def started(*units):
    run("systemctl", "start", *units)
    try:
        yield
    finally:
        run("systemctl", "stop", *units)


def check_root_that_shares_its_group():
    run(*LIMITS, str(GROUPS))


def check_a_user_with_no_delegation():
    as_service("plain", ["User=tenguess"], *LIMITS, "none")


def check_a_user_with_the_settings_of_the_worker_unit():
    settings = Path("/etc/systemd/system", WORKER).read_text().partition("[Service]")[2].partition("[Install]")[0]
    lines = [line for line in settings.splitlines() if line and not line.startswith(("#", "ExecStart", "Restart="))]
    as_service("hardened", lines, *LIMITS, "/hardened.service")


def check_a_user_scope_as_deploy_start_makes():
    variable = "XDG_RUNTIME_DIR=/run/manager"
    options = ["User=tenguess", "Delegate=yes", "RuntimeDirectory=manager", f"Environment={variable}", "Type=notify"]
    run("systemd-run", "--unit=manager", *(f"-p{each}" for each in options), "/usr/lib/systemd/systemd", "--user")
    # As after a sign-in, the command starts in a group that belongs to the user, beside a shell.
    enter = f'echo 0 >{GROUPS}/system.slice/manager.service/init.scope/cgroup.procs && "$@"'
    scope = ["systemd-run", "--user", "--scope", "--unit=start", "--property=Delegate=yes"]
    try:
        run("sh", "-c", enter, "sh", *AS_USER, "env", variable, *scope, *LIMITS, "/start.scope")
    finally:
        run("systemctl", "stop", "manager")


def in_container(name, mode, expected):
    """New pid and cgroup namespaces, whose top group belongs to the user and also holds an init."""
    user = pwd.getpwnam("tenguess").pw_uid
    script = (
        f"umount {GROUPS} && mount -t cgroup2 none {GROUPS} && "
        f"chown {user} {GROUPS} {GROUPS}/cgroup.procs {GROUPS}/cgroup.subtree_control && "
        f'mount -o remount,bind,{mode} {GROUPS} && exec "$@"'
    )
    init = ["sh", "-c", '"$@"; exit', "sh"]
    # `unshare` stays outside, and must not stay in the container's group.
    join = 'group=$1; shift; mkdir $group; echo 0 >$group/cgroup.procs; exec unshare --cgroup "$@"'
    outer = ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c", join, "sh", GROUPS / name]
    run(*outer, "sh", "-c", script, "sh", *AS_USER, *init, *LIMITS, expected)


def check_a_container_with_writable_cgroups():
    in_container("writable", "rw", str(GROUPS))


def check_a_container_with_read_only_cgroups():
    in_container("read-only", "ro", "none")


def check_a_sweep_from_another_pid_namespace():
    probe = "from judge.sandbox import Sandbox; assert Sandbox.open().cgroups"
    sweep = ["unshare", "--pid", "--fork", "--mount-proc", sys.executable, "-c", probe]
    with subprocess.Popen([sys.executable, "-c", ABANDON], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as judge:
        group = Path(judge.stdout.readline().decode().strip())
        run(*sweep)
        assert (group / "cgroup.procs").read_text()
        judge.kill()
    run(*sweep)
    assert not group.exists()


def progress(bot):
    """Of a bot that guest_data.py sent: its one batch's state and attempts, and the submission's message."""
    query = (
        "SELECT b.state, b.attempts, s.message FROM batches b JOIN evaluations e ON e.id = b.evaluation_id "
        "JOIN submissions s ON s.id = e.submission_id WHERE s.filename = ?"
    )
    # Root must not be the one who makes the database's side files.
    os.seteuid(pwd.getpwnam("tenguess").pw_uid)
    try:
        with closing(sqlite3.connect("/var/lib/tenguess/tenguess.db")) as database:
            [row] = database.execute(query, [f"{bot}.py"])
    finally:
        os.seteuid(0)
    return row


def check_the_worker_unit():
    with started(WORKER):
        left = wait_for(lambda: sandboxes(WORKER))  # It is proving its language.
        os.kill(int(shown(WORKER, "MainPID")), signal.SIGKILL)
        wait_for(lambda: progress("hoarder")[0] == "done" and progress("sleeper")[0] == "leased")
        assert "memory limit" in progress("hoarder")[2], progress("hoarder")
        assert shown(WORKER, "NRestarts") == "1"
        assert not any(group.exists() for group in left)
        assert progress("sleeper")[0] == "leased"
    state, attempts, message = progress("sleeper")
    assert (shown(WORKER, "Result"), state, attempts) == ("success", "done", 1), (state, attempts)
    assert "time limit" in message, message
    assert not (GROUPS / "system.slice" / WORKER).exists()


def check_up_and_its_restarted_worker():
    options = ["User=tenguess", "Delegate=yes", "StateDirectory=tenguess", "EnvironmentFile=/etc/tenguess/tenguess.env"]
    command = [APP / ".venv/bin/tenguess", "up", "--data=/var/lib/tenguess"]
    leaf = GROUPS / "system.slice/up.service/tenguess-judge/cgroup.procs"

    def children():
        found = {}
        for pid in leaf.read_text().split() if leaf.exists() else ():
            with suppress(OSError):
                found[Path("/proc", pid, "comm").read_text().strip()] = os.getpgid(int(pid))
        return found

    run("systemd-run", "--unit=up", *(f"-p{each}" for each in options), *command)
    try:
        wait_for(lambda: {"tg-site", "tg-sweeper", "tg-worker"} <= set(children()))
        left = set(wait_for(lambda: sandboxes("up.service")))
        first = children()["tg-worker"]
        os.killpg(first, signal.SIGKILL)
        wait_for(lambda: children().get("tg-worker", first) != first)
        wait_for(lambda: (now := set(sandboxes("up.service"))) and not now & left)
    finally:
        run("systemctl", "stop", "up")


def check_the_site_and_backup_units():
    def answers():
        with suppress(OSError), urlopen("http://127.0.0.1:8000/healthz", timeout=300) as response:
            return response.status == 200

    with started("tenguess-site"):
        wait_for(answers)
        run("systemctl", "start", "tenguess-backup")
        assert shown("tenguess-site", "NRestarts") == "0"
        assert not (GROUPS / "system.slice/tenguess-site.service/tenguess-judge").exists()
    assert shown("tenguess-site", "Result") == "success"
    [backup] = Path("/var/lib/tenguess-backups").iterdir()
    assert backup.stat().st_size > 0


def main():
    chosen = Path("/etc/chosen-checks").read_text().split() or [""]
    checks = {name: check for name, check in globals().items() if name.startswith("check_")}
    checks = {name: check for name, check in checks.items() if any(part in name for part in chosen)}
    print(f"Linux {os.uname().release}, {run('systemctl', '--version').splitlines()[0]}")
    failures = 0
    for name, check in checks.items():
        try:
            check()
            print(f"ok      {name}")
        except Exception:
            failures += 1
            print(f"FAILED  {name}\n{traceback.format_exc()}{run('journalctl', '--lines=30', '--no-pager')}")
    print(f"{failures} failed." if failures else f"All {len(checks)} checks passed.")


if __name__ == "__main__":
    main()
