"""A disk that can fill up and a network that can be cut. Both need root, and exist only in namespaces of our own."""

import errno
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.waiting import wait_for

IS_ROOT = os.geteuid() == 0
NEAR, FAR = "192.0.2.1", "192.0.2.2"
_INSIDE = "CHAOS_NAMESPACES"


def enter_namespaces():
    """Starts this program again with its own mounts and network, which end with it however it ends."""
    if IS_ROOT and os.environ.get(_INSIDE) != str(os.getpid()):
        os.environ[_INSIDE] = str(os.getpid())
        os.execvp("unshare", ["unshare", "--mount", "--net", sys.executable, *sys.orig_argv[1:]])
    if IS_ROOT:
        _run("ip link set lo up")


def _run(command, under=()):
    subprocess.run([*under, *command.split()], check=True)


@contextmanager
def small_disk(folder, mebibytes):
    folder.mkdir(exist_ok=True)
    if not IS_ROOT:
        yield folder
        return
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
        """One way, what the far host sends still arrives, and it never hears the answer."""
        _run(f"ip route add blackhole {FAR}" if one_way else "ip link set near down")
        try:
            yield
        finally:
            _run(f"ip route delete blackhole {FAR}" if one_way else "ip link set near up")
