"""Makes the populated backup that later migrations are tested on, and records what it shows:

    python -m tests.support.populated

It writes tests/populated/REVISION.backup and REVISION.json for the newest revision. Those of a revision that has been
released are never made again.
"""

import io
import json
import re
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from fastapi.testclient import TestClient
from sqlalchemy import select

from judge.accounts import identities, links
from judge.accounts.tokens import start_session
from judge.accounts.users import add_user, find_user
from judge.contests.access import find_contest
from judge.contests.grading.similarity.comparison import Comparer
from judge.contests.leaderboard.snapshot import store_snapshots
from judge.contests.submissions.drafts import save_draft
from judge.games import CaseSet, get_game, make_cases
from judge.outcomes import Outcome, Verdict
from judge.queue import Queue
from judge.scheduling.completion import prepare_result, store_failure, store_rejection, store_result
from judge.scheduling.leases import retire_worker
from judge.scheduling.results import read_outcomes
from judge.scheduling.workers import record_heartbeat
from judge.settings import Settings
from judge.store.backups.dump import back_up
from judge.store.database import Database
from judge.store.migrate import migrate, revisions
from judge.store.models import (
    Entrant,
    Evaluation,
    Member,
    Role,
    SavedDraft,
    SentForm,
    SiteProcess,
    Token,
    TokenKind,
    utc_now,
)
from judge.store.models.accounts import SentInvitation
from judge.web import create_app
from judge.web.backend import Backend
from tests.support import demo
from tests.support.cup import Cup, bot
from tests.support.entries import zipped
from tests.support.playing import prepared
from tests.support.trusted import with_luck

FOLDER = Path(__file__).parents[1] / "populated"
FAR = datetime(2199, 1, 1, tzinfo=UTC)
"""So that no contest changes its state while the backup is kept."""
SLUGS = "decided", "open", "frozen", "judging", "upcoming"
SIZES = {"practice_games": 2, "provisional_games": 12, "final_games": 16, "settings": {"list_size": 20}}


class PlayedCup(Cup):
    """Its moves are true to the rules, so its archive passes `tenguess verify`. `faulty.py` gets every verdict."""

    def finish(self, job, extra=0, rejection=None):
        game, skill = get_game(job.game), job.lease.submission_id % 4
        cases = list(make_cases(game, job.rules, job.key, job.case_set, job.indexes))
        outcomes = [demo.play(game, job.rules, case, skill) for case in cases]
        if job.filename == "faulty.py" and job.case_set is not CaseSet.PRACTICE:
            for place, verdict in enumerate(list(Verdict)[1:]):
                outcomes[place] = Outcome(verdict, job.rules.penalty, (), "Zoë's détail", "a log\n\U0001f989")
        if job.luck_adjusted:
            outcomes = with_luck(game, job.rules, cases, outcomes)
        with self.database.write() as session:
            prepared(session, job)
            return store_result(session, job.lease, prepare_result(job, outcomes, 0.1, "3.11"))

    def open(self, slug, **fields):
        self.slug = slug
        self.do(
            "POST", "//contests", "olga", slug=slug, title=slug.title(), **SIZES | {"game": "guess-the-word"} | fields
        )
        self.play()


