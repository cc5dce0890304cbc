"""The sandbox.

A launch is a chain of programs, each of which does one step and becomes the next:

    sh        joins the sandbox's cgroup, while it is still allowed to
    setpriv   leaves root for an unprivileged uid, if the judge is root
    bwrap     makes the namespaces and the file system, drops all capabilities, loads the seccomp filter
    prlimit   sets resource limits, inside the user namespace so that the process count is this sandbox's alone

Files go in by descriptor and results come out by pipe, so the host has no folder that a bot could write to.
"""

import os
import resource
import select
import shutil
import stat
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeFailure
from judge.sandbox import remedies
from judge.sandbox.cgroups import Cgroup, Hierarchy, find_hierarchy
from judge.sandbox.memory_files import memory_file
from judge.sandbox.process import Command, Pipes, Process, Quota, tree_meter
from judge.sandbox.seccomp import compiled_filter

NOBODY = 65534
FILES = "/bot"
SCRATCH = "/tmp"
OPEN_FILES = 1024
SHARED_MEMORY_BYTES = 2**20  # Room for the semaphores that a process pool needs.

_JOIN = 'while [ "$1" != -- ]; do echo 0 > "$1" || exit; shift; done; shift; exec "$@"'
_ISOLATION = (
    *("--unshare-user", "--unshare-ipc", "--unshare-pid", "--unshare-net", "--unshare-uts", "--unshare-cgroup"),
    *("--disable-userns", "--cap-drop", "ALL", "--new-session", "--die-with-parent", "--clearenv"),
    *("--uid", "1000", "--gid", "1000", "--hostname", "sandbox"),
)
_PASSWD = f"bot:x:1000:1000::{SCRATCH}:/bin/sh\n".encode()
_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "HOME": SCRATCH, "LANG": "C.UTF-8"}
# What every program needs to start. /usr/local, /usr/share and /usr/src, where people keep their own things, are out.
_SYSTEM = ("/usr/bin", "/usr/lib", "/usr/lib64", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_OWN_TASKS = 2  # bubblewrap outside, and its first process inside.
_PROBE_SECONDS = 30


@dataclass(frozen=True)
class Sandbox:
    bwrap: str
    setpriv: str
    prlimit: str
    seccomp: bytes
    cgroups: Hierarchy | None

    @classmethod
    def open(cls) -> "Sandbox":
        """Finds what this machine offers, and proves it by running a command. Raises JudgeFailure with the remedy."""
        if sys.platform != "linux":
            raise JudgeFailure("no_sandbox", remedies.NOT_LINUX)
        programs = [_find_program(name) for name in ("bwrap", "setpriv", "prlimit")]
        try:
            seccomp = compiled_filter()
        except OSError as error:
            message = f"The sandbox needs libseccomp ({error}). {remedies.NO_SECCOMP}"
            raise JudgeFailure("no_sandbox", message) from error
        cgroups = find_hierarchy()
        # A group that can be made cannot always be joined, so the second try is without.
        for hierarchy in dict.fromkeys((cgroups, None)):
            sandbox = cls(programs[0], programs[1], programs[2], seccomp, hierarchy)
            problem = sandbox._probe()
            if problem is None:
                return sandbox
        message = f"This machine cannot make a sandbox ({problem}). {remedies.for_namespaces(problem or '')}"
        raise JudgeFailure("no_sandbox", message)

    def _probe(self) -> str | None:
        """What went wrong when running a trivial command, if anything did."""
        with self.start(Command(("/bin/sh", "-c", "echo works >&2")), Quota(2**26, 4, 2**20)) as process:
            said = b""
            deadline = time.monotonic() + _PROBE_SECONDS
            waiting = select.poll()
            waiting.register(process.stderr, select.POLLIN)
            while waiting.poll(max(0, deadline - time.monotonic()) * 1000) and (data := os.read(process.stderr, 4096)):
                said += data
        return None if said == b"works\n" else said.decode(errors="replace").strip() or "bubblewrap said nothing"

    def start(self, command: Command, quota: Quota) -> Process:
        try:
            with ExitStack() as cleanup, ExitStack() as until_started:
                return self._start(command, quota, cleanup, until_started)
        except OSError as error:
            raise JudgeFailure("sandbox_failed", f"A sandbox could not be started: {error}") from error

    def _start(self, command: Command, quota: Quota, cleanup: ExitStack, until_started: ExitStack) -> Process:
        descriptors: list[int] = []

        def pass_descriptor(descriptor: int) -> str:
            until_started.callback(os.close, descriptor)
            descriptors.append(descriptor)
            return str(descriptor)

        arguments: list[str] = []
        group = None
        if self.cgroups:
            group = Cgroup(self.cgroups, Quota(quota.memory_bytes, quota.tasks + _OWN_TASKS, quota.scratch_bytes))
            cleanup.callback(group.remove)
            arguments += ["/bin/sh", "-c", _JOIN, "sh", *map(str, group.join_files), "--"]
        if os.geteuid() == 0:
            # Under root, bubblewrap's inner uid would be the host's root, and the process limit would not hold.
            arguments += [self.setpriv, f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", "--inh-caps=-all"]

        status, status_writer = os.pipe()
        cleanup.callback(os.close, status)
        os.set_blocking(status, False)
        arguments += [self.bwrap, *_ISOLATION, "--json-status-fd", pass_descriptor(status_writer)]
        arguments += ["--seccomp", pass_descriptor(memory_file(self.seccomp))]
        for name, value in {**_ENVIRONMENT, **command.environment}.items():
            arguments += ["--setenv", name, value]

        arguments += ["--proc", "/proc", "--dev", "/dev", "--size", str(quota.scratch_bytes), "--tmpfs", SCRATCH]
        arguments += ["--size", str(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm"]
        arguments += _mount_options((*map(Path, _SYSTEM), Path(self.prlimit), *command.mounts))
        arguments += ["--file", pass_descriptor(memory_file(_PASSWD)), "/etc/passwd"]
        for name, content in command.files.items():
            arguments += ["--perms", "0555", "--file", pass_descriptor(memory_file(content)), f"{FILES}/{name}"]
        # The working folder is the scratch space, but the files are kept outside it, so as not to use it up.
        # Golfed bots open all that they find there, so the harness's bytecode stays out.
        tops = {top: top for top in (name.partition("/")[0] for name in command.files) if top != "__pycache__"}
        for name, target in {**command.links, **tops}.items():
            arguments += ["--symlink", f"{FILES}/{target}", f"{SCRATCH}/{name}"]
        for name, path in command.shared_files.items():
            arguments += _share_file(name, path, pass_descriptor)
        arguments += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH]
        arguments += [self.prlimit, *self._resource_limits(quota), "--", *command.arguments]

        pipes = Pipes(cleanup, until_started)
        child = pipes.start(arguments, {}, "/", descriptors)
        return Process(child, pipes, group or tree_meter(child.pid, quota), cleanup.pop_all(), status)

    def _resource_limits(self, quota: Quota) -> list[str]:
        # A core limit of exactly 1 also stops dumps that the kernel would pipe to a crash reporter.
        limits = {"core": (resource.RLIMIT_CORE, 1), "nofile": (resource.RLIMIT_NOFILE, OPEN_FILES)}
        if not self.cgroups:
            limits["nproc"] = (resource.RLIMIT_NPROC, quota.tasks + 1)
            # Only a backstop between two samples of resident memory: it also counts pages that are never touched.
            limits["data"] = (resource.RLIMIT_DATA, 2 * quota.memory_bytes + quota.tasks * 2**23)
        options = []
        for name, (kind, value) in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            options.append(f"--{name}={value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)}")
        return options


def _find_program(name: str) -> str:
    found = shutil.which(name, path=os.pathsep.join((remedies.PRIVATE_FOLDER, "/usr/bin", os.environ.get("PATH", ""))))
    if found is None:
        remedy = f"Install it with: sudo apt-get install {remedies.PACKAGES[name]}"
        raise JudgeFailure("no_sandbox", f"The sandbox needs `{name}`, which is not installed. {remedy}")
    return found


def _mount_options(paths: tuple[Path, ...]) -> list[str]:
    """bubblewrap's options to show each path that exists, once."""
    options: list[str] = []
    shown: tuple[str, ...] = ()  # As text, since comparing paths took a tenth of a launch.
    for path in paths:
        if f"{path}/".startswith(shown):
            continue
        with suppress(OSError):
            target = os.path.realpath(path, strict=True)
            options += ["--symlink" if f"{target}/".startswith(shown) else "--ro-bind", target, str(path)]
            shown += (f"{str(path).rstrip('/')}/",)
    return options


def _share_file(name: str, path: Path, pass_descriptor: Callable[[int], str]) -> list[str]:
    """bubblewrap's options to show one of the judge's files so that the command cannot change it."""
    status = path.stat()
    if os.geteuid() == 0 and status.st_uid != NOBODY and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        # bubblewrap mounts by path, even when given a descriptor, and its uid cannot enter root's folders.
        return ["--symlink", f"/proc/self/fd/{pass_descriptor(os.open(path, os.O_RDONLY))}", f"{SCRATCH}/{name}"]
    # Through a descriptor, the file's owner could open it again for writing.
    return ["--ro-bind", str(path), f"{FILES}/{name}", "--symlink", f"{FILES}/{name}", f"{SCRATCH}/{name}"]
