"""What to tell someone whose machine cannot make a sandbox, makes only a weaker one, or lacks memory."""

from contextlib import suppress
from pathlib import Path

from judge.errors import JudgeFailure

PACKAGES = {"bwrap": "bubblewrap", "setpriv": "util-linux", "prlimit": "util-linux"}

NOT_LINUX = (
    "The sandbox needs Linux: Debian 12, Ubuntu 24.04 or later, or one of them under WSL2. "
    "Here you can still play a bot of your own, with `tenguess run --no-sandbox`."
)
NO_SECCOMP = "Install it with: sudo apt-get install libseccomp2"
PRIVATE_FOLDER = "/usr/local/libexec/tenguess"
"""Holds the copy of bubblewrap that has an AppArmor profile, on a host that needs one."""
_APPARMOR = (
    "AppArmor keeps bubblewrap from making namespaces. `deploy/start` in a clone allows it, and so do these commands. "
    "Repeat the first when bubblewrap is updated.\n"
    f"  sudo install -D /usr/bin/bwrap {PRIVATE_FOLDER}/bwrap\n"
    f"  echo 'abi <abi/4.0>, profile tenguess-sandbox {PRIVATE_FOLDER}/bwrap flags=(unconfined) {{ userns, }}' "
    "| sudo tee /etc/apparmor.d/tenguess-sandbox\n"
    "  sudo apparmor_parser --replace /etc/apparmor.d/tenguess-sandbox"
)
_CONTAINER = (
    "This container blocks namespaces. Start it with: "
    "--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
)


def for_namespaces(problem: str) -> str:
    """The likeliest cure, given what bubblewrap said and how the kernel is set up."""
    if "Unknown option" in problem:
        return "bubblewrap 0.8 or later is needed. Debian 12 and Ubuntu 24.04 have it."
    if _setting("user/max_user_namespaces") == "0":
        return "User namespaces are off. Turn them on with: sudo sysctl user.max_user_namespaces=15000"
    if _setting("kernel/unprivileged_userns_clone") == "0":
        return "User namespaces are off. Turn them on with: sudo sysctl kernel.unprivileged_userns_clone=1"
    if _in_container():
        return _CONTAINER
    if _setting("kernel/apparmor_restrict_unprivileged_userns") == "1":
        return _APPARMOR
    return "The kernel must let an ordinary user make namespaces. WSL1 and gVisor do not; WSL2 and virtual machines do."


def for_cgroups() -> str:
    if not _has_cgroup_v2():
        return "This machine has cgroup v1, where only root can make one. Run as root; bots never do."
    if _in_container():
        return "To get one, start the container with: --security-opt writable-cgroups=true (Docker 28 or later)"
    return (
        "To get one, start the command as: systemd-run --user --scope -p Delegate=yes tenguess ... "
        "A service needs Delegate=yes in its unit."
    )


def _has_cgroup_v2() -> bool:
    return Path("/sys/fs/cgroup/cgroup.controllers").exists()


def _in_container() -> bool:
    return Path("/.dockerenv").exists() or Path("/run/.containerenv").exists()


def _setting(name: str) -> str | None:
    with suppress(OSError):
        return Path("/proc/sys", name).read_text().strip()
    return None


def host_out_of_memory() -> JudgeFailure:
    message = (
        "The host ran out of memory, and the kernel killed a bot that was within its limit. "
        "Free some memory, or play fewer batches at once with --workers or --jobs."
    )
    return JudgeFailure("host_out_of_memory", message)
