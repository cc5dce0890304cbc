"""A rejudge is previewed beside the live results, and then applied or dropped."""

import pytest

from tests.support.cup import refused
from tests.support.playing import reject_next

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


def start(cup, **rules):
    contest = {"contest": cup.get("/spec") | rules} if rules else {}
    return cup.do("POST", "/rejudge", reason="A fault.", **contest)


def apply(cup):
    """The board that results, once it is known to be the one that was previewed."""
    preview = cup.get("/rejudge")["preview"]
    assert cup.do("POST", "/rejudge/apply")["state"] == "applied"
    assert cup.get("/leaderboard") == preview
    return cup.board()


@on_postgresql
def test_under_the_same_rules(cup):
    first = cup.judged("ada", 5)
    rejected = cup.submit("bob", 3)
    reject_next(cup.database, "The compiler was broken.")
    assert start(cup)["submissions"] == 2
    assert refused(cup.send("POST", "/rejudge/apply"))[1] == "rejudge_running"
    assert refused(cup.send("POST", "/rejudge", reason="Again."))[1] == "rejudge_open"
    cup.settle(extra=1)
    cup.judged("cy", 9)
    ready = cup.get("/rejudge")
    assert (ready["state"], ready["finished"], ready["failed"]) == ("ready", 2, 0)
    assert [
        (each["name"], each["before"] and each["before"]["rank"], each["after"]["rank"]) for each in ready["changes"]
    ] == [
        ("bob", None, 1),
        ("ada", 1, 2),
        ("cy", 2, 3),
    ]
    assert (cup.board(), cup.submission(rejected)["status"]) == ([(1, "ada", 5), (2, "cy", 9)], "rejected")
    assert apply(cup) == [(1, "bob", 4), (2, "ada", 6), (3, "cy", 9)]
    assert [cup.submission(rejected)[field] for field in ("status", "message")] == ["judged", ""]
    assert cup.submission(first)["practice"][0]["cost"] == 6
    assert cup.news() == ["Every submission has been judged again.\n\nA fault."]
    assert cup.acts() == ["rejudge_started", "rejudge_applied"]


@on_sqlite
def test_the_preview_of_new_rules_has_those_who_upload_during_the_rejudge(cup):
    cup.judged("ada", 5)
    assert start(cup, provisional_games=4)["changed_rules"] == ["provisional_games"]
    cup.submit("bob", 3)
    cup.settle()
    cup.submit("ada", 7)
    assert refused(cup.send("POST", "/rejudge/apply"))[1] == "rejudge_running"
    stale = cup.lease()
    cup.settle()
    assert cup.get()["provisional_games"] == 12
    assert apply(cup) == [(1, "bob", 3), (2, "ada", 7)]
    assert not cup.finish(stale)
    assert cup.play() == []
    assert [row["games"] for row in cup.get("/leaderboard")["rows"]] == [4, 4]
    cup.judged("cy", 9)
    assert [cup.get("/rejudge")[count] for count in ("submissions", "finished")] == [3, 3]


@on_sqlite
def test_old_and_new_values_are_shown_and_announced(cup):
    cup.judged("ada", 5)
    begun = start(cup, settings={"limit": 6}, limits={"case_seconds": 2.5}, tie_break="bytes")
    cup.settle()
    apply(cup)
    assert cup.news()[0].splitlines()[-3:] == [
        "- Limit (the number of guesses after which an unsolved case is lost): was 10, now 6",
        "- Longest case: was 2 s, now 2.5 s",
        "- Ties: was shared, now won by the shorter bot",
    ]
    assert [begun["rule_changes"][0][part] for part in ("name", "old", "new")] == ["settings.limit", "10", "6"]


@on_postgresql
def test_new_rules_that_are_applied_after_the_final_leave_nobody_without_a_score(cup):
    cup.judged("ada", 5)
    start(cup, final_games=3)
    cup.submit("bob", 4, final=2)
    cup.close()
    cup.settle()
    assert cup.state() == "final"
    assert apply(cup) == [(1, "bob", 2), (2, "ada", 5)]
    assert [row["games"] for row in cup.get("/leaderboard")["rows"]] == [3, 3]
    assert cup.play() == []


@on_sqlite
def test_one_submission_is_rejected_after_the_final_and_the_earlier_one_takes_its_place(cup):
    cup.judged("ada", 8, final=9)
    latest = cup.judged("ada", 2)
    cup.judged("bob", 5)
    cup.close()
    cup.settle()
    before = cup.send("GET", "/archive.zip").content
    new_rules = cup.get("/spec") | {"final_games": 3}
    assert refused(cup.send("POST", "/rejudge", reason="x", submission=latest, contest=new_rules))[2] == "submission"
    assert refused(cup.send("POST", "/rejudge", reason="x", submission=99))[0] == 404
    cup.do("POST", "/rejudge", reason="It escaped a limit.", submission=latest)
    cup.finish(cup.lease(), rejection="It crashed.")
    assert cup.get("/rejudge")["state"] == "running"
    cup.settle()
    assert apply(cup) == [(1, "bob", 5), (2, "ada", 9)]
    assert (cup.submission(latest)["status"], cup.news()) == ("rejected", [])
    assert cup.send("GET", "/archive.zip").content != before


@on_sqlite
def test_a_rejudge_that_is_applied_during_the_final_starts_it_again(cup):
    cup.judged("ada", 5)
    start(cup, final_games=3)
    cup.play()
    cup.close()
    cup.advance()
    stale = cup.lease()
    apply(cup)
    assert not cup.finish(stale)
    cup.settle()
    assert (cup.state(), cup.get("/leaderboard")["rows"][0]["games"]) == ("final", 3)


@on_sqlite
def test_a_dropped_rejudge_changes_nothing(cup):
    assert refused(cup.send("GET", "/rejudge"))[:2] == (404, "no_rejudge")
    number = cup.judged("ada", 5)
    before = cup.get(), cup.get("/leaderboard"), cup.submission(number)
    start(cup, settings={"penalty": 30})
    cup.finish(cup.lease(), extra=3)
    stale = cup.lease()
    assert cup.do("POST", "/rejudge/drop")["state"] == "dropped"
    assert not cup.finish(stale)
    cup.settle()
    assert (cup.get(), cup.get("/leaderboard"), cup.submission(number)) == before
    assert refused(cup.send("POST", "/rejudge/apply"))[:2] == (409, "no_rejudge")
    assert (cup.news(), cup.acts()) == ([], ["rejudge_started", "rejudge_dropped"])


@on_sqlite
def test_a_large_rejudge_is_queued_in_steps(cup, monkeypatch):
    monkeypatch.setattr("judge.contests.judging.rejudges.MAX_ENQUEUED", 1)
    cup.judged("ada", 5)
    cup.judged("bob", 6)
    start(cup)
    cup.play(extra=1)
    assert [cup.get("/rejudge")[field] for field in ("state", "finished", "submissions")] == ["running", 1, 2]
    cup.settle(extra=1)
    assert apply(cup) == [(1, "ada", 6), (2, "bob", 7)]


@on_sqlite
def test_apply_can_be_held_to_the_preview_that_was_seen(cup):
    cup.judged("ada", 5)
    start(cup, provisional_games=4)
    cup.settle()
    seen = cup.get("/rejudge")["preview_id"]
    cup.submit("ada", 9)
    cup.settle()
    assert refused(cup.send("POST", f"/rejudge/apply?preview={seen}"))[:2] == (409, "stale_preview")
    assert cup.do("POST", f"/rejudge/apply?preview={cup.get('/rejudge')['preview_id']}")["state"] == "applied"
