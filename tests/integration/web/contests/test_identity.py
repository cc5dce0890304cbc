"""Names that differ, entrants that are removed, passwords that others have seen, and what staff are shown."""

import io
import re
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest

from judge.store.models import Role
from tests.support.cup import refused, soon
from tests.support.forms import alert, be, post
from tests.support.rows import FIRST_FIT, add_contest

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])

DESK = "/contests/test/organise"
DISGUISES = [
    "Owl",
    "OWL",
    "Ow\u200dl",
    "O\u200cwl\ufe0f",
    "Ｏｗｌ",
    "\U0001d40ewl",
    "Owl\u3164",
    "Owl\u2800",
    " owl\xa0",
]


def roster(cup, text, who="root"):
    return cup.send("POST", "/roster", who, files={"file": ("class.csv", text.encode())})


def rename(cup, who, name):
    return cup.send("PUT", "//account/display-name", who, display_name=name)


def names(cup):
    return [entrant["name"] for entrant in cup.get("/entrants")["entrants"]]


def signs_in(cup, name, password):
    be(cup.web, cup.database, None)
    return post(cup.web, "/login", name=name, password=password).status_code == 303


@on_sqlite
@pytest.mark.parametrize("holder", ["display name", "sign-in name", "team"])
def test_a_name_that_an_entrant_has_cannot_be_chosen(cup, holder):
    cup.set(team_size=2)
    cup.submit(owner := "owl" if holder == "sign-in name" else "ada")
    cup.submit("bob")
    if holder == "team":
        cup.do("PUT", "/entry/team", owner, name="Owl")
    else:
        rename(cup, owner, "Owl" if holder == "display name" else "Something else")
    before = names(cup)
    for name in DISGUISES:
        assert rename(cup, "bob", name).status_code == 409, name
        assert cup.send("PUT", "/entry/team", "bob", name=name).status_code == 409, name
        assert roster(cup, f"name,nickname\nCy Young,{name}\n").status_code == 422, name
        if holder != "team":
            assert cup.send("PUT", "/members/bob/team", team=name).status_code == 409, name
            assert roster(cup, f"name,team\nCy Young,{name}\n").status_code == 422, name
    if holder != "sign-in name":
        assert roster(cup, "name,username\nCy Young,OWL\n").status_code == 422
    assert names(cup) == before
    assert rename(cup, owner, "OWL").status_code == 200


@on_sqlite
def test_nobody_signs_up_under_a_display_name(cup, web):
    rename(cup, "ada", "Ow\u200dl")
    assert post(web, "/signup", name="owl", password="correct horse").status_code == 409


@on_sqlite
def test_a_rosters_nicknames_differ_and_can_be_exchanged(cup):
    assert "Row 3: Another entrant has" in roster(cup, "name,nickname\nAda,Owl\nBob,ow\u200dl\n").text
    roster(cup, "name,nickname\nAda,Owl\nBob,Bat\n")
    roster(cup, "name,nickname\nAda,Bat\nBob,Owl\n")
    assert names(cup) == ["Bat", "Owl"]
    assert "site's own bots" in roster(cup, "name,nickname\nCy,Minimax\n").text


@on_postgresql
def test_someone_who_enters_under_a_taken_name_is_numbered_in_that_contest(cup, web):
    cup.set(team_size=2)
    for who, name in [("ada", "Owl"), ("bob", "Ow\u200dl"), ("cy", "owl")]:
        assert rename(cup, who, name).status_code == 200
    for cost, who in enumerate(("ada", "bob", "cy"), 3):
        cup.judged(who, cost)
    assert [name for _, name, _ in cup.board()] == ["Owl", "Ow\u200dl (2)", "owl (3)"]
    assert "owl (3)" in web.get("/").text
    assert (cup.get("/entry", "cy")["name"], cup.get("//account", "cy")["display_name"]) == ("owl (3)", "owl")
    assert rename(cup, "cy", "OWL (2)").status_code == 409
    rename(cup, "cy", "Bat")
    assert cup.send("POST", "//account/delete", "bob", name="bob").is_success
    assert [name for _, name, _ in cup.board()] == ["Owl", "Deleted account #2", "Bat"]


@on_postgresql
def test_namesakes_who_enter_at_once_still_differ(cup):
    people = [f"user{number}" for number in range(6)]
    for who in people:
        rename(cup, who, "Owl")
    with ThreadPoolExecutor(len(people)) as pool:
        list(pool.map(cup.submit, people))
    assert len(set(names(cup))) == len(people)


@on_sqlite
def test_someone_who_leaves_a_team_of_their_own_name_is_numbered(cup):
    cup.set(team_size=2)
    cup.do("POST", "/entry/team/join", "bob", code=cup.do("PUT", "/entry/team", "ada", name="Ada")["team_code"])
    assert cup.do("DELETE", "/entry/team", "ada")["name"] == "ada (2)"


