"""A contest without a deadline replaces its cases round by round."""

import io
import json
from datetime import timedelta
from hashlib import sha256
from zipfile import ZipFile

import pytest

from judge.games import CaseSet
from judge.scheduling.sweep import fail_unserved
from judge.scheduling.workers import record_heartbeat
from judge.store.backups.dump import back_up
from judge.store.backups.restore import restore
from judge.store.models import utc_now
from tests.support.cup import refused, soon
from tests.support.forms import be
from tests.support.playing import reject_next
from tests.support.rows import KEY, add_entrant, add_submission

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def marks(cup, query=""):
    return {row["name"]: row["confirmed"] for row in cup.get(f"/leaderboard{query}", None)["rows"]}


def keys(jobs):
    return {job.key for job in jobs if job.case_set is not CaseSet.PRACTICE}


def time_is_up(cup):
    cup.set(round_ends_at=utc_now())
    cup.advance()


def test_the_board_switches_at_once_and_only_then_the_old_round_opens(cup):
    add_submission(cup.database, add_entrant(cup.database, 1, "plain", baseline=True))
    ada, _ = cup.judged("ada", 3), cup.judged("bob", 4)
    old = cup.board()
    assert marks(cup) == {"ada": False, "bob": False, "plain": True}
    cases = f"//submissions/{ada}/cases?set=provisional"
    before = cup.submission(ada), cup.get(cases)

    first, again = (cup.send("POST", "/rounds") for _ in range(2))
    assert (first.status_code, again.json(), cup.acts()) == (202, first.json(), ["round_ended"])
    last, jobs = cup.lease(), cup.play(extra=2)
    cup.advance()
    [key] = keys([last, *jobs])
    assert sha256(key).hexdigest() == first.json()["next_key_sha256"] != sha256(KEY).hexdigest()
    assert (cup.board(), cup.get()["round"], cup.get("/rounds")["rounds"]) == (old, 1, [])
    assert (cup.submission(ada), cup.get(cases)) == before
    assert refused(cup.send("GET", "/archive.zip"))[1] == "not_final"
    assert refused(cup.send("GET", f"{cases}&round=2"))[1] == "unknown_round"

    cup.finish(last, extra=2)
    cup.advance()
    assert cup.board() == [(1, "ada", 5), (2, "bob", 6), (None, "plain", 8)]
    assert all(marks(cup).values())
    now = cup.get()
    assert (now["round"], now["key"], now["key_sha256"]) == (2, None, sha256(key).hexdigest())
    assert [(each["round"], each["key"]) for each in cup.get("/rounds", None)["rounds"]] == [(1, KEY.hex())]
    assert (cup.board("?round=1"), marks(cup, "?round=1")["ada"]) == (old, False)
    assert cup.get(f"{cases}&round=1", None) == before[1]
    assert refused(cup.send("GET", cases, "ada"))[1] == "hidden_cases"
    assert cup.play() == []


def test_a_round_ends_by_itself_unless_it_was_idle(cup):
    def goes_on():
        number = cup.get()["round"]
        time_is_up(cup)
        cup.settle()
        assert cup.get()["round_ends_at"] > soon(hours=23)
        return cup.get()["round"] == number

    assert goes_on()
    first = cup.judged("ada")
    cup.judged("ada")
    cup.settle()
    assert cup.get()["round"] == 1
    assert [goes_on(), goes_on()] == [False, True]
    cup.do("PUT", "/entry/pin", "ada", submission=first)
    assert [goes_on(), goes_on()] == [False, True]
    assert cup.end_round() == 4


def test_a_pin_from_an_earlier_round_counts_only_once_it_has_played_this_one(cup):
    lucky, latest = cup.judged("ada", 2), cup.judged("ada", 5)
    cup.end_round()
    assert cup.do("PUT", "/entry/pin", "ada", submission=lucky)["counted"] == latest
    cup.advance()
    waiting = cup.submission(lucky, "ada")
    assert (cup.board(), waiting["catching_up"], waiting["summary"]["round"]) == ([(1, "ada", 5)], True, 1)
    assert KEY not in keys(cup.play(extra=4))
    assert (cup.board(), marks(cup)) == ([(1, "ada", 6)], {"ada": False})
    assert refused(cup.send("GET", f"//submissions/{lucky}/cases?set=provisional", "ada"))[1] == "hidden_cases"
    assert refused(cup.send("GET", f"//submissions/{lucky}/cases?set=provisional&round=1", "bob"))[0] == 404


