"""Each figure says which cases it is from, whose it is, and whose deadline has passed."""

import csv
import io
import re
from datetime import timedelta

import pytest

from judge.contests.leaderboard import snapshot
from judge.store.models import utc_now
from tests.support.cup import soon
from tests.support.forms import be

BOARD, OWN = "/contests/test/leaderboard", "/contests/test/submissions"
sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def read(cup, who, path):
    """The page's text."""
    cup.user(who)
    be(cup.web, cup.database, who)
    response = cup.web.get(path)
    assert response.status_code == 200
    return " ".join(re.sub("<[^>]*>", " ", response.text).split())


def extend(cup, who):
    cup.set(ends_at=utc_now() + timedelta(hours=1))
    cup.do("PUT", f"/entrants/{cup.entrant(who)}/deadline", ends_at=soon(hours=3))
    cup.close()


@sqlite
def test_exported_grades_name_their_set_on_every_line(cup):
    def sets():
        lines = csv.DictReader(io.StringIO(cup.send("GET", "/standings.csv").content.decode("utf-8-sig")))
        return [(line["username"], line.get("set")) for line in lines]

    cup.judged("ada", 5)
    cup.do("POST", "/join", "bob", code="any")
    extend(cup, "bob")
    assert sets() == [("ada", "provisional"), ("bob", "provisional")]
    cup.wait(hours=4)
    cup.settle()
    assert sets() == [("ada", "final"), ("bob", "final")]


@sqlite
@pytest.mark.parametrize(("who", "path"), [("ada", OWN), ("root", "/contests/test/organise/submissions")])
def test_lists_of_submissions_show_both_sets_once_the_final_is_public(cup, who, path):
    cup.judged("ada", 5, final=7)
    cup.set(freeze_at=utc_now())
    cup.close()
    cup.settle()
    assert "7.000" not in read(cup, who, path)
    assert cup.get("//submissions", "ada")["submissions"][0].get("final") is None
    cup.do("POST", "/unfreeze")
    assert re.search("Provisional score .*Final score .*5.000 .*7.000", read(cup, who, path))
    assert cup.get("//submissions", "ada")["submissions"][0]["final"]["cost"] == 7


@sqlite
def test_a_head_to_head_stays_on_its_set(cup):
    first, second = cup.judged("ada", 5, final=7), cup.judged("bob", 6, final=4)
    path = f"/contests/test/compare?first={first}&second={second}"
    assert 'name="set" value="provisional"' in cup.web.get(path).text
    cup.close()
    cup.settle()
    page = cup.web.get(f"{path}&set=provisional").text
    assert '<option value="provisional" selected>' in page
    assert "1. ada" in page
    assert "1. bob" in cup.web.get(path).text


def test_each_reader_is_told_whose_deadline_has_passed(cup):
    cup.judged("ada", 5)
    cup.judged("bob", 6)
    extend(cup, "ada")
    for path in "/", "/contests/test", BOARD, f"{BOARD}/projector":
        for who in "ada", "bob", None:
            text = read(cup, who, path)
            assert not re.search("Finished|has closed|Closed on|Judging", text), (who, path)
            own = who == "ada" and "projector" not in path
            assert bool(re.search("for you", text)) == own, (who, path)
            assert own or "ome entrants have longer" in text
    assert "Extra time" in read(cup, "root", "/organise")
    cup.wait(hours=4)
    assert "Your own deadline was" not in read(cup, "bob", BOARD)
    assert "The contest has closed" in read(cup, "ada", BOARD)
    assert "Finished" in read(cup, None, "/")


@sqlite
def test_a_freeze_that_is_lifted_before_the_final_leaves_the_arrows_to_the_provisional_board(cup):
    cup.judged("ada", 5, final=3)
    cup.set(freeze_at=utc_now())
    cup.judged("bob", 4, final=4)
    cup.do("POST", "/unfreeze")
    cup.close()
    cup.settle()
    assert "Provisional Final Moved ada 2 1 ↑1 bob 1 2 ↓1" in read(cup, None, BOARD)


