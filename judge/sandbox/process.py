"""The interface between the referee and a sandbox: it starts a command under a quota."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Protocol, Self

from judge.errors import JudgeFailure

KILLED = 128 + 9
"""The exit code after SIGKILL."""


@dataclass(frozen=True)
class Command:
    arguments: tuple[str, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)
    """By path, put in the working folder, readable and executable."""
    mounts: tuple[Path, ...] = ()
    """Host paths to show read-only, each in its own place."""
    environment: Mapping[str, str] = field(default_factory=dict)
    shared_files: Mapping[str, Path] = field(default_factory=dict)
    """Host files to show read-only in the working folder, by name, without a copy. Their folder may be private."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Further names in the working folder, each for a file or folder of `files`."""

    def digest(self, *more: object) -> str:
        """A hexadecimal key for what the command leaves."""
        files = {path: sha256(content).digest() for path, content in self.files.items()}
        return sha256(repr((self.arguments, files, self.mounts, self.environment, *more)).encode()).hexdigest()


@dataclass(frozen=True)
class Quota:
    memory_bytes: int
    tasks: int
    scratch_bytes: int


class Meter(Protocol):
    """Reads, from outside, what a command and all its descendants use."""

    def cpu_seconds(self) -> float: ...

    def out_of_memory(self) -> bool:
        """Whether they broke their own limit. Raises JudgeFailure if one was killed for the host's lack of memory."""

    def explain_kill(self) -> None:
        """One may have died of SIGKILL. Raises JudgeFailure if that could be for the host's lack of memory."""

    def pids(self) -> list[int]: ...

    def kill(self) -> None:
        """Kills them all, and returns when they are gone."""


def tree_meter(pid: int, quota: Quota) -> Meter:
    """For where there is no cgroup. Only such a host pays for loading psutil."""
    from judge.sandbox.tree import ProcessTree

    return ProcessTree(pid, quota.memory_bytes)


class Pipes:
    """A child's standard input, output and error. Our ends never block."""

    def __init__(self, cleanup: ExitStack, until_started: ExitStack) -> None:
        self.ours: list[int] = []
        self.theirs: list[int] = []
        for we_write in (True, False, False):
            reading, writing = os.pipe()
            ours, theirs = (writing, reading) if we_write else (reading, writing)
            cleanup.callback(os.close, ours)
            until_started.callback(os.close, theirs)
            os.set_blocking(ours, False)
            with suppress(OSError):
                os.fchmod(theirs, 0o666)  # Lets a child under another uid open /dev/stdin and its like.
            self.ours.append(ours)
            self.theirs.append(theirs)

    def start(
        self, arguments: Sequence[str], environment: Mapping[str, str], folder: str, descriptors: Sequence[int] = ()
    ) -> subprocess.Popen[bytes]:
        stdin, stdout, stderr = self.theirs
        return subprocess.Popen(
            arguments,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env=environment,
            cwd=folder,
            pass_fds=descriptors,
            start_new_session=True,
        )


class Process:
    """A running command. Leaving its `with` block kills it and all that it started."""

    def __init__(
        self, child: subprocess.Popen[bytes], pipes: Pipes, meter: Meter, cleanup: ExitStack, status: int | None = None
    ) -> None:
        self.stdin, self.stdout, self.stderr = pipes.ours
        self.meter = meter
        self._child = child
        self._cleanup = cleanup
        self._status = status
        self._report = b""

    def exit_code(self) -> int | None:
        """None while it runs. Death by signal n is 128 + n. Raises JudgeFailure if the sandbox itself broke."""
        code = self._child.poll()
        if code is None:
            return None
        if self._status is not None:
            with suppress(BlockingIOError):
                self._report += os.read(self._status, 4096)
            # bubblewrap reports an exit code, where the command cannot forge it, only if it got as far as running it.
            if b'"exit-code"' not in self._report and not self.meter.out_of_memory():
                raise JudgeFailure("sandbox_failed", f"The sandbox ended with status {code} before its command did.")
        code = code if code >= 0 else 128 - code
        if code == KILLED:
            self.meter.explain_kill()
        return code

    def wants_cpu(self) -> bool:
        """Whether any of its threads is running or waiting for a core.

        An uninterruptible sleep does not count, since a bot can enter one at will.
        """
        for pid in self.meter.pids():
            with suppress(OSError):
                for thread in Path(f"/proc/{pid}/task").iterdir():
                    with suppress(OSError):
                        if (thread / "stat").read_bytes().rpartition(b") ")[2][:1] == b"R":
                            return True
        return False

    def close(self) -> None:
        with self._cleanup:
            try:
                self.meter.kill()
            finally:
                if self._child.returncode is None:  # Once it is reaped, its id may be somebody else's.
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(self._child.pid, signal.SIGKILL)
                    self._child.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Launcher(Protocol):
    def start(self, command: Command, quota: Quota) -> Process:
        """Call this from a thread that outlives the process: a sandbox dies with the thread that started it."""