@on_sqlite
@pytest.mark.parametrize("choice", ["pin", "unpin", "cancel", "merge"])
def test_choosing_among_known_scores_takes_the_confirmation_away(cup, choice):
    cup.set(team_size=2)
    first = cup.judged("ada")
    cup.judged("bob")
    code = cup.do("PUT", "/entry/team", "ada", name="ada")["team_code"]
    if choice == "unpin":
        cup.do("PUT", "/entry/pin", "ada", submission=first)
        cup.judged("ada")
    cup.end_round()
    cup.do("PUT", "/entry/pin", "bob", submission=cup.get("/entry", "bob")["counted"])
    assert marks(cup) == {"ada": True, "bob": True}
    match choice:
        case "pin":
            cup.judged("ada")
            cup.do("PUT", "/entry/pin", "ada", submission=first)
        case "unpin":
            cup.do("PUT", "/entry/pin", "ada", submission=None)
        case "cancel":
            cup.do("POST", f"//submissions/{cup.submit('ada')}/cancel", "ada")
        case "merge":
            cup.do("POST", "/entry/team/join", "bob", code=code)
    cup.settle()
    assert marks(cup)["ada"] is False
    cup.end_round()
    assert marks(cup)["ada"] is True
    assert len({row["entrant"] for row in cup.get("/leaderboard?round=1")["rows"]}) == 2


def test_a_newcomer_plays_first_and_keeps_their_row_through_the_switch(cup):
    cup.judged("ada", 5)
    cup.do("POST", "/rounds")
    number = cup.submit("bob", 3)
    while cup.submission(number)["status"] != "judged":
        job = cup.lease()
        assert job.lease.submission_id == number
        cup.finish(job)
    while cup.get()["round"] == 1:
        cup.play()
        cup.advance()
        assert cup.board() == [(1, "bob", 3), (2, "ada", 5)]
    assert marks(cup) == {"ada": True, "bob": False}


@on_sqlite
def test_a_stream_of_uploads_does_not_hold_off_the_switch(cup):
    cup.judged("ada", 5)
    cup.do("POST", "/rounds")
    for newcomer in ("bob", "cy", "di"):
        cup.judged(newcomer)
        late = cup.submit(newcomer, 2)
        cup.finish(cup.lease())
        cup.advance()
    assert cup.get()["round"] == 2
    assert KEY in keys(cup.play())
    assert (cup.submission(late)["status"], cup.submission(late)["counted"]) == ("judged", False)
    cup.settle(extra=1)
    assert (3, "di", 3) in cup.board()


@on_sqlite
def test_a_round_waits_for_what_was_sent_in_time_and_is_queued_in_parts(cup, monkeypatch):
    monkeypatch.setattr("judge.contests.judging.rounds.MAX_ENQUEUED", 1)
    names = ["ada", "bob", "cy", "di", "ed"]
    for name in names:
        cup.submit(name)
    cup.do("POST", "/rounds")
    while cup.get()["round"] == 1:
        cup.play()
        cup.advance()
    assert (list(marks(cup, "?round=1")), marks(cup)) == (names, dict.fromkeys(names, True))


@on_sqlite
@pytest.mark.parametrize("spoil", [lambda cup: cup.fail(cup.lease()), lambda cup: reject_next(cup.database, "No.")])
def test_a_bot_that_cannot_play_the_new_round_leaves_the_board_until_it_can(cup, spoil):
    number = cup.judged("ada", 5)
    cup.do("POST", "/rounds")
    for _ in range(2):
        spoil(cup)
        cup.advance()
    cup.advance()
    assert (cup.get()["round"], cup.board(), cup.play()) == (2, [], [])
    assert "could not play round 2" in cup.submission(number, "ada")["notes"][-1]
    time_is_up(cup)
    cup.play()
    assert (cup.get()["round"], cup.board(), marks(cup)) == (2, [(1, "ada", 5)], {"ada": True})


