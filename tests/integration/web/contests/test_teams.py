"""Teams and invitations."""

import pytest

from tests.support.cup import refused, soon

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


def team(cup, name, first, *others):
    code = cup.do("PUT", "/entry/team", first, name=name)["team_code"]
    for who in others:
        cup.do("POST", "/entry/team/join", who, code=code)
    return code


@on_postgresql
def test_a_team_is_one_entrant(cup):
    assert refused(cup.send("PUT", "/entry/team", "ada", name="Owls")) == (409, "no_teams", "team_size")
    cup.set(team_size=2)
    early = cup.judged("ada", 7)
    code = team(cup, "Owls", "ada")
    assert cup.do("POST", "/entry/team/join", "bob", code=code.upper().replace("-", " "))["members"] == ["ada", "bob"]
    assert refused(cup.send("POST", "/entry/team/join", "cy", code=code))[1] == "team_full"
    assert refused(cup.send("POST", "/entry/team/join", "cy", code="nope")) == (404, "unknown_team", "code")
    assert refused(cup.send("PUT", "/entry/team", "cy", name="OWLS"))[1] == "name_taken"
    assert cup.submission(early, "bob")["name"] == "Owls"
    cup.judged("bob", 4)
    assert cup.board() == [(1, "Owls", 4)]
    assert refused(cup.send("DELETE", "/entry/team", "bob"))[1] == "has_submitted"
    assert refused(cup.edit(team_size=1))[1] == "team_too_large"
    assert cup.do("PUT", "/members/ada/team", team=None)["name"] == "ada"
    assert cup.send("GET", f"//submissions/{early}", "ada").status_code == 404
    assert refused(cup.send("POST", "/entry/team/join", "ada", code=code))[1] == "unknown_team"
    assert cup.do("PUT", "/members/bob/team", team=None)["name"] == "bob"
    assert cup.board() == [(1, "bob", 4)]
    assert cup.acts() == ["member_placed"] * 2


@on_sqlite
def test_a_team_without_submissions_can_be_left_and_then_its_name_is_free(cup):
    cup.set(team_size=3)
    team(cup, "Owls", "ada", "bob")
    assert [cup.do("DELETE", "/entry/team", who)["name"] for who in ("ada", "bob")] == ["ada", "bob"]
    cup.submit("ada")
    team(cup, "Owls", "bob")
    assert [entrant["name"] for entrant in cup.get("/entrants")["entrants"]] == ["ada", "Owls"]


@on_sqlite
def test_a_team_that_is_out_of_the_contest_takes_no_new_member(cup):
    cup.edit(team_size=2, ends_at=soon(hours=1))
    owls, bats = team(cup, "Owls", "ada"), team(cup, "Bats", "bob")
    cup.do("POST", f"/entrants/{cup.entrant('bob')}/disqualify", reason="Copied.")
    assert refused(cup.send("POST", "/entry/team/join", "cy", code=bats))[1] == "disqualified"
    cup.user("cy")
    cy = cup.do("POST", "/entrants", username="cy")["id"]
    cup.do("PUT", f"/entrants/{cy}/deadline", ends_at=soon(hours=2))
    cup.close()
    assert refused(cup.send("POST", "/entry/team/join", "cy", code=owls))[1] == "contest_closed"


@on_sqlite
def test_an_invitation_lets_one_in_until_it_is_renewed(cup):
    cup.edit(access="invitation")
    code = cup.get("/invitation")["code"]
    assert refused(cup.upload("ada"))[:2] == (403, "invitation_needed")
    assert cup.get("//contests", "ada")["contests"] == []
    assert refused(cup.send("POST", "/join", "ada", code="wrong é")) == (403, "bad_invitation", "code")
    assert cup.do("POST", "/join", "ada", code=code) == cup.do("POST", "/join", "ada", code=code)
    assert cup.do("POST", "/invitation")["code"] != code
    assert cup.send("POST", "/join", "bob", code=code).status_code == 403
    assert cup.do("POST", "/entrants", username="BOB")["name"] == "bob"
    assert [cup.upload(who).status_code for who in ("ada", "bob")] == [202, 202]
    assert cup.acts() == ["contest_edited", "invitation_renewed", "entrant_added"]
