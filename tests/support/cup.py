"""A contest that is run through the API in the test's process, by bots that say what their cases cost."""

import re
from datetime import timedelta

from sqlalchemy import select

from judge.accounts.tokens import issue_token
from judge.accounts.users import add_user, find_user
from judge.contests.access import find_contest
from judge.contests.judging.advance import advance_contests
from judge.games import CaseSet
from judge.scheduling.completion import prepare_result, store_failure, store_result
from judge.scheduling.leases import lease_next
from judge.store.models import Entrant, Role, Submission, utc_now
from tests.support.playing import prepared, solved
from tests.support.rows import FIRST_FIT
from tests.support.servers import bearer


def bot(*costs, final=None, source=FIRST_FIT):
    """Case i costs the i-th of `costs`, which repeat."""
    return source + f"# costs {' '.join(map(str, costs))}; final {final or 0}\n".encode()


def soon(**span):
    return (utc_now() + timedelta(**span)).isoformat()


def refused(response):
    error = response.json()["error"]
    return response.status_code, error["code"], error.get("field")


class Cup:
    """Paths are below the contest's, unless they start with `//`: those are below the API's. `root` is an admin."""

    def __init__(self, web, database, slug="test"):
        self.web, self.database, self.slug = web, database, slug
        self._headers = {None: {}}

    def user(self, name, role=Role.ENTRANT):
        if name not in self._headers:
            with self.database.write() as session:
                role = Role.ADMIN if name == "root" else role
                user = find_user(session, name) or add_user(session, name, role=role)
                self._headers[name] = bearer(issue_token(session, user, "test"))
        return self._headers[name]

    def send(self, method, path="", who="root", *, headers=None, files=None, **body):
        path = f"/api/v1{path[1:]}" if path.startswith("//") else f"/api/v1/contests/{self.slug}{path}"
        return self.web.request(method, path, headers=self.user(who) | (headers or {}), json=body or None, files=files)

    def do(self, method, path="", who="root", **body):
        response = self.send(method, path, who, **body)
        assert response.is_success, response.text
        return response.json()

    def get(self, path="", who="root"):
        return self.do("GET", path, who)

    def edit(self, **fields):
        return self.send("PUT", **self.get("/spec") | fields)

    def set(self, **columns):
        with self.database.write() as session:
            contest = find_contest(session, self.slug)
            for name, value in columns.items():
                setattr(contest, name, value)

    def upload(self, who, source=FIRST_FIT, key=None):
        headers = {"Idempotency-Key": key} if key else None
        return self.send("POST", "/submissions", who, files={"file": ("bot.py", source)}, headers=headers)

    def submit(self, who, *costs, **options):
        response = self.upload(who, bot(*costs or [5], **options))
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def judged(self, who, *costs, **options):
        submission = self.submit(who, *costs, **options)
        self.play()
        return submission

    def submission(self, number, who="root"):
        return self.get(f"//submissions/{number}", who)

    def entrant(self, who):
        return self.get("/entry", who)["entrant"]

    def lease(self, worker="test"):
        with self.database.write() as session:
            return lease_next(session, worker, ["python"], 60)

    def finish(self, job, extra=0, rejection=None):
        with self.database.write() as session:
            said = re.search(r"# costs (.*); final (\d+)", prepared(session, job).text)
        costs = [int(cost) for cost in said[1].split()] if said else [6]
        if said and int(said[2]) and job.case_set is CaseSet.FINAL:
            costs = [int(said[2])]
        outcomes = [solved(costs[index % len(costs)] + extra) for index in job.indexes]
        played = prepare_result(job, outcomes, 0.25, "test", rejection=rejection)
        with self.database.write() as session:
            return store_result(session, job.lease, played)

    def fail(self, job):
        with self.database.write() as session:
            assert store_failure(session, job.lease, "ours", max_attempts=1, pause_seconds=0)

    def play(self, extra=0):
        """Every waiting batch. Each case costs `extra` more than its bot says."""
        jobs = []
        while job := self.lease():
            assert self.finish(job, extra)
            jobs.append(job)
        return jobs

    def advance(self):
        advance_contests(self.database, 0)

    def settle(self, extra=0):
        """Be the sweeper and the workers, until nothing is left to do."""
        self.advance()
        while self.play(extra):
            self.advance()

    def end_round(self, extra=0):
        """The number of the one that follows."""
        self.do("POST", "/rounds")
        self.settle(extra)
        return self.get()["round"]

    def close(self):
        self.set(ends_at=utc_now())

    def wait(self, **span):
        """As if that much time had passed for the submissions and the extensions."""
        with self.database.write() as session:
            for submission in session.scalars(select(Submission)):
                submission.created_at -= timedelta(**span)
            for entrant in session.scalars(select(Entrant).where(Entrant.ends_at.is_not(None))):
                entrant.ends_at -= timedelta(**span)

    def board(self, query=""):
        return [(row["rank"], row["name"], row["cost"]) for row in self.get(f"/leaderboard{query}")["rows"]]

    def state(self):
        return self.get()["state"]

    def acts(self):
        return [act["act"] for act in reversed(self.get("/log")["acts"])]

    def news(self):
        return [each["text"] for each in self.get("/announcements")["announcements"]]