def test_entrants_come_and_go_during_a_changeover(cup):
    for name in ("ada", "cheat", "gone"):
        cup.judged(name)
    cheat = cup.entrant("cheat")
    cup.do("POST", "/rounds")
    cup.do("POST", f"/entrants/{cheat}/disqualify", reason="Copied.")
    assert cup.send("POST", "//account/delete", "gone", name="gone", password="").is_success
    cup.settle()
    assert list(marks(cup)) == ["ada"]
    assert [name.partition(" #")[0] for name in marks(cup, "?round=1")] == ["ada", "Deleted account"]
    cup.do("POST", f"/entrants/{cheat}/restore")
    assert (marks(cup), len(marks(cup, "?round=1"))) == ({"ada": True, "cheat": True}, 2)


def test_a_rejudge_holds_a_round_up_and_its_rules_reach_the_next_one_but_no_past_one(cup):
    number = cup.judged("ada", 5)
    cup.end_round()
    past = cup.get("/leaderboard?round=1"), cup.send("GET", "/archive.zip").content
    cup.do("POST", "/rounds")
    cup.play()
    cup.do("POST", "/rejudge", reason="Fewer.", contest=cup.get("/spec") | {"provisional_games": 4})
    assert refused(cup.send("POST", "/rounds"))[1] == "rejudge_open"
    cup.settle()
    assert cup.get()["round"] == 2
    cup.do("POST", "/rejudge/apply")
    cup.settle()
    assert [cup.get(f"/leaderboard?round={each}")["rows"][0]["games"] for each in (1, 2, 3)] == [12, 4, 4]
    assert (cup.get("/leaderboard?round=1"), cup.send("GET", "/archive.zip?round=1").content) == past
    assert cup.get(f"//submissions/{number}/cases?set=provisional&round=1", None)["total"] == 12


def test_a_deadline_stops_the_rounds_and_its_final_waits_for_a_late_pin(cup):
    first = cup.judged("ada", 5, final=7)
    cup.judged("ada", 6)
    cup.end_round()
    cup.do("PUT", "/deadline", ends_at=soon(hours=1))
    cup.judged("bob", 9)
    time_is_up(cup)
    assert refused(cup.send("POST", "/rounds"))[1] == "no_rounds"
    assert (cup.get()["round_ends_at"], cup.play(), all(marks(cup).values())) == (None, [], True)
    cup.edit(ends_at=None)
    assert cup.get()["round_ends_at"] > soon(hours=23)
    cup.do("PUT", "/entry/pin", "ada", submission=first)
    cup.close()
    cup.settle()
    assert (cup.state(), cup.board()) == ("final", [(1, "ada", 7), (2, "bob", 9)])
    assert cup.get()["key"] != KEY.hex()
    assert cup.board("?round=1") == [(1, "ada", 6)]


@on_sqlite
def test_a_freeze_holds_the_round_up_and_hides_a_choice(cup):
    first = cup.judged("ada", 4)
    cup.judged("ada", 5)
    cup.end_round()
    cup.set(freeze_at=utc_now())
    shown = cup.get("/leaderboard"), cup.get("/history")
    cup.do("PUT", "/entry/pin", "ada", submission=first)
    time_is_up(cup)
    cup.settle(extra=3)
    assert refused(cup.send("POST", "/rounds"))[1] == "frozen"
    assert (cup.get("/leaderboard"), cup.get("/history")) == shown
    assert [each["cost"] for each in shown[1]["leaders"][0]["scores"]] == [4, 5]
    cup.do("POST", "/unfreeze")
    cup.settle()
    assert cup.get()["round"] == 3


@on_sqlite
def test_two_submissions_are_compared_in_a_round_that_both_played(cup):
    old, kept = cup.judged("ada", 4), cup.judged("ada", 5)
    cup.end_round(extra=2)
    new = cup.judged("ada", 3)

    def compared(first, second):
        return cup.send("GET", f"//submissions/{first}/compare/{second}", "ada")

    assert [compared(old, kept).json()[name] for name in ("round", "difference")] == [1, -1]
    assert [compared(new, kept).json()[name] for name in ("round", "difference")] == [2, -4]
    assert refused(compared(old, new))[:2] == (409, "other_round")