def fill(cup):
    cup.user("olga", Role.ORGANISER)

    cup.open("decided", open_sources=True, tie_break="bytes", statement="**Prizes** for all")
    pinned = cup.judged("ada")
    cup.do("PUT", "/entry/pin", "ada", submission=pinned)
    for who in ("ada", "bob", "gone", "cheat"):
        cup.judged(who)
    several = zipped({"main.py": bot(5), "lib/table.bin": bytes(range(256)), "empty.txt": ""})
    cup.do("POST", "/submissions", "dee", files={"file": ("project.zip", several)})
    cup.play()
    cup.do("POST", f"/entrants/{cup.entrant('cheat')}/disqualify", reason="Copied.")
    for ending in ("drop", "apply"):
        cup.do("POST", "/rejudge", reason="A slow host.")
        cup.play()
        cup.do("POST", f"/rejudge/{ending}")
    cup.set(freeze_at=utc_now())
    cup.close()
    cup.settle()
    cup.do("POST", "/unfreeze")
    assert cup.send("POST", "//account/delete", "gone", name="gone", password="").is_success

    cup.open("upcoming", game="wordle", words=["apple", "berry", "lemon", "mango"], settings={})
    cup.set(starts_at=FAR)

    cup.open("frozen", game="hangman", words=["apple", "berry", "lemon", "mango"], settings={})
    cup.judged("ada")
    cup.set(freeze_at=utc_now(), ends_at=FAR)
    cup.judged("bob")

    cup.open("rounds")
    earlier = cup.judged("ada")
    cup.judged("ada")
    cup.end_round()
    cup.do("PUT", "/entry/pin", "ada", submission=earlier)
    cup.settle()
    cup.do("POST", "/rounds")
    cup.play()
    cup.set(freeze_at=utc_now())  # So that it stays in its changeover.

    fill_course(cup)
    cup.open("deleted")
    cup.do("POST", "/delete", confirm="deleted")
    cup.open("archived", statement="[Notes](notes.txt)")
    cup.do("POST", "/attachments", files={"file": ("notes.txt", b"Notes")})
    cup.do("POST", "/archive")

    cup.open("judging", languages=["python"])
    cup.judged("ada")
    cup.judged("bob", source=get_game("guess-the-word").baselines[-1].read() + b"mine = 1\n")
    cup.judged("cy", source=get_game("guess-the-word").baselines[-2].read() + b"mine = 1\n")
    with cup.database.write() as session:  # So that one copy is of a baseline that is not entered.
        contest = find_contest(session, "judging")
        last = select(Entrant).filter_by(contest=contest, baseline=get_game(contest.game).baselines[-1].name)
        session.scalars(last).one().removed_at = utc_now()
    Comparer(cup.database).compare(contest.id)

    cup.open("open", access="invitation", team_size=2)
    cup.set(ends_at=FAR)
    cup.do(
        "POST",
        "/roster",
        "olga",
        files={"file": ("class.csv", "username,name,id,section,email\nzoe,Zoë Ångström,007,B,z@x.example\n".encode())},
    )
    for who in ("ada", "bob", "cy"):
        cup.do("POST", "/entrants", username=cup.user(who) and who)
    cup.do("POST", "/entry/team/join", "bob", code=cup.do("PUT", "/entry/team", "ada", name="Owls")["team_code"])
    cup.do("PUT", f"/entrants/{cup.entrant('cy')}/deadline", ends_at=(FAR + timedelta(days=1)).isoformat())
    cup.do("PUT", "//account/display-name", "twin", display_name="Owls")
    cup.do("POST", "/entrants", username="twin")
    cup.send("DELETE", f"/entrants/{cup.entrant('twin')}")
    cup.do("POST", "/announcements", text="Welcome")
    cup.do("PUT", f"/questions/{cup.do('POST', '/questions', 'cy', text='Why?')['id']}/answer", text="So.", public=True)
    cup.do("POST", "/questions", "ada", text="When?")
    cup.do("PUT", "//site", signup_open=False)
    cup.judged("zoe")
    cup.do("POST", "/submissions", "cy", files={"file": ("faulty.py", bot(5))}, headers={"Idempotency-Key": "once"})
    own_case = {"words": (None, "abcdef fedcba"), "secret": (None, "abcdef")}
    cup.do("POST", "/trials", "ada", files={"file": ("bot.py", bot(5)), **own_case})
    cup.play()
    cup.judged("ada")
    leave_unfinished(cup)


def fill_course(cup):
    """Final, then extended after its key was public, so that late work is marked on the late key."""
    reference = {"name": "Pass", "filename": "pass.py", "source": bot(5).decode(), "mark": 60}
    cup.open("course", baselines=["random"], references=[reference], starters={"python": "# Begin."}, board="members")
    cup.do("POST", "/roster", "olga", files={"file": ("class.csv", b"username,name,section\nlee,Lee Late,A\n")})
    cup.do("PUT", "/staff/ada")
    cup.judged("bob")
    cup.close()
    cup.set(late_until=utc_now(), late_penalty_per_day=0.1)
    cup.settle()
    cup.do("PUT", "/members/bob/mark", "ada", mark=55.5, reason="An oral exam.")
    cup.do("PUT", "/sections/deadline", "ada", section="A", ends_at=FAR.isoformat())
    cup.do("PUT", f"/entrants/{cup.entrant('bob')}/deadline", ends_at=FAR.isoformat())
    cup.do("PUT", "/entry/pin", "bob", submission=cup.judged("bob"))
    cup.do("PUT", f"/entrants/{cup.entrant('bob')}/deadline", ends_at=utc_now().isoformat())
    cup.settle()


