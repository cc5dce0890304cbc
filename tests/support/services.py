"""A PostgreSQL and a Redis of the tests' own. Each listens on a unix socket in a private folder, and on no port."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests.support.waiting import wait_for


class Service:
    stop_signal = signal.SIGTERM

    def __init__(self):
        # Not under pytest's folder, which another user cannot enter and whose path is too long for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="tenguess-test-"))
        self.process = None
        self.as_user = []
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self.as_user = [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]

    def spawn(self, *command):
        """The process is told to stop when the test run dies, however that happens."""
        wrapper = ["setpriv", *self.as_user, f"--pdeathsig={self.stop_signal.name}"]
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen(
                [*wrapper, *command], cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def log(self):
        return (self.folder / "log").read_text()

    def start(self):
        self.process = self.spawn(*self.command())

        def answers():
            assert self.process.poll() is None, self.log()
            return self.answers()

        wait_for(answers, self.log)

    def stop(self):
        if self.process is not None:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Service):
    stop_signal = signal.SIGINT
    numbers = count()
    address = ""
    """One to listen on as well, whose whole network is trusted. Only for a private network namespace."""

    def command(self):
        programs, cluster = _postgres_programs(), self.folder / "cluster"
        if not cluster.exists():
            options = ["--username=tenguess", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
            assert self.spawn(programs / "initdb", *options, cluster).wait() == 0, self.log()
            with (cluster / "pg_hba.conf").open("a") as rules:
                rules.write("host all all samenet trust\n")
        # The zone is one that would show any time that is not converted.
        options = [f"--listen_addresses={self.address}", "--port=5432", "--fsync=off", "--timezone=Asia/Kathmandu"]
        return [programs / "postgres", "-D", cluster, "-k", self.folder, *options]

    def url(self, name):
        return f"postgresql://tenguess@/{name}?host={self.folder}&port=5432"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def answers(self):
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, name=None, template="template1"):
        """The URL of a new database, empty by default, which lasts as long as the server."""
        name = name or f"test_{next(self.numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)

    @contextmanager
    def database(self, template="template1"):
        """The same for the length of a block."""
        name = f"test_{next(self.numbers)}"
        url = self.new_database(name, template)
        try:
            yield url
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Redis(Service):
    stop_signal = signal.SIGKILL
    address = ""
    """As for PostgreSQL."""

    def __init__(self):
        super().__init__()
        self.socket = self.folder / "redis.sock"
        self.url = f"redis+socket://{self.socket}"

    def command(self):
        assert shutil.which("redis-server"), "Redis is not installed. tests/run installs it."
        listening = ["--bind", self.address, "--protected-mode", "no"] if self.address else ["--port", "0"]
        return ["redis-server", *listening, "--unixsocket", self.socket, "--save", ""]

    def client(self):
        return redis.Redis(unix_socket_path=str(self.socket), retry=None)

    def answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


def _postgres_programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = found[-1] if found else shutil.which("initdb")
    assert initdb, "PostgreSQL is not installed. tests/run installs it."
    return Path(initdb).resolve().parent
