"""What goes with someone who joins or leaves a team."""

import pytest

from judge.scheduling.completion import store_rejection
from tests.support.cup import bot, refused, soon
from tests.support.forms import alert, be, post

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


@pytest.fixture
def owls(cup):
    """The code of Ada's team."""
    cup.edit(team_size=3, ends_at=soon(hours=1))
    return cup.do("PUT", "/entry/team", "ada", name="Owls")["team_code"]


def join(cup, who):
    return cup.do("POST", "/entry/team/join", who, code=cup.get("/entry", "ada")["team_code"])


def extend(cup, who, **span):
    cup.user(who)
    entrant = cup.do("POST", "/entrants", username=who)["id"]
    return cup.do("PUT", f"/entrants/{entrant}/deadline", ends_at=soon(**span))["ends_at"]


def deadlines(cup, *people):
    return [cup.get("/entry", who)["ends_at"] for who in people]


def send_rejected(cup, who):
    submission, job = cup.submit(who), cup.lease()
    with cup.database.write() as session:
        store_rejection(session, job.lease, "It does not compile.")
    assert cup.submission(submission)["status"] == "rejected"


@on_sqlite
@pytest.mark.parametrize("by", ["entrant", "organiser"])
def test_an_extension_goes_with_its_holder(cup, owls, by):
    usual, late = cup.get()["ends_at"], extend(cup, "bob", days=1)
    join(cup, "bob") if by == "entrant" else cup.do("PUT", "/members/bob/team", team="Owls")
    assert deadlines(cup, "ada", "bob") == [late, late]
    cup.do("DELETE", "/entry/team", "bob") if by == "entrant" else cup.do("PUT", "/members/bob/team", team=None)
    assert deadlines(cup, "ada", "bob") == [usual, late]
    cup.close()
    assert [cup.upload(who).status_code for who in ("ada", "bob")] == [409, 202]


@on_sqlite
def test_a_teams_extension_is_of_those_who_were_in_it(cup, owls):
    join(cup, "bob")
    usual, late = cup.get()["ends_at"], extend(cup, "ada", days=1)
    join(cup, "cy")
    for who in ("bob", "cy"):
        cup.do("DELETE", "/entry/team", who)
    assert deadlines(cup, "ada", "bob", "cy") == [late, late, usual]


@on_sqlite
def test_a_rejected_or_cancelled_upload_binds_nobody_and_gives_no_fresh_quota(cup, owls):
    send_rejected(cup, "bob")
    cup.do("POST", f"//submissions/{cup.submit('cy')}/cancel", "cy")
    assert join(cup, "bob")["allowance"]["left_today"] == 99
    assert cup.do("PUT", "/members/cy/team", team="Owls")["name"] == "Owls"
    assert cup.do("DELETE", "/entry/team", "bob")["allowance"]["left_today"] == 99
    assert cup.get("/entry", "ada")["allowance"]["left_today"] == 100


@on_postgresql
def test_two_who_have_submitted_merge(cup, web, owls):
    first, second = (cup.upload(who, bot(cost), key="one").json()["id"] for who, cost in [("ada", 4), ("bob", 6)])
    cup.play()
    assert "bob" in web.get("/").text
    entry = join(cup, "bob")
    assert (entry["counted"], entry["allowance"]["left_today"], cup.board()) == (second, 98, [(1, "Owls", 6)])
    assert "bob" not in web.get("/").text
    assert [each["id"] for each in cup.get("//submissions", "ada")["submissions"]] == [second, first]
    assert refused(cup.send("DELETE", "/entry/team", "bob"))[1] == "has_submitted"

    waiting = cup.submit("cy", 3)
    join(cup, "cy")
    cup.close()
    cup.settle()
    assert (cup.state(), cup.board(), cup.get("/entry", "ada")["counted"]) == ("final", [(1, "Owls", 3)], waiting)


@on_sqlite
def test_of_two_pins_the_teams_stays(cup, owls):
    pins = {who: cup.judged(who, cost) for who, cost in [("ada", 4), ("bob", 6)]}
    for who, submission in pins.items():
        cup.do("PUT", "/entry/pin", who, submission=submission)
    assert (join(cup, "bob")["pinned"], cup.board()) == (pins["ada"], [(1, "Owls", 4)])
    assert not cup.submission(pins["bob"])["pinned"]


@on_sqlite
def test_a_move_does_not_undo_a_disqualification(cup, owls):
    cup.user("bob")
    cup.do("POST", f"/entrants/{cup.do('POST', '/entrants', username='bob')['id']}/disqualify", reason="Copied.")
    assert cup.send("PUT", "/members/bob/team", team="Owls").status_code == 409
    assert cup.get("/entry", "bob")["disqualified"] == "Copied."


@on_sqlite
def test_an_old_form_to_start_a_team_renames_none(cup, web, database, owls):
    be(web, database, "bob")
    seen = web.get("/contests/test/team").text.partition('name="seen" value="')[2][:16]
    join(cup, "bob")
    response = post(web, "/contests/test/team", name="Bats", seen=seen)
    assert cup.get("/entry", "ada")["team"] == "Owls"
    assert alert(response)[1].startswith("Your team changed after you opened the page.")


@on_sqlite
def test_no_move_after_the_deadline_takes_a_score_away_or_reopens_an_entry(cup, owls):
    cup.judged("ada", 4)
    cup.judged("bob", 6)
    extend(cup, "cy", days=1)
    cup.close()
    assert refused(cup.send("PUT", "/members/bob/team", team="Owls"))[1] == "has_submitted"
    assert refused(cup.send("PUT", "/members/cy/team", team="Owls"))[1] == "deadline_passed"
    assert (cup.board(), cup.upload("ada").status_code) == ([(1, "Owls", 4), (2, "bob", 6)], 409)
