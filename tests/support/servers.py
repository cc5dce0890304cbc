"""The real `tenguess` command, run as a user would."""

import os
import re
import signal
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil

from judge.store.database import Database
from tests.support.commands import run
from tests.support.rows import open_contest
from tests.support.waiting import PATIENCE, wait_for

TENGUESS = Path(sys.executable).with_name("tenguess")
LEAN = {"languages": "python", "games": "guess-the-word", "processes": 2}
"""Settings that spare a test's site the compilers and the other games' baselines. It has two processes on any host."""
NO_CONTESTS = {"games": ","}
"""Spares a site that makes its own contests the baselines of the default ones."""


def tenguess(*arguments, settings=None, env=None, under=(), **options):
    """Run a command to its end, as the argument of the command `under` if there is one."""
    environment = os.environ | (settings.environment() if settings else {}) | (env or {})
    command = [*under, TENGUESS, *map(str, arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE, **options)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Running:
    """A command that runs until it is stopped, with its output in a file in `folder`, its working folder."""

    def __init__(self, settings, folder, *arguments, under=()):
        self.settings = settings
        self._log = folder / f"{arguments[0]}-{os.urandom(4).hex()}.log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*under, "setpriv", "--pdeathsig=INT", TENGUESS, *map(str, arguments)],
                env=os.environ | settings.environment(),
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def output(self):
        return self._log.read_text()

    def wait_for(self, condition):
        def check():
            assert self.process.poll() is None, self.output()
            return condition()

        return wait_for(check, self.output, progress=lambda: self.output().count("A batch was played."))

    def wait_for_output(self, pattern):
        return self.wait_for(lambda: re.search(pattern, self.output()))

    def family(self):
        """The process and all its descendants."""
        if self.process.poll() is not None:
            return []
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def children(self, name):
        """The supervised processes of the "site", "worker" or "sweeper"."""
        found = []
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.Error):
                if child.name() == f"tg-{name}":
                    found.append(child)
        return found

    def child(self, name):
        return next(iter(self.children(name)), None)

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        family = self.family()
        try:
            self.process.send_signal(signal.SIGCONT)
            self.stop()
        finally:
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            if "PYTEST_CURRENT_TEST" in os.environ:
                print(self.output())  # pytest shows it if the test failed.


class Site(Running):
    """`tenguess up`, or `serve`, on a free port. In its `with` block it has `url`, `setup_link` and `http`."""

    def __init__(self, settings, folder, command="up", port=0, under=()):
        super().__init__(settings, folder, command, "--port", port, under=under)

    def __enter__(self):
        try:
            self.wait_for_output("Ctrl-C")
        except BaseException:
            super().__exit__()
            raise
        self.url = re.search(r"running at (\S+)", self.output())[1]
        link = re.search(r"\S+/setup/\S+", self.output())
        self.setup_link = link and link[0]
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False)
        return self

    def __exit__(self, *_):
        self.http.close()
        super().__exit__()

    def add_user(self, name, *, admin=False):
        """The new user's API token."""
        added = run("user", "add", name, *["--admin"] * admin, env=self.settings.environment())
        assert added.exit_code == 0, added.output
        return added.stdout.splitlines()[-1]

    def add_contest(self, token, slug="small", *, baselines=False, **fields):
        """By default it has Guess the Word, 10 cases and short lists. The API is used if baselines are wanted."""
        contest = {"slug": slug, "title": slug, "game": "guess-the-word", "settings": {"list_size": 10}}
        contest |= {"practice_games": 2, "provisional_games": 10} | fields
        if not baselines:
            with closing(Database(self.settings)) as database:
                return open_contest(database, **contest)
        response = self.http.post("/api/v1/contests", json=contest, headers=bearer(token))
        assert response.status_code == 201, response.text
        return slug

    def submit(self, token, source, *, contest="guess-the-word", filename="bot.py"):
        """The new submission's id."""
        path = f"/api/v1/contests/{contest}/submissions"
        response = self.http.post(path, files={"file": (filename, source)}, headers=bearer(token))
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def result(self, token, submission_id):
        """The submission, once it is settled."""

        def settled():
            body = self.http.get(f"/api/v1/submissions/{submission_id}", headers=bearer(token)).json()
            return body["status"] not in ("queued", "running") and body

        return self.wait_for(settled)


def bearer(token):
    return {"Authorization": f"Bearer {token}"}
