"""Plays a contest's final after its deadline, and decides the contest."""

from hashlib import sha256

import pytest

from judge.contests.judging.advance import advance_contests
from judge.games import CaseSet
from judge.store.models import utc_now
from tests.support.cup import refused, soon

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


@on_postgresql
def test_what_was_received_in_time_plays_the_final_though_nothing_ran_at_the_deadline(cup):
    cup.judged("ada", 2, final=2)
    cup.judged("bob", 6, final=4)
    late = cup.submit("ada", 5, final=7)
    cup.close()
    assert refused(cup.upload("bob")) == (409, "contest_closed", "ends_at")
    cup.advance()
    assert (cup.state(), cup.get()["key"]) == ("judging", None)
    cup.settle()
    contest, board = cup.get(), cup.get("/leaderboard", None)
    assert (contest["state"], board["set"]) == ("final", "final")
    assert sha256(bytes.fromhex(contest["key"])).hexdigest() == contest["key_sha256"]
    assert [(row["name"], row["cost"], row["games"], row["provisional_rank"]) for row in board["rows"]] == [
        ("bob", 4, 8, 2),
        ("ada", 7, 8, 1),
    ]
    assert cup.board("?set=provisional") == [(1, "ada", 5), (2, "bob", 6)]
    assert cup.submission(late, "ada")["final"]["cost"] == 7
    cup.advance()
    assert cup.play() == []


@on_sqlite
def test_a_contest_without_entrants_becomes_final_after_the_grace(cup):
    cup.close()
    advance_contests(cup.database, 3600)
    assert cup.state() == "judging"
    cup.advance()
    assert (cup.state(), cup.board()) == ("final", [])
    assert cup.send("GET", "/archive.zip").status_code == 200


@on_sqlite
def test_the_final_waits_for_an_extension_while_the_board_is_frozen(cup):
    cup.judged("ada", 5)
    cup.judged("bob", 6)
    bob = f"/entrants/{cup.entrant('bob')}/deadline"
    assert refused(cup.send("PUT", bob, ends_at=soon(hours=2)))[1] == "no_deadline"
    cup.do("PUT", "/deadline", ends_at=soon(hours=1))
    assert refused(cup.send("PUT", bob, ends_at=soon(minutes=5))) == (422, "bad_field", "ends_at")
    cup.do("PUT", bob, ends_at=soon(hours=2))
    cup.set(freeze_at=utc_now())
    cup.close()
    cup.advance()
    assert (cup.play(), cup.state()) == ([], "judging")
    assert [cup.get("/entry", who)["can_submit"] for who in ("ada", "bob")] == [False, True]
    cup.submit("bob", 3)
    cup.wait(hours=2)
    cup.settle()
    cup.do("POST", "/unfreeze")
    assert (cup.state(), cup.board()) == ("final", [(1, "bob", 3), (2, "ada", 5)])
    assert cup.acts() == ["deadline_moved", "deadline_extended", "freeze_lifted"]


@on_sqlite
def test_a_failed_final_is_tried_again_and_then_has_no_score_and_comes_last(cup):
    unlucky = cup.judged("ada", 1)
    cup.judged("bob", 9)
    cup.close()
    cup.advance()
    cup.fail(cup.lease())
    cup.fail(cup.lease())
    cup.advance()
    for job in (cup.lease(), cup.lease()):
        cup.fail(job) if job.lease.submission_id == unlucky else cup.finish(job)
    cup.advance()
    assert (cup.state(), cup.board()) == ("final", [(1, "bob", 9), (2, "ada", None)])
    assert [person["status"] for person in cup.get("/standings.json")["people"]] == ["ranked", "no_score"]
    assert cup.web.get("/contests/test/leaderboard").text.count("No score") == 1
    cup.do("POST", "/rejudge", reason="The disk was full.", submission=unlucky)
    cup.settle()
    cup.do("POST", "/rejudge/apply")
    assert cup.board() == [(1, "ada", 1), (2, "bob", 9)]


@pytest.mark.parametrize(("failures", "cost"), [(1, 3), (2, 9)])
@on_postgresql
def test_a_submission_that_we_fail_on_after_the_deadline_is_tried_once_more(cup, failures, cost):
    cup.judged("ada", 9)
    cup.submit("ada", 3)
    cup.close()
    for _ in range(failures):
        cup.finish(cup.lease())
        job = cup.lease()
        assert job.case_set is CaseSet.PROVISIONAL
        cup.fail(job)
        cup.advance()
    cup.settle()
    assert (cup.state(), cup.board()) == ("final", [(1, "ada", cost)])


@on_sqlite
def test_a_disqualified_entrant_can_be_restored_after_the_final(cup):
    cup.judged("ada", 3)
    cup.judged("bob", 6)
    ada = f"/entrants/{cup.entrant('ada')}"
    cup.do("POST", f"{ada}/disqualify", reason="Copied.")
    assert refused(cup.upload("ada"))[:2] == (403, "disqualified")
    assert cup.get("/entry", "ada")["disqualified"] == "Copied."
    cup.close()
    cup.settle()
    assert (cup.state(), cup.board()) == ("final", [(1, "bob", 6)])
    cup.do("POST", f"{ada}/restore")
    assert cup.board() == [(1, "ada", 3), (2, "bob", 6)]
    assert [(act["act"], act["actor"], act["subject"], act["detail"]) for act in cup.get("/log")["acts"]] == [
        ("restored", "root", "ada", ""),
        ("disqualified", "root", "ada", "Copied."),
    ]


@on_sqlite
def test_a_freeze_holds_the_final_state_back_until_it_is_lifted(cup):
    cup.judged("ada", 5)
    cup.set(freeze_at=utc_now())
    cup.judged("ada", 3)
    cup.close()
    cup.settle()
    assert (cup.state(), cup.board(), cup.board("?live=true")) == ("judging", [(1, "ada", 5)], [(1, "ada", 3)])
    assert cup.do("POST", "/unfreeze")["state"] == "final"
    assert (cup.board(), cup.acts()) == ([(1, "ada", 3)], ["freeze_lifted"])


@on_postgresql
def test_a_pin_counts_in_place_of_the_latest_and_plays_the_final(cup):
    first, second, others = cup.judged("ada", 7, final=8), cup.judged("ada", 4), cup.judged("bob", 6)
    waiting = cup.submit("ada", 5)

    def pin(submission):
        return cup.send("PUT", "/entry/pin", "ada", submission=submission)

    assert refused(pin(waiting)) == (409, "not_judged", "submission")
    assert refused(pin(others))[0] == 404
    assert [pin(each).json()["counted"] for each in (first, None, second, first)] == [first, second, second, first]
    cup.play()
    assert cup.board() == [(1, "bob", 6), (2, "ada", 7)]
    cup.close()
    assert refused(pin(second))[1] == "contest_closed"
    cup.settle()
    assert cup.board() == [(1, "bob", 6), (2, "ada", 8)]
