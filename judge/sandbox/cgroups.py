"""Control groups, v1 or v2: a fresh one for each sandbox limits its memory and tasks, and counts its CPU time.

A judge holds a lock on each of its groups, which the kernel drops however it dies. So a group without a lock is
abandoned, and anyone may sweep it. The pid in its name proves nothing: it may be reused, or of another namespace.
"""

import fcntl
import os
import re
import secrets
import signal
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeFailure
from judge.host import cpu_weight
from judge.sandbox.process import Quota
from judge.sandbox.remedies import host_out_of_memory

_V1_CONTROLLERS = ("memory", "pids", "cpuacct")
_V2_CONTROLLERS = ("memory", "pids")
_OWN_LEAF = "tenguess-judge"
_GROUP_NAME = re.compile(r"tenguess-\d+-[0-9a-f]{12}")
_KILLED_FOR_MEMORY = re.compile(rb"^oom_kill [1-9]", re.MULTILINE)
_REACHED_OWN_LIMIT = re.compile(rb"^oom [1-9]", re.MULTILINE)
_PEAK_SLACK = 2**20
"""The kernel charges memory in pieces, so a group that meets its limit can peak a little below it."""
_SECONDS_TO_DIE = 30
_TRIES = 20


@dataclass(frozen=True)
class Hierarchy:
    """The groups under which we may make our own. In v2 all three are the same."""

    version: int
    memory: Path
    pids: Path
    cpu: Path
    weight: Path | None = None
    """v1's `cpu` controller, for a judge that runs at a low priority. Niceness counts only within one of its groups."""

    @property
    def parents(self) -> list[Path]:
        return list(dict.fromkeys((self.memory, self.pids, self.cpu, self.weight or self.cpu)))


class Cgroup:
    """One sandbox's group, and its Meter."""

    def __init__(self, hierarchy: Hierarchy, quota: Quota) -> None:
        _sweep(hierarchy)
        self._v2, self._memory_bytes = hierarchy.version == 2, quota.memory_bytes
        name, self._held = _claim(hierarchy)
        self._folders = [parent / name for parent in hierarchy.parents]
        self._memory, self._pids = hierarchy.memory / name, hierarchy.pids / name
        try:
            self._limit(quota)
            if hierarchy.weight:
                (hierarchy.weight / name / "cpu.shares").write_text(f"{1024 * cpu_weight():.0f}")
            self._usage = self._keep_open(hierarchy.cpu / name / ("cpu.stat" if self._v2 else "cpuacct.usage"))
            self._events = self._keep_open(self._memory / ("memory.events" if self._v2 else "memory.oom_control"))
        except OSError:
            self.remove()
            raise

    def _keep_open(self, path: Path) -> int:
        """For a file that is read a hundred times a second. A read from its start gives the current figures."""
        descriptor = os.open(path, os.O_RDONLY)
        self._held.callback(os.close, descriptor)
        return descriptor

    def _limit(self, quota: Quota) -> None:
        memory = str(quota.memory_bytes)
        (self._pids / "pids.max").write_text(str(quota.tasks))
        (self._memory / ("memory.max" if self._v2 else "memory.limit_in_bytes")).write_text(memory)
        # Swap would be a way round the limit. A kernel without swap accounting lacks some of these files.
        no_swap = {"swap.max": "0"} if self._v2 else {"memsw.limit_in_bytes": memory, "swappiness": "0"}
        for setting, value in no_swap.items():
            if (path := self._memory / f"memory.{setting}").exists():
                path.write_text(value)

    @property
    def join_files(self) -> list[Path]:
        """A process joins by writing 0 to each of these. That is far quicker than being moved from outside."""
        return [folder / ("cgroup.procs" if self._v2 else "tasks") for folder in self._folders]

    def cpu_seconds(self) -> float:
        usage = os.pread(self._usage, 64, 0)
        return int(usage.split()[1]) / 1e6 if self._v2 else int(usage) / 1e9

    def out_of_memory(self) -> bool:
        events = os.pread(self._events, 1024, 0)
        if not _KILLED_FOR_MEMORY.search(events):
            return False
        # That counts a kill for want of memory in the host or in a group above, too.
        if not (_REACHED_OWN_LIMIT.search(events) if self._v2 else self._peak() > self._memory_bytes - _PEAK_SLACK):
            raise host_out_of_memory()
        return True

    def _peak(self) -> int:
        """v1 has no count of the times that a group's own limit was reached in vain."""
        return max(int(path.read_text()) for path in self._memory.glob("memory.*max_usage_in_bytes"))

    def explain_kill(self) -> None:
        """`out_of_memory` already does."""

    def pids(self) -> list[int]:
        return _members(self._pids)

    def kill(self) -> None:
        deadline = time.monotonic() + _SECONDS_TO_DIE
        while _kill_members(self._pids):
            if time.monotonic() > deadline:
                raise JudgeFailure("sandbox_failed", f"The processes of {self._pids} did not end when killed.")
            time.sleep(0.0005)

    def remove(self) -> None:
        self._held.close()


