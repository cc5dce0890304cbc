"""Rosters, passwords, roles, questions and announcements."""

import re

import pytest

from judge.contests.messages import MAX_UNANSWERED
from judge.store.models import Role
from tests.support.cup import refused
from tests.support.rows import add_contest

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


def roster(cup, text, who="root"):
    return cup.send("POST", "/roster", who, files={"file": ("class.csv", text.encode("utf-8-sig"))})


def imported(cup, text, *fields, who="root"):
    response = roster(cup, text, who)
    assert response.status_code == 200, response.text
    return [tuple(member[field] for field in fields) for member in response.json()["members"]]


def form(cup, path, **fields):
    cup.web.cookies.clear()
    token = re.search(r'name="csrf" value="(\w+)"', cup.web.get("/login").text)[1]
    return cup.web.post(path, data={"csrf": token, **fields})


@on_postgresql
def test_a_roster_makes_accounts_that_can_sign_in_and_can_be_imported_again(cup):
    text = "Name;ID;Display name\r\nZoë Lee;007;Owl\r\nZoë Lee;008;\r\n"
    (name, password), (namesake, _) = imported(cup, text, "username", "password")
    assert (name, namesake) == ("zoë.lee", "zoë.lee2")
    assert imported(cup, text.replace("Owl", "Bat"), "username", "roster_id", "password") == [
        (name, "007", None),
        (namesake, "008", None),
    ]
    cup.judged(name)
    assert cup.board() == [(1, "Bat", 5)]
    assert form(cup, "/login", name=name, password=password).status_code == 303
    assert ' own"' in cup.web.get("/contests/test/leaderboard").text
    assert cup.acts() == ["roster_imported"] * 2


@on_sqlite
def test_a_roster_that_gains_or_loses_a_column_makes_no_second_account(cup):
    fields = "username", "roster_name", "roster_id"
    assert imported(cup, "name\nAda L\n", *fields) == [("ada.l", "Ada L", "")]
    for text in ("name,id\nAda L,1\n", "name\nAda L\n", "username\nada.l\n"):
        assert imported(cup, text, *fields) == [("ada.l", "Ada L", "1")]


@on_sqlite
def test_a_bad_row_is_named_and_nothing_is_imported(cup):
    cup.set(team_size=2)
    cup.user("stranger")
    for text, told in [
        ("name,username\nAda,ada\nBob,stranger\n", "Row 3: The account 'stranger' exists"),
        ("name,username\nAda,ada\nBob,b/b\n", "Row 3: "),
        ("name,team\nAda,Owls\nBob,Owls\nCy,owls\n", "Row 4: Owls is full"),
    ]:
        response = roster(cup, text)
        assert refused(response) == (422, "bad_roster", "file")
        assert response.json()["error"]["message"].startswith(told)
    assert [user["name"] for user in cup.get("//users")["users"]] == ["root", "stranger"]
    assert (cup.get("/entrants")["entrants"], cup.acts()) == ([], [])


@on_sqlite
def test_a_pupil_keeps_their_account_in_the_next_contest(cup):
    text = "name,id,team\nAda,1,Ignored\n"
    imported(cup, text)
    add_contest(cup.database, "next")
    cup.slug = "next"
    assert imported(cup, text, "username", "password", "team") == [("ada", None, None)]


@on_sqlite
def test_full_teams_can_exchange_members(cup):
    cup.set(team_size=2)
    imported(cup, "name,team\nAda,X\nBob,X\nCy,Y\nDi,Y\n")
    imported(cup, "name,team\nAda,X\nBob,Y\nCy,X\nDi,Y\n")
    entrants = cup.get("/entrants")["entrants"]
    assert {each["name"]: {member["username"] for member in each["members"]} for each in entrants} == {
        "X": {"ada", "cy"},
        "Y": {"bob", "di"},
    }
    assert refused(cup.send("PUT", "/members/ada/team", team="Y"))[1] == "team_full"


@on_sqlite
def test_an_organiser_resets_only_the_accounts_that_they_made(cup):
    cup.user("olga", Role.ORGANISER)
    cup.set(organiser_id=1)
    ((old,),) = imported(cup, "name\nAda\n", "password", who="olga")
    cup.submit("ada")
    cup.submit("bob")
    for name in ("bob", "nobody"):
        assert refused(cup.send("POST", f"//users/{name}/reset-password", "olga"))[:2] == (403, "not_your_account")
    new = cup.do("POST", "//users/ada/reset-password", "olga")["password"]
    assert cup.send("GET", "//account", "ada").status_code == 401
    assert [form(cup, "/login", name="ada", password=each).status_code for each in (old, new)] == [401, 303]
    cup.do("POST", "//users/bob/reset-password")
    assert [(act["act"], act["subject"]) for act in cup.get("//log", "olga")["acts"]] == [
        ("password_reset", "ada"),
        ("roster_imported", None),
    ]


@on_sqlite
def test_an_admin_gives_roles_and_closes_sign_up(cup):
    assert refused(cup.send("PUT", "//site", "ada", signup_open="no"))[:2] == (403, "admin_only")
    assert refused(cup.send("PUT", "//users/ada/role", "ada", role="admin"))[:2] == (403, "admin_only")
    assert refused(cup.send("PUT", "//users/root/role", role="entrant"))[:2] == (409, "last_admin")
    assert cup.do("PUT", "//users/ada/role", role="admin")["admin"]
    assert cup.do("PUT", "//site", "ada", signup_open=False) == {"signup_open": False}
    assert form(cup, "/signup", name="new", password="correct horse").status_code == 403
    assert cup.do("PUT", "//site", signup_open=True) == {"signup_open": True}
    assert [act["act"] for act in cup.get("//log")["acts"]] == ["signup_opened", "signup_closed", "role_changed"]


@on_postgresql
def test_a_question_is_answered_privately_or_to_all(cup):
    private, public = (cup.do("POST", "/questions", "ada", text=text)["id"] for text in ("Mine?", "Ours?"))

    def seen(who):
        return [(each["text"], each["asker"], each["answer"]) for each in cup.get("/questions", who)["questions"]]

    assert seen("bob") == []
    cup.do("PUT", f"/questions/{private}/answer", text="Yes.")
    cup.do("PUT", f"/questions/{public}/answer", text="No.", public=True)
    assert seen("ada") == seen("root") == [("Ours?", "ada", "No."), ("Mine?", "ada", "Yes.")]
    assert seen("bob") == seen(None) == [("Ours?", None, "No.")]
    assert refused(cup.send("PUT", f"/questions/{2**63}/answer", text="?"))[1] == "unknown_question"
    assert refused(cup.send("POST", "/announcements", text=" \n")) == (422, "bad_field", "text")
    cup.do("POST", "/announcements", text="One\r\nTwo")
    assert (cup.news(), cup.acts()) == (["One\nTwo"], ["answered", "answered", "announced"])


@on_sqlite
def test_unanswered_questions_are_limited(cup):
    answers = [cup.send("POST", "/questions", "ada", text="Why?").status_code for _ in range(MAX_UNANSWERED + 1)]
    assert answers == [201] * MAX_UNANSWERED + [429]
