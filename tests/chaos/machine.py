"""A disk that can fill up and a network that can be cut. Both exist only in namespaces of our own."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.waiting import wait_for

NEAR, FAR = "192.0.2.1", "192.0.2.2"
_INSIDE = "CHAOS_NAMESPACES"


_IS_ROOT = os.geteuid() == 0
_OWN_USER = [] if _IS_ROOT else ["--map-current-user", "--keep-caps"]
UNPRIVILEGED = [] if _IS_ROOT else ["setpriv", "--ambient-caps=-all", "--inh-caps=-all"]
"""For a server. bubblewrap refuses a user who has capabilities, as this program has in its namespaces."""


def is_in_namespaces():
    return os.environ.get(_INSIDE) == str(os.getpid())


def enter_namespaces(*, required=False):
    """Starts this program again with its own mounts and network, which end with it however it ends.

    A user other than root gets them only if they are required, since the program can then make no sandbox itself.
    """
    if is_in_namespaces():
        _run("ip link set lo up")
    elif _IS_ROOT or required:
        os.environ[_INSIDE] = str(os.getpid())
        os.execvp("unshare", ["unshare", *_OWN_USER, "--mount", "--net", sys.executable, *sys.orig_argv[1:]])


def _run(command, under=()):
    subprocess.run([*under, *command.split()], check=True)


@contextmanager
def small_disk(folder, mebibytes):
    folder.mkdir(exist_ok=True)
    options = f"size={mebibytes}m,mode=700,uid={folder.stat().st_uid}"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "chaos", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder):
    assert os.path.ismount(folder), "Only a small disk of our own may be filled."
    ballast = folder / "ballast"
    try:
        with ballast.open("wb", buffering=0) as file:
            while True:
                try:
                    file.write(bytes(2**20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
                    break
        yield
    finally:
        ballast.unlink()


class FarHost:
    """A second network namespace, at the other end of a cable."""

    def __enter__(self):
        self._holder = subprocess.Popen(["setpriv", "--pdeathsig=KILL", "unshare", "--net", "sleep", "infinity"])
        network = Path(f"/proc/{self._holder.pid}/ns/net")
        wait_for(lambda: network.readlink() != Path("/proc/self/ns/net").readlink())
        self.under = ["nsenter", f"--net={network}"]
        _run(f"ip link add name near type veth peer name far netns {self._holder.pid}")
        for name, address, under in ("near", NEAR, ()), ("far", FAR, self.under):
            _run(f"ip address add {address}/30 dev {name}", under)
            _run(f"ip link set {name} up", under)
        return self

    def __exit__(self, *_):
        _run("ip link delete near")
        self._holder.kill()
        self._holder.wait()

    @contextmanager
    def cut(self, *, one_way):
        """One way, what the far host sends still arrives, and it never hears the reply."""
        _run(f"ip route add blackhole {FAR}" if one_way else "ip link set near down")
        try:
            yield
        finally:
            _run(f"ip route delete blackhole {FAR}" if one_way else "ip link set near up")