@sqlite
def test_arrows_after_a_freeze_are_against_the_frozen_board(cup):
    cup.judged("ada", 5, final=5)
    cup.judged("bob", 6)
    cup.set(freeze_at=utc_now())
    cup.judged("bob", 4, final=4)
    cup.judged("cy", 9, final=9)
    cup.close()
    cup.settle()
    cup.do("POST", "/unfreeze")
    assert re.search("1 bob ↑1 .* 2 ada ↓1 .* 3 cy New", read(cup, None, BOARD))
    assert "At the freeze Final Moved bob 2 1 ↑1 ada 1 2 ↓1" in read(cup, None, BOARD)


@sqlite
def test_who_moved_says_when_it_is_cut(cup):
    for number in range(1, 11):
        cup.judged(f"pupil{number}", number, final=11 - number)
    cup.close()
    cup.settle()
    assert "the 8 largest of 10 moves" in read(cup, None, BOARD)


@sqlite
def test_teammates_see_who_sent_what(cup):
    cup.set(team_size=2)
    cup.do("POST", "/entry/team/join", "bob", code=cup.do("PUT", "/entry/team", "ada", name="Owls")["team_code"])
    cup.judged("ada", 5)
    sent = cup.judged("bob", 6)
    assert re.findall(r"Sent by (\w+)", read(cup, "ada", OWN)) == ["bob", "ada"]
    assert "sent by bob" in read(cup, "ada", f"/submissions/{sent}")
    assert "bob" not in read(cup, None, f"/submissions/{sent}")


@sqlite
@pytest.mark.parametrize(
    ("name", "search"), [("Łukasz", "lukasz"), ("Søren", "soren"), ("Đorđe", "dord"), ("李明", "李"), ("Zoe", "zoë")]
)
def test_a_name_is_found_without_its_special_letters(cup, name, search):
    cup.judged("ada", 5)
    cup.judged("lisa", 6)
    cup.do("PUT", "//account/display-name", "ada", display_name=name)
    assert re.search(f"{name} .* 1 match", read(cup, None, f"{BOARD}?search={search}"))


@sqlite
def test_a_disqualified_entry_does_not_count(cup):
    sent = cup.judged("ada", 5)
    cup.do("POST", f"/entrants/{cup.entrant('ada')}/disqualify", reason="Copied.")
    assert (cup.submission(sent, "ada")["counted"], cup.get("/entry", "ada")["counted"]) == (False, None)
    assert "Counts" not in read(cup, "ada", OWN) + read(cup, "ada", f"/submissions/{sent}")
    cup.do("POST", f"/entrants/{cup.entrant('ada')}/restore")
    assert "Counts" in read(cup, "ada", OWN)


def test_an_entry_that_can_see_the_hidden_cases_is_labelled(cup):
    cup.judged("root", 1)
    cup.judged("ada", 5)
    for path in "/", BOARD, f"{BOARD}/projector":
        assert re.findall(r"(\w+) Organiser", read(cup, None, path)) == ["root"]
    assert [row["organiser"] for row in cup.get("/leaderboard")["rows"]] == [True, False]


@sqlite
@pytest.mark.parametrize("path", [BOARD, f"/api/v1{BOARD}"])
def test_a_long_board_follows_a_freeze_and_a_contest_made_private_at_once(cup, monkeypatch, path):
    monkeypatch.setattr(snapshot, "MAX_AWAITED_ROWS", 0)
    cup.judged("ada", 5)
    freeze = utc_now() + timedelta(hours=1)
    cup.set(freeze_at=freeze, ends_at=freeze + timedelta(hours=1))
    snapshot.store_snapshots(cup.database)
    assert "ada" in cup.web.get(path).text
    with monkeypatch.context() as later:
        later.setattr("judge.contests.leaderboard.selection.utc_now", lambda: freeze)
        assert re.search('<strong>Frozen|"frozen":true', cup.web.get(path).text)
    cup.edit(title="Renamed").raise_for_status()
    assert "Renamed" in cup.web.get(path).text
    cup.set(invitation="code")  # As another process would.
    assert cup.web.get(path).status_code in (303, 401)