@on_sqlite
def test_staff_see_who_it_really_is(cup, web, database):
    roster(cup, "name,id,nickname\nAda Lovelace,1815,Owl\nBob Bell,1847,Bat\n")
    first, second = cup.judged("ada.lovelace"), cup.judged("bob.bell")
    question = cup.do("POST", "/questions", "ada.lovelace", text="Why?")["id"]
    cup.do("PUT", f"/questions/{question}/answer", text="So.", public=True)
    cup.do("POST", "/rejudge", reason="Again.")
    cup.play()
    places = "questions", "flags", "submissions", "rejudge", f"submissions/{first}/compare/{second}"
    shared = "/contests/test/news", f"/submissions/{first}"
    be(web, database, "root")
    for path in (*(f"{DESK}/{place}" for place in places), *shared):
        assert "Ada Lovelace (ada.lovelace, id 1815)" in web.get(path).text, path
    assert b"Ada Lovelace" in ZipFile(io.BytesIO(cup.send("GET", "/sources.zip").content)).read("index.csv")
    roster(cup, "name,username\nCy Young,s03\n")
    assert [user["name"] for user in cup.get("//users?search=young")["users"]] == ["s03"]
    for path in ("/questions", "/flags", "/submissions"):
        assert "Ada Lovelace" in str(cup.get(path)), path
    be(web, database, "bob.bell")
    seen = [*(web.get(path).text for path in shared), str(cup.get("/questions", "bob.bell"))]
    assert re.findall("(?i)lovelace", " ".join(seen)) == []


@on_sqlite
def test_staff_find_a_pupil_by_a_plain_spelling(cup, web, database):
    roster(cup, "name\nŁukasz Żak\nBob Bell\n")
    be(web, database, "root")
    found = web.get(f"{DESK}/entrants?search=lukasz zak").text
    assert ("Łukasz Żak" in found, "Bob Bell" in found) == (True, False)


@on_sqlite
def test_a_copied_pair_is_one_flag(cup):
    def flagged():
        flags = cup.get("/flags")["flags"]
        return [(flag["kind"], [each["name"] for each in flag["submissions"]]) for flag in flags]

    cup.judged("ada", 5)
    cup.judged("bob", 5)
    assert flagged() == [("source", ["ada", "bob"])]
    cup.judged("cy", 5, source=FIRST_FIT + b"other = 1\n")
    assert flagged() == [("source", ["ada", "bob"]), ("moves", ["ada", "cy"])]


@on_postgresql
def test_a_removed_entrant_is_gone_and_loses_no_work(cup, web):
    cup.edit(access="invitation", ends_at=soon(hours=1))
    text = "name,id,nickname\nAda,1,Owl\nBob,2,Bat\n"
    roster(cup, text)
    own, _ = cup.judged("ada", 4), cup.judged("bob", 6)
    ada = cup.entrant("ada")
    cup.do("PUT", f"/entrants/{ada}/deadline", ends_at=soon(days=9))
    assert refused(cup.send("DELETE", f"/entrants/{ada}", "bob"))[:2] == (403, "organiser_only")
    assert cup.do("DELETE", f"/entrants/{ada}")["name"] == "Owl"

    assert (cup.board(), names(cup), cup.get("/flags")["flags"]) == ([(1, "Bat", 6)], ["Bat"], [])
    assert [each["roster_name"] for each in cup.get("/standings.json")["people"]] == ["Bob"]
    assert [each["name"] for each in cup.get("/submissions")["submissions"]] == ["Bat"]
    assert "Owl" not in str(ZipFile(io.BytesIO(cup.send("GET", "/sources.zip").content)).namelist())
    assert refused(cup.upload("ada"))[1] == "invitation_needed"
    assert refused(cup.send("DELETE", f"/entrants/{ada}"))[:2] == (404, "unknown_entrant")
    assert [cup.send("GET", f"//submissions/{own}/source", who).status_code for who in ("ada", "bob")] == [200, 404]

    cup.close()
    cup.settle()
    assert (cup.state(), cup.board()) == ("final", [(1, "Bat", 6)])
    assert refused(cup.send("POST", "/join", "ada", code=cup.get("/invitation")["code"]))[:2] == (403, "removed")
    assert [each["password"] for each in roster(cup, text).json()["members"]] == [None, None]
    assert cup.board() == [(1, "Owl", 4), (2, "Bat", 6)]
    assert "entrant_removed" in cup.acts()


