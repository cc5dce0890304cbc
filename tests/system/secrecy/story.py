"""One contest, told through the API and played in the real sandbox, under a clock that the test moves."""

import sqlite3
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import cycle

from sqlalchemy import select, update

from judge.accounts.tokens import issue_token, start_session
from judge.accounts.users import add_user, find_user
from judge.contests.access import find_contest
from judge.contests.judging.advance import advance_contests
from judge.scheduling.completion import store_result
from judge.scheduling.leases import lease_next
from judge.store.models import Contest, Entrant, Role, Submission
from judge.web.auth.sessions import GUEST_COOKIE, SESSION_COOKIE, Visitor
from tests.support import bots
from tests.support.entries import zipped
from tests.support.playing import prepared
from tests.system.secrecy.browser import request
from workers.execute import play

SLUG, IDLE = "cup", "idle"
CONTEST = f"/api/v1/contests/{SLUG}"
CREATED, START, FREEZE, END = (datetime(2100, 1, 1, hour, tzinfo=UTC) for hour in range(4))
LATER = "2100-02-01T00:00:00Z"
SPEC = {
    "slug": SLUG,
    "title": "Canary Cup",
    "game": "guess-the-word",
    "statement": "The canary statement.",
    "starts_at": START.isoformat(),
    "freeze_at": FREEZE.isoformat(),
    "ends_at": END.isoformat(),
    "baselines": ["random"],
    "starters": {"python": "# The canary starter."},
    "team_size": 2,
    "open_sources": True,
    "practice_games": 2,
    "provisional_games": 2,
    "final_games": 2,
    "settings": {"list_size": 4, "word_length": 10},  # So long that no word turns up by chance.
}
ATTACHMENT = "attached-canary.txt", "The canary attachment."
PUPILS = "owner", "teammate", "rival"
ROSTER = f"username,name,id,display name,team,section,email\n{IDLE},Idle,0,Idle,\n" + "".join(
    f"login.{role},Roster {role},number-{role},{'Nickname' * (role == 'owner')},{'Larks' * (role != 'rival')},"
    f"Section of {role},{role}@school.example\n"
    for role in PUPILS
)
PLAIN = bots.STARTER
ZIPPED = "early", "late"


def tattler(name, raises_from=2):
    """Prints all that it is told, and raises it from its second case on. Its marks are not whole in its source."""
    body = f"""
        # source of {name}
        cases.append(words)
        told = [words, master.allowed(), master.limit(), master.clue(), dict(os.environ), sys.argv]
        print("printed by", "{name}", words[0], told)
        if len(cases) >= {raises_from}:
            raise RuntimeError("raised by", "{name}", words[0], told)
        for word in words:
            print(word, reply := master.guess(word))
            if reply == len(word):
                return
    """
    return bots.solution(body, "import os, sys\ncases = []")