def leave_unfinished(cup):
    """Submissions that were not judged, work in each stage of the queue, and workers in each state."""
    cup.do("POST", f"//submissions/{cup.submit('bob')}/cancel", "bob")
    cup.submit("bob")
    cup.fail(cup.lease())
    for _ in range(4):
        cup.submit("cy")
    rejected, paused, _ = cup.lease(), cup.lease(), cup.lease("busy")
    cup.do("POST", "/rejudge", reason="Still going on.")
    cup.slug = "judging"
    cup.close()
    cup.advance()
    with cup.database.write() as session:
        store_rejection(session, rejected.lease, "It does not compile.")
        store_failure(session, paused.lease, "Ours.", max_attempts=3, pause_seconds=60)
        for name in ("busy", "draining", "stopped"):
            record_heartbeat(session, name, {"python": "3.11"}, 2, 20, draining=name == "draining")
        retire_worker(session, "stopped")
        ada = find_user(session, "ada")
        add_user(session, "pat", password=demo.PASSWORD)
        start_session(session, ada)
        session.add(Token(kind=TokenKind.SETUP, digest=bytes(32)))
        ada.email = "ada@x.example"
        for kind in links.LIFE:
            links.new_link(session, "", kind, ada, ada.email)
        identities.link(session, ada, identities.Profile("X", "https://x.example", "1", "", ada.email, "1815"))
        zoe = session.scalar(select(Member.id).where(Member.email != ""))
        session.add(SentInvitation(member_id=zoe, address="z@x.example", sent_at=utc_now()))
        session.add(SiteProcess(name="gone", handled_until=utc_now(), missing_since=utc_now()))
        session.add(SentForm(digest=bytes(32), response=b"encrypted", expires_at=FAR))
        draft = SavedDraft(key="tab", language="python", filename="", source=bot(5), edited_at=utc_now())
        save_draft(session, ada, find_contest(session, "open"), draft, None)


@contextmanager
def visiting(app, settings, database):
    app.state.backend = Backend(settings, database, Queue(settings))
    with TestClient(app) as web:
        yield PlayedCup(web, database)


def shown(cup, case_scores=True):
    """The standings, the outcomes and the archive. Older backups have no record of rounds, or of `case_scores`."""
    contests = {}
    for cup.slug in SLUGS:
        contests[cup.slug] = {"state": cup.state(), "rows": cup.get("/leaderboard")["rows"]}
    cup.slug = "decided"
    with ZipFile(io.BytesIO(cup.send("GET", "/archive.zip").content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    if not case_scores:
        members = {name: re.sub(rb',"score":[0-9.]+', b"", data) for name, data in members.items()}
    with cup.database.read() as session:
        outcomes = {
            str(evaluation.id): _digest(repr([_plain(each) for each in read_outcomes(session, evaluation)]).encode())
            for evaluation in session.scalars(select(Evaluation).order_by(Evaluation.id))
        }
    documents = {name: json.loads(data) if name.endswith(".json") else _digest(data) for name, data in members.items()}
    cup.slug = "rounds"
    boards = [cup.send("GET", f"/leaderboard?round={number}").json() for number in (1, 2)]
    return {"contests": contests, "outcomes": outcomes, "archive": documents, "rounds": boards}


def _plain(outcome):
    return str(outcome.verdict), outcome.cost, [tuple(move) for move in outcome.moves], outcome.detail, outcome.log


def _digest(data):
    return sha256(data).hexdigest()[:16]


def main():
    with TemporaryDirectory() as folder:
        settings = Settings(data=folder, database_url=None, broker_url=None)
        with closing(Database(settings)) as database:
            migrate(database)
            with visiting(create_app(settings), settings, database) as cup:
                fill(cup)
                store_snapshots(database)
                recorded, backup = shown(cup), io.BytesIO()
                back_up(database, backup)
    (FOLDER / f"{revisions()[-1]}.backup").write_bytes(backup.getvalue())
    (FOLDER / f"{revisions()[-1]}.json").write_text(json.dumps(recorded, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
