"""The two ways to run a server, with handles on each of their parts."""

import signal
from contextlib import ExitStack, closing, contextmanager, suppress

import psutil

from judge.settings import Settings
from judge.store.database import Database
from tests.chaos.machine import NEAR, UNPRIVILEGED, FarHost, is_in_namespaces, small_disk
from tests.support.servers import NO_CONTESTS, Running, Site
from tests.support.services import Postgres, Redis
from tests.support.waiting import wait_for


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


class Rig:
    """`worker()` is the one that faults strike."""

    site: Site
    command: str
    far = postgres = redis = None

    def __init__(self, stack, folder, settings):
        self._stack, self.folder = stack, folder
        self.settings = settings
        self.commands = []
        self.seen = set()
        self.port = 0
        self.start_site()
        self.url, self.port = self.site.url, self.site.http.base_url.port
        self.database = stack.enter_context(closing(Database(settings)))

    def start_site(self):
        self.site = self._keep(Site(self.settings, self.folder, self.command, self.port, UNPRIVILEGED))

    def _keep(self, command):
        self.commands.append(command)
        return self._stack.enter_context(command)

    def processes(self):
        """All that run now. They are remembered, so that what they leave behind can be told from others' things."""
        family = [process for command in self.commands for process in command.family()]
        self.seen.update(family)
        return family

    def kill(self, processes):
        self.processes()
        signal_all(processes, signal.SIGKILL)


class Embedded(Rig):
    """`tenguess up`, on SQLite and message files."""

    name, command = "up", "up"

    def worker(self):
        return wait_for(lambda: self.site.child("worker"))

    def revive_worker(self):
        """The supervisor does."""


class Hosts(Rig):
    """`tenguess serve` and two `tenguess worker`, on PostgreSQL and Redis, each with a data folder of its own."""

    name, command = "hosts", "serve"

    def __init__(self, stack, folder, settings, postgres, redis, far):
        super().__init__(stack, folder, settings)
        self.postgres, self.redis, self.far = postgres, redis, far
        near = self._start_worker("near", {}, ())
        self.revive_worker()
        for worker in near, self._struck:
            worker.wait_for_output("The worker is ready")

    def _start_worker(self, name, changes, under):
        settings = self.settings.model_copy(update={"data": self.settings.data.with_name(name), **changes})
        return self._keep(Running(settings, self.folder, "worker", under=[*under, *UNPRIVILEGED]))

    def revive_worker(self):
        urls = {"database_url": f"postgresql://tenguess@{NEAR}/chaos", "broker_url": f"redis://{NEAR}"}
        self._struck = self._start_worker("far", *((urls, self.far.under) if self.far else ({}, ())))

    def worker(self):
        return psutil.Process(self._struck.process.pid)


@contextmanager
def running(name, folder, *, disk_mib=None, **options):
    """With `disk_mib`, the database and the data folders are on `rig.disk`, which has that size."""
    options = {"languages": "python", **NO_CONTESTS, **options}
    with ExitStack() as stack:

        def disk_at(path):
            return stack.enter_context(small_disk(path, disk_mib)) if disk_mib else path

        if name == Embedded.name:
            disk = disk_at(folder / "disk")
            rig = Embedded(stack, folder, Settings(data=disk / "data", database_url=None, broker_url=None, **options))
        else:
            far = stack.enter_context(FarHost()) if is_in_namespaces() else None
            postgres, redis = Postgres(), Redis()
            postgres.address = redis.address = NEAR if far else ""
            stack.callback(postgres.__exit__)
            disk = disk_at(postgres.folder)
            stack.callback(postgres.stop)
            postgres.start()
            urls = {"database_url": postgres.new_database("chaos"), "broker_url": stack.enter_context(redis).url}
            rig = Hosts(stack, folder, Settings(data=disk / "site", **urls, **options), postgres, redis, far)
        rig.disk = disk
        yield rig