class Story:
    """A site with a contest that has not begun, and an account for each role."""

    def __init__(self, apps, loop, clock):
        """The apps stand for the site's processes, and take the requests in turn."""
        self.app, self._apps, self.loop, self.clock = apps[0], cycle(apps), loop, clock
        self.database = self.app.state.backend.database
        self.file = sqlite3.connect(self.database.engine.url.database, isolation_level=None)
        self.file.execute("PRAGMA synchronous=OFF")
        self.tokens, self.cookies, self.submissions = {}, {}, {}
        self.trial = 0
        self.sign_in("admin", Role.ADMIN)
        self.sign_in("organiser", Role.ORGANISER)
        self.sign_in("stranger", Role.ORGANISER)
        self.sign_in("outsider", Role.ENTRANT)
        self.sign_in("assistant", Role.ENTRANT)
        reference = {"name": "Own", "filename": "file-of-reference.py", "source": tattler("reference"), "mark": 50}
        self.do("organiser", "POST", "/api/v1/contests", json=SPEC | {"references": [reference]})
        self.do("organiser", "PUT", f"{CONTEST}/staff/login.assistant")
        self.do("organiser", "POST", f"{CONTEST}/attachments", file=ATTACHMENT)
        self.do("organiser", "POST", f"{CONTEST}/roster", file=("class.csv", ROSTER))
        with self.database.write() as session:  # With the password from its slip, it could not be given a role.
            find_user(session, IDLE).password_hash = None
        for role in PUPILS:
            self.sign_in(role)
        self.do(
            "assistant", "PUT", f"{CONTEST}/members/login.rival/mark", json={"mark": 1, "reason": "A private reason."}
        )
        entry = self.do("owner", "GET", f"{CONTEST}/entry")
        self.entrant, self.team_code = entry["entrant"], entry["team_code"]
        self.question = self.do("owner", "POST", f"{CONTEST}/questions", json={"text": "A private question?"})["id"]
        self.do("organiser", "PUT", f"{CONTEST}/questions/{self.question}/answer", json={"text": "A private answer."})
        with self.database.read() as session:
            shipped = select(Submission.id).join(Entrant).where(Entrant.baseline.is_not(None))
            self.submissions["baseline"] = session.scalar(shipped.order_by(Submission.id))
            self.submissions["reference"] = session.scalar(shipped.where(Entrant.is_reference))

    def sign_in(self, role, new=None):
        name = f"login.{role}"
        with self.database.write() as session:
            user = add_user(session, name, role=new) if new else find_user(session, name)
            self.tokens[role] = issue_token(session, user, "test")
            self.cookies[role] = start_session(session, user)

    def ask(self, role, method, url, json=None, form=None, file=None):
        """With a token for the API, and for a page with a cookie and the form's CSRF token."""
        if url.startswith("/api/"):
            headers = {"authorization": f"Bearer {self.tokens[role]}"} if role in self.tokens else {}
        else:
            name, secret = (SESSION_COOKIE, self.cookies[role]) if role in self.cookies else (GUEST_COOKIE, "guest")
            headers = {"cookie": f"{name}={secret}"}
            form = None if method == "GET" else {"csrf": Visitor(None, secret).csrf_token, **(form or {})}
        app = next(self._apps)
        return self.loop.run_until_complete(request(app, method, url, headers, json=json, form=form, file=file))

    def do(self, role, method, url, **content):
        return self.ask(role, method, url, **content).json()

    def values(self, segment):
        """What a parameter of a path stands for, by the segment before it."""
        return {
            "contests": [SLUG],
            "submissions": list(self.submissions.values()),
            "compare": [self.submissions.get("rival") or self.submissions["baseline"]],
            "try": [self.trial],
            "trials": [self.trial],
            "entrants": [self.entrant],
            "questions": [self.question],
            "members": [IDLE],
            "staff": [IDLE],
            "users": [IDLE],
            "rounds": [1],
            "attachments": [ATTACHMENT[0]],
            "lists": ["words"],
            "play": ["hangman"],
            "cases": ["practice", "provisional", "final"],
            "case_set": [0],
            "tokens": [1],  # The admin's.
            "join": ["wrong"],
            "setup": ["spent"],
            "link": ["spent"],
            "email": ["spent"],
            "with": ["campus"],
            "identities": [1],
            "static": ["site.css"],
        }[segment]

    def upload(self, role, name, source=None):
        file = f"file-of-{name}.py", source or tattler(name)
        if name in ZIPPED:
            file = (
                f"file-of-{name}.zip",
                zipped({"main.py": file[1], f"path-of-{name}": "", "data.txt": f"data of {name}"}),
            )
        self.submissions[name] = self.do(role, "POST", f"{CONTEST}/submissions", file=file)["id"]

    def play(self):
        """All that is waiting, as a worker would."""
        while True:
            with self.database.write() as session:
                job = lease_next(session, "test", ["python"], 600)
                if job is None:
                    return
                source = prepared(session, job)
            played = play(job, source, bots.sandbox(), bots.compiled, lambda _: None)
            with self.database.write() as session:
                assert store_result(session, job.lease, played)

    def sweep(self):
        advance_contests(self.database, 0)

    def move_to(self, time):
        self.clock.time = time + timedelta(minutes=1)

    def contest(self):
        with self.database.read() as session:
            return find_contest(session, SLUG)

    def edit(self, **columns):
        """For what the organiser would have had to choose beforehand."""
        with self.database.write() as session:
            session.execute(update(Contest).where(Contest.slug == SLUG).values(**columns))

    def save(self):
        copy = sqlite3.connect(":memory:")
        self.file.backup(copy)
        return copy

    def load(self, copy):
        copy.backup(self.file)

    def writes(self):
        """A number that changes when the site commits a change."""
        return self.file.execute("PRAGMA data_version").fetchone()

    @contextmanager
    def aside(self):
        """What happens in here is undone."""
        before = self.save()
        yield
        self.load(before)
