"""From an upload to its rank, through the site, Celery and the database."""

import os
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
from sqlalchemy import text

from judge.cli.local.plan import DEFAULT_SEED
from judge.games import Sizes, key_from_text
from judge.games.cases import with_provisional
from judge.store.models.contests import Quotas
from tests.benchmarks import peers
from tests.benchmarks.crowds import add_crowd
from tests.benchmarks.engine import CASES, FIRST_FIT, time_run
from tests.benchmarks.figures import Figure, Rounds, on_cores, seconds
from tests.chaos.rigs import running
from tests.support.rows import add_contest
from tests.support.servers import bearer

MIB = 2**20
_LOOK_SECONDS = 0.05
_SERVERS = {"up": ("SQLite", 2), "hosts": ("PostgreSQL and Redis", 1)}
"""Each has two slots in all."""


class Entrant:
    def __init__(self, rig):
        self._rig, self._token = rig, rig.site.add_user("entrant")

    def contest(self, cases, entrants=0):
        """It has the cases of `tenguess run`."""
        slug, sizes = f"of-{cases}", with_provisional(Sizes(), cases)
        terms = {"key": key_from_text(DEFAULT_SEED), "sizes": sizes, "quotas": Quotas(gap_seconds=0)}
        add_crowd(self._rig.database, add_contest(self._rig.database, slug, **terms), entrants)
        return slug

    def get_ranked(self, slug, expected, bot=FIRST_FIT):
        """Each source is new, so no compile is cached."""
        site, comment = self._rig.site, "#" if bot.suffix == ".py" else "//"
        source = f"{bot.read_text()}{comment} {os.urandom(8).hex()}\n"
        began = time.monotonic()
        path = f"/api/v1/submissions/{site.submit(self._token, source, contest=slug, filename=bot.name)}"
        while (found := site.http.get(path, headers=bearer(self._token)).json())["status"] in ("queued", "running"):
            time.sleep(max(_LOOK_SECONDS, (time.monotonic() - began) / 25))
        assert found["rank"], found
        assert found["summary"]["cost"] == sum(expected) / len(expected)


@contextmanager
def server(name, **options):
    options |= {"workers": _SERVERS[name][1], "rate_factor": 100}
    with on_cores(2), tempfile.TemporaryDirectory() as folder, running(name, Path(folder), **options) as rig:
        if name == "up":
            rig.site.wait_for_output("The worker is ready")
        yield rig


def _stored_bytes(rig):
    size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    with rig.database.read() as session:
        return session.scalar(text("SELECT pg_database_size(current_database())" if rig.postgres else size))


def uploads(repeats):
    expected = peers.in_one_process(FIRST_FIT, CASES)
    for name, (label, _) in _SERVERS.items():
        with server(name) as rig:
            entrant = Entrant(rig)
            upload = partial(seconds, entrant.get_ranked, entrant.contest(CASES), expected)
            upload()  # The first pays for connections, and for the database's first pages.
            before = _stored_bytes(rig)
            took = Rounds(repeats, {"upload": upload, "run": partial(time_run, FIRST_FIT, CASES, expected, cores=2)})
            stored = (_stored_bytes(rig) - before) / (repeats * CASES)
        yield Figure(f"Upload to rank, 10,000 cases, {label}", took["upload"], "s")
        yield Figure("- against `run`", took.ratio("upload", "run"), "times as long", at_most=1.5)
        yield Figure("- growth of the database", stored, "bytes a case", at_most=50)


def latency(repeats):
    expected = peers.in_one_process(FIRST_FIT, 1_000)
    bots = {"Python": (".py", 2), "Java": (".java", 5), "C++": (".cpp", 5)}
    with server("up", languages="python,java,cpp") as rig:
        entrant = Entrant(rig)
        upload = partial(seconds, entrant.get_ranked, entrant.contest(1_000, entrants=100), expected)
        took = Rounds(repeats, {name: partial(upload, FIRST_FIT.with_suffix(end)) for name, (end, _) in bots.items()})
    for name, (_, most) in bots.items():
        yield Figure(f"Upload to rank, 1,000 cases, 100 entrants, {name}", took[name], "s", at_most=most)


def _peak_mib(worker):
    """The most that any one of its own processes has ever held, shared pages included."""
    peaks = []
    for process in (worker, *worker.children()):
        with suppress(psutil.Error):
            peaks.append(int(Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]))
    return max(peaks) / 1024


def more_cases(repeats):
    expected = peers.in_one_process(FIRST_FIT, 10 * CASES)
    with server("up") as rig:
        entrant = Entrant(rig)
        small = partial(seconds, entrant.get_ranked, entrant.contest(CASES), expected[:CASES])
        before, memory = small(), _peak_mib(rig.worker())
        large = seconds(entrant.get_ranked, entrant.contest(10 * CASES), expected)
        yield Figure("100,000 cases against 10,000, once", 2 * large / (before + small()), "times as long", at_most=11)
        yield Figure("A worker's largest process after 10,000 cases", memory, "MiB", at_most=150)
        yield Figure("- after 120,000", _peak_mib(rig.worker()), "MiB", at_most=150)
