"""An upload is prepared once, and every batch plays what was stored."""

import os
from dataclasses import replace
from itertools import count

import pytest
from sqlalchemy import select

from judge.errors import BotRejected, JudgeFailure
from judge.games import CaseSet
from judge.games.rules import MIB
from judge.scheduling.completion import store_program
from judge.scheduling.enqueue import start_evaluation
from judge.scheduling.sweep import delete_expired
from judge.store.models import File, Program, Submission
from submissions.intake import Source
from tests.support.cup import bot
from tests.support.rows import FIRST_FIT
from workers.prepare import prepare, run_limited


def made(cost, *notes):
    """What another version of the repairs might make of an upload."""
    return Source("python", "function", {"bot.py": bot(cost), "glue.json": b"{}"}, notes)


def store(cup, job, source):
    with cup.database.write() as session:
        return store_program(session, job.lease, source, bytes(32))


def play_as(cup, source):
    job = cup.lease()
    assert job.program is None
    store(cup, job, source)
    assert cup.finish(replace(job, program=source))
    return cup.play()


def final_of(cup, number):
    with cup.database.write() as session:
        start_evaluation(session, session.get_one(Submission, number), CaseSet.FINAL)
    (job,) = cup.play()
    return job.program


def files(cup):
    with cup.database.read() as session:
        return sorted(session.scalars(select(File.content)))


def test_every_batch_plays_the_stored_files_and_not_the_upload(cup):
    number = cup.submit("ada", 5)
    later = play_as(cup, made(3, "Repaired."))
    assert [(job.program, job.source) for job in later] == [(made(3, "Repaired."), b"")]
    assert final_of(cup, number) == made(3, "Repaired.")
    assert cup.submission(number)["notes"] == ["Repaired."]


def test_of_two_workers_that_prepare_at_once_both_play_the_first(cup):
    cup.judged("ada")
    with cup.database.write() as session:
        session.delete(session.scalars(select(Program)).one())
        for case_set in (CaseSet.PROVISIONAL, CaseSet.FINAL):
            start_evaluation(session, session.scalars(select(Submission)).one(), case_set)
    first, second = cup.lease(), cup.lease()
    assert store(cup, first, made(3)) == store(cup, second, made(4)) == made(3)
    assert store(cup, replace(first, lease=replace(first.lease, name="lost")), made(4)) is None


@pytest.mark.parametrize(("ending", "kept"), [("apply", made(4, "New.")), ("drop", made(3, "Old."))])
def test_a_rejudge_prepares_again_and_changes_nothing_until_it_is_applied(cup, ending, kept):
    number = cup.submit("ada")
    play_as(cup, made(3, "Old."))
    cup.do("POST", "/rejudge", reason="Better repairs.")
    assert {job.program.notes for job in play_as(cup, made(4, "New."))} == {("New.",)}
    assert (final_of(cup, number), cup.submission(number)["notes"]) == (made(3, "Old."), ["Old."])
    cup.do("POST", f"/rejudge/{ending}")
    assert (final_of(cup, number), cup.submission(number)["notes"]) == (kept, list(kept.notes))
    delete_expired(cup.database)
    assert files(cup) == sorted(kept.files.values())
    cup.do("POST", "/rejudge", reason="Once more.")
    assert cup.lease().program is None


def test_a_final_that_a_rejudge_gives_to_another_submission_plays_its_live_program(cup):
    cup.submit("ada")
    play_as(cup, made(3))
    latest = cup.judged("ada")
    cup.close()
    cup.settle()
    cup.do("POST", "/rejudge", reason="It may not load.", submission=latest)
    cup.finish(cup.lease(), rejection="It does not.")
    cup.advance()
    assert [(job.case_set, job.program) for job in cup.play()] == [(CaseSet.FINAL, made(3))]


def test_equal_files_are_stored_once_and_go_with_their_last_account(cup):
    cup.judged("ada", 5), cup.judged("bob", 5), cup.judged("bob", 6)
    cup.do("POST", "/trials", "bob", files={"file": ("bot.py", bot(7))})
    cup.do("POST", "/rejudge", reason="Still open.")
    cup.play()
    assert files(cup) == [bot(5), bot(6), bot(7)]
    for who, left in (("bob", [bot(5)]), ("ada", [])):
        assert cup.send("POST", "//account/delete", who, name=who, password="").is_success
        assert files(cup) == left


def test_the_site_leaves_the_repairs_to_a_worker(cup):
    assert cup.upload("ada", FIRST_FIT + b"print 'old'\n").json()["notes"] == []
    source, fingerprint = prepare(cup.lease(), {})
    assert (sorted(source.files), len(fingerprint)) == (["bot.py", "python2.json"], 32)
    assert "Python 2" in source.notes[0]


def test_an_upload_that_todays_repairs_refuse_is_rejected(cup):
    cup.submit("ada")
    with pytest.raises(BotRejected, match="untouched template"):
        prepare(replace(cup.lease(), source=b"def findSecretWord(words, master):\n    pass\n"), {})


@pytest.mark.parametrize(
    ("work", "error", "message"),
    [
        (lambda: sum(count()), BotRejected, r"took more than 0\.5 s"),
        (lambda: bytes(1024 * MIB), BotRejected, "more than 64 MiB"),
        (lambda: 1 / 0, JudgeFailure, "ZeroDivisionError"),
        (lambda: os._exit(3), JudgeFailure, "code 3"),
    ],
)
def test_preparation_has_limits_and_our_own_fault_is_no_verdict(work, error, message):
    with pytest.raises(error, match=message):
        run_limited(work, 0.5, 64 * MIB)
