"""Short versions of the chaos run, the rush and the busy host."""

import socket
import subprocess
import sys
import time
from datetime import timedelta

import pytest
from sqlalchemy import update

from judge.outcomes import Verdict
from judge.store.models import Contest, Submission, utc_now
from tests.chaos.audit import FLAWS, audit, result_of
from tests.chaos.busy import close_to_the_limits, other_work
from tests.chaos.traffic import Upload
from tests.support import ROOT
from tests.support.bots import dealt, play, terms
from tests.support.playing import play_all, solved
from tests.support.rows import FIRST_FIT, add_contest, add_entrant, add_submission
from tests.support.servers import NO_CONTESTS, Site, bearer
from tests.support.waiting import PATIENCE
from tests.support.wire import stopped

embedded = pytest.mark.parametrize("backend", ["sqlite"])


def run(module, *arguments):
    command = ["setpriv", "--pdeathsig=INT", sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("rig", "faults"),
    [
        ("hosts", "kill-child kill-worker freeze flush-redis redis-down restart-postgres double-messages cut-off"),
        ("up", "kill-site kill-all full-disk"),
    ],
)
def test_no_fault_loses_doubles_holds_up_or_changes_a_result(rig, faults):
    faults = faults.split()
    table = run("tests.chaos", "--rigs", rig, "--faults", *faults, "--lease=3", "--submissions=2", "--resume", PATIENCE)
    assert table.count(f"| {rig} |") == len(faults)


def test_a_rush_is_accepted_and_judged_and_the_final_follows():
    assert "Accepted: 6\n" in run("tests.chaos.rush", "--rigs=up", "--entrants=6", "--spectators=12", "--short")


def test_a_busy_host_changes_no_verdict():
    under = terms(case_seconds=0.2, average_seconds=0.01, load_seconds=1)
    bots = close_to_the_limits(under)
    with other_work(2):
        for name in "a case's time", "the wall clock, asleep":
            assert play(bots[name][0], dealt(1), under=under)[0].verdict is Verdict.SOLVED, name


@embedded
def test_the_audit_sees_each_flaw(database):
    ada = add_entrant(database, add_contest(database), "ada")

    def uploaded(cost=None, source=None):
        source = source or FIRST_FIT + b"#" + str(utc_now()).encode()
        upload = Upload("first", source, "", add_submission(database, ada, source))
        if cost:
            play_all(database, [solved(cost)])
        return upload

    sound, different, doubled = uploaded(5), uploaded(6), uploaded(5)
    uploaded(5, doubled.source)
    stuck, lost = uploaded(), Upload("first", b"", "", 99)
    with database.read() as session:
        undisturbed = {"first": result_of(session, session.get_one(Submission, sound.id))}
    for flaw, upload in zip((*FLAWS, None), (lost, doubled, stuck, different, sound), strict=True):
        assert list(+audit(database, [upload], undisturbed)) == [flaw] * bool(flaw)


@embedded
def test_an_upload_is_on_time_if_it_reached_the_host_in_time(settings, database, tmp_path):
    add_contest(database)
    with Site(settings.model_copy(update={"grace_seconds": 3600, **NO_CONTESTS}), tmp_path, "serve") as site:
        form = {"files": {"file": ("bot.py", FIRST_FIT)}, "headers": bearer(site.add_user("ada"))}
        request = site.http.build_request("POST", "/api/v1/contests/test/submissions", **form)
        head = "".join(f"{name}: {value}\r\n" for name, value in request.headers.items())
        time.sleep(1)  # A process that is stopped in its first write would keep SQLite's lock.
        with socket.create_connection((request.url.host, request.url.port), PATIENCE) as connection:
            with stopped(*site.children("site")):
                connection.sendall(f"POST {request.url.path} HTTP/1.1\r\n{head}\r\n".encode() + request.read())
                with database.write() as session:
                    session.execute(update(Contest).values(ends_at=utc_now() + timedelta(seconds=0.5)))
                time.sleep(1)
            assert connection.recv(12) == b"HTTP/1.1 202"
        assert site.http.send(request).status_code == 409