@on_sqlite
def test_ones_own_data_has_the_cases_of_past_rounds_alone(cup):
    number = cup.judged("ada", 4)
    cup.end_round()
    with ZipFile(io.BytesIO(cup.send("GET", "//account/data.zip", "ada").content)) as data:
        names = {name.rpartition("/")[2] for name in data.namelist() if name.startswith("submissions/")}
        assert names == {"source.py", "submission.json", "practice.json", "round-1.json"}
        assert len(json.loads(data.read(f"submissions/test/{number}/round-1.json"))["cases"]) == 12


@on_sqlite
def test_the_length_of_a_round_is_checked_and_takes_effect(cup):
    assert [refused(cup.edit(round_hours=bad))[2] for bad in (0, "1", 10**6)] == ["round_hours"] * 3
    assert soon(minutes=29) < cup.edit(round_hours=0.5).json()["round_ends_at"] < soon(minutes=31)
    assert refused(cup.send("POST", "/rounds", "ada"))[0] == 403
    assert cup.edit(starts_at=soon(days=3)).json()["round_ends_at"] > soon(days=3)
    assert refused(cup.send("POST", "/rounds"))[1] == "contest_not_open"


def test_a_restore_ends_a_round_whose_keys_have_been_opened_since(cup, settings):
    cup.judged("ada", 5)
    cup.do("POST", "/rounds")
    opened = {KEY, *keys(cup.play())}
    back_up(cup.database, backup := io.BytesIO())
    cup.advance()
    cup.end_round()
    backup.seek(0)
    restore(settings, backup, replace=True)
    cup.advance()
    [key] = keys(cup.play(extra=1))
    cup.advance()
    assert key not in opened
    assert (cup.get()["round"], cup.get()["key_sha256"], cup.board()) == (2, sha256(key).hexdigest(), [(1, "ada", 6)])


@on_sqlite
def test_pages_say_why_a_result_of_an_earlier_round_does_not_count_yet(cup):
    def page(who, path):
        be(cup.web, cup.database, who)
        return cup.web.get(path).text

    first, _ = cup.judged("ada", 4), cup.judged("ada", 5)
    cup.end_round()
    assert "counts instead" in page("ada", f"/submissions/{first}")
    assert "Case 12" in page("ada", f"/submissions/{first}/cases?set=provisional")
    cup.do("PUT", "/entry/pin", "ada", submission=first)
    assert "as soon as it has played the cases of round 2" in page("ada", f"/submissions/{first}")
    for _ in range(2):
        cup.advance()
        cup.fail(cup.lease())
    assert "could not play round 2" in page("ada", f"/submissions/{first}")
    assert f"Rejudge #{first}" in page("root", "/contests/test/organise")
    assert cup.board() == [(1, "ada", 5)]


@on_sqlite
def test_a_language_that_no_worker_has_does_not_hold_a_round_up(cup, monkeypatch):
    monkeypatch.setattr("judge.scheduling.sweep.TIME_TO_JOIN", timedelta(0))
    add_submission(cup.database, add_entrant(cup.database, 1, "plain", baseline=True))
    cup.judged("ada")
    with cup.database.write() as session:
        record_heartbeat(session, "other", {"java": "17"}, 1, 60)
    cup.do("POST", "/rounds")
    for _ in range(2):
        fail_unserved(cup.database)
        cup.advance()
    assert (cup.get()["round"], cup.board(), len(cup.board("?round=1"))) == (2, [], 2)


@on_sqlite
def test_a_bot_that_forms_no_tree_plays_the_next_round_in_isolation_too(cup):
    assert cup.edit(
        words=["abcdef", "abcxyz", "uvwxyz"],
        settings={"list_size": None},
        every_secret=True,
        provisional_games=None,
        final_games=None,
    ).is_success
    cup.judged("ada", 2, 3)
    cup.do("POST", "/rounds")
    jobs = cup.play()
    cup.advance()
    assert ([job.isolated for job in jobs], KEY in keys(jobs)) == ([False, True], False)
    assert (cup.get()["round"], marks(cup)) == (2, {"ada": True})