@on_sqlite
def test_a_removed_team_keeps_its_name_only_if_it_has_submitted(cup, web):
    cup.set(team_size=2)
    roster(cup, "name,team\nAda,Owls\nBob,Owls\nCy,Bats\nDi,Bats\n")
    cup.judged("ada")
    code = cup.get("/entry", "ada")["team_code"]
    assert "Owls" in web.get("/").text
    for who in ("ada", "cy"):
        cup.do("DELETE", f"/entrants/{cup.entrant(who)}")
    assert (names(cup), "Owls" in web.get("/").text) == ([], False)
    assert refused(cup.send("POST", "/entry/team/join", "eve", code=code))[1] == "unknown_team"
    assert "a team that was removed" in roster(cup, "name,team\nFay,Owls\n").text
    assert roster(cup, "name,team\nFay,Bats\n").is_success
    assert len(cup.do("POST", "/entrants", username="bob")["members"]) == 2
    assert names(cup) == ["Owls", "Bats"]


@pytest.fixture
def schools(cup):
    """Olga runs `test`, with the pupil Ada. Otto runs `other`, by invitation. This is the password on Ada's slip."""
    cup.user("olga", Role.ORGANISER)
    cup.user("otto", Role.ORGANISER)
    cup.set(organiser_id=1)
    add_contest(cup.database, "other", organiser_id=2, invitation="aaaa-bbbb-cccc")
    return roster(cup, "name\nAda\n", "olga").json()["members"][0]["password"]


def join_other(cup):
    return cup.send("POST", "//contests/other/join", "ada", code="aaaa-bbbb-cccc")


def choose_password(cup, old):
    cup.do("PUT", "//account/password", "ada", old_password=old, new_password="correct horse")


@on_sqlite
def test_a_reset_opens_no_other_organisers_contest(cup, schools):
    choose_password(cup, schools)
    assert join_other(cup).is_success
    assert cup.send("POST", "//users/ada/reset-password", "olga").status_code == 403
    assert [each["password"] for each in cup.do("POST", "/roster/reset-passwords", "olga")["members"]] == [None]
    assert cup.send("POST", "//users/ada/reset-password", "otto").status_code == 403
    assert signs_in(cup, "ada", "correct horse")
    assert signs_in(cup, "ada", cup.do("POST", "//users/ada/reset-password")["password"])


@on_sqlite
def test_a_password_that_the_organiser_knows_opens_no_other_contest(cup, web, database, schools):
    given = cup.do("POST", "//users/ada/reset-password", "olga")["password"]
    planted = {"Authorization": "Bearer " + cup.do("POST", "//account/tokens", "ada", label="Olga's")["token"]}
    assert join_other(cup).status_code == 409
    assert refused(cup.send("POST", "//contests/other/entrants", "otto", username="ada"))[1] == "password_given"
    assert refused(cup.send("PUT", "//users/ada/role", role="organiser"))[1] == "password_given"
    be(web, database, "ada")
    assert "choose their own password" in alert(post(web, "/contests/other/join", code="aaaa-bbbb-cccc"))[1]
    choose_password(cup, given)
    assert join_other(cup).is_success
    assert web.get("/api/v1/contests/other", headers=planted).status_code == 401


@on_sqlite
def test_the_sites_own_public_contest_is_no_other_organisers(cup, schools):
    add_contest(cup.database, "open")
    cup.slug = "open"
    cup.submit("ada")
    assert cup.send("POST", "//users/ada/reset-password", "olga").is_success


@on_postgresql
def test_a_whole_class_gets_new_passwords(cup, schools):
    roster(cup, "name,id\nBob,7\n", "olga")
    cup.submit("bob")
    cup.submit("stranger")
    ada, bob, stranger = cup.do("POST", "/roster/reset-passwords", "olga")["members"]
    assert (bob["roster_id"], stranger["password"]) == ("7", None)
    assert [signs_in(cup, "ada", each) for each in (schools, ada["password"])] == [False, True]
    assert [cup.send("GET", "//account", who).status_code for who in ("bob", "stranger")] == [401, 200]
    assert cup.send("POST", "//account/delete", "stranger", name="stranger").is_success
    assert [bool(each["password"]) for each in cup.do("POST", "/roster/reset-passwords")["members"]] == [
        True,
        True,
        False,
    ]


@on_sqlite
def test_a_contests_log_shows_its_password_resets(cup, web, database, schools):
    cup.user("outsider")
    for name, who in [("ada", "olga"), ("ada", "root"), ("outsider", "root")]:
        cup.do("POST", f"//users/{name}/reset-password", who)
    resets = [(act["actor"], act["subject"]) for act in cup.get("/log")["acts"] if act["act"] == "password_reset"]
    assert resets == [("root", "ada"), ("olga", "ada")]
    be(web, database, "olga")
    assert web.get(f"{DESK}/log").text.count("Password reset") == 2