def _claim(hierarchy: Hierarchy) -> tuple[str, ExitStack]:
    """Makes and locks a group under each parent. Returns their name, and what removes them."""
    for _ in range(_TRIES):
        name = f"tenguess-{os.getpid()}-{secrets.token_hex(6)}"
        with ExitStack() as held:
            for parent in hierarchy.parents:
                (parent / name).mkdir()
                # Another judge's sweep can take it for abandoned before it is locked.
                if not _lock(parent / name, held):
                    break
                held.callback(_remove, parent / name)
            else:
                return name, held.pop_all()
    raise OSError(f"every new cgroup in {hierarchy.pids} was taken by another process")


def _lock(folder: Path, held: ExitStack) -> bool:
    """Whether the group is now ours, until `held` is closed."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        held.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (FileNotFoundError, BlockingIOError):
        return False
    return folder.exists()


def _members(folder: Path) -> list[int]:
    # v2 lists a process of another pid namespace as 0, and to `kill` that means our own process group.
    return [int(pid) for pid in (folder / "cgroup.procs").read_text().split() if pid != "0"]


def _kill_members(folder: Path) -> bool:
    """Whether there were any. They may take a moment to end."""
    # The first keeps a fork bomb from breeding as fast as it is killed. The second reaches other pid namespaces.
    for setting, value in (("pids.max", "0"), ("cgroup.kill", "1")):
        if (folder / setting).exists():
            (folder / setting).write_text(value)
    members = _members(folder)
    for pid in members:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    return bool(members)


def _remove(folder: Path) -> None:
    # A group stays busy for a moment after its last process is killed. One that outlasts this is swept later.
    for _ in range(200):
        with suppress(OSError):
            folder.rmdir()
        if not folder.exists():
            break
        time.sleep(0.001)


def _sweep(hierarchy: Hierarchy) -> None:
    """Ends and removes the abandoned groups. It never waits: one that is still busy goes at the next sweep."""
    for parent in hierarchy.parents:
        for name in filter(_GROUP_NAME.fullmatch, os.listdir(parent)):  # noqa: PTH208 - Names alone are quicker.
            with suppress(OSError), ExitStack() as held:
                if _lock(parent / name, held):
                    _kill_members(parent / name)
                    (parent / name).rmdir()


def find_hierarchy() -> Hierarchy | None:
    """Where this process can make groups, proved by making one."""
    own, roots = _own_groups()
    if all(controller in own for controller in _V1_CONTROLLERS):
        memory, pids, cpu = (own[controller] for controller in _V1_CONTROLLERS)
        weights = (own.get("cpu"), None) if cpu_weight() < 1 else (None,)
        candidates = [Hierarchy(1, memory, pids, cpu, weight) for weight in weights]
    elif "" in own:
        candidates = [Hierarchy(2, *[parent] * 3) for parent in (_enable_controllers(own[""], roots[""]), roots[""])]
    else:
        candidates = []
    for hierarchy in candidates:
        with suppress(OSError):
            Cgroup(hierarchy, Quota(memory_bytes=2**26, tasks=1, scratch_bytes=0)).remove()
            return hierarchy
    return None


def _own_groups() -> tuple[dict[str, Path], dict[str, Path]]:
    """This process's group, and the top group, for each v1 controller. The key "" stands for v2."""
    own: dict[str, Path] = {}
    roots: dict[str, Path] = {}
    with suppress(OSError):
        memberships = [line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines()]
        paths = {controller: Path(path) for _, names, path in memberships for controller in names.split(",")}
        for line in Path("/proc/self/mountinfo").read_text().splitlines():
            _, _, _, root, mount_point, *_, kind, _, options = line.split(" ")
            for controller in {"cgroup": options.split(","), "cgroup2": [""]}.get(kind, []):
                if controller in paths and paths[controller].is_relative_to(root):
                    roots[controller] = Path(mount_point)
                    own[controller] = mount_point / paths[controller].relative_to(root)
    return own, roots


def _enable_controllers(group: Path, top: Path) -> Path:
    """A v2 group that limits its children may hold no process itself, so we move to a leaf if the group is ours.

    It is ours if we are alone in it, or if it is a container's top group, whose init then moves with us.
    """
    if group.name == _OWN_LEAF:
        group = group.parent
    with suppress(OSError):
        wanted = set(_V2_CONTROLLERS)
        offered, enabled = (
            set((group / f"cgroup.{name}").read_text().split()) for name in ("controllers", "subtree_control")
        )
        members = _members(group)
        in_container = group == top and (group / "cgroup.type").exists()  # The machine's own top group has no type.
        if wanted <= offered and not wanted <= enabled and (in_container or set(members) <= {os.getpid()}):
            (group / _OWN_LEAF).mkdir(exist_ok=True)
            for pid in members:
                with suppress(ProcessLookupError):
                    (group / _OWN_LEAF / "cgroup.procs").write_text(str(pid))
            (group / "cgroup.subtree_control").write_text(" ".join(f"+{name}" for name in _V2_CONTROLLERS))
    return group
