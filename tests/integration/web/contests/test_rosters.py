"""Who a roster's rows are: the preview, conflicts, corrections and aliases, through the API and the pages."""

import html
import re

import pytest

from judge.store.models import Role
from tests.support import INPUTS
from tests.support.cup import refused
from tests.support.forms import alert, be, post
from tests.support.rows import add_contest

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

MORNING = (INPUTS / "rosters/first-class.csv").read_text()
EVENING = (INPUTS / "rosters/second-class.csv").read_text()
PAGE = "/contests/test/organise/roster"


def send(cup, text, query="", who="root", **answers):
    files = {"file": ("class.csv", text.encode())} | {name: (None, value) for name, value in answers.items()}
    return cup.send("POST", f"/roster{query}", who, files=files)


def imported(cup, text, *fields, **answers):
    response = send(cup, text, **answers)
    assert response.status_code == 200, response.text
    return [tuple(member[field] for field in fields) for member in response.json()["members"]]


def preview(cup, text, **answers):
    response = send(cup, text, "?preview=true", **answers)
    assert "rows" in response.json(), response.text
    return response.json()


def actions(cup, text, **answers):
    return [row["action"] for row in preview(cup, text, **answers)["rows"]]


def grades(cup):
    people = cup.get("/standings.json")["people"]
    return sorted((each["roster_id"], each["roster_name"], each["row"] and each["row"]["cost"]) for each in people)


def usernames(cup):
    return [user["name"] for user in cup.get("//users")["users"] if user["role"] == "entrant"]


def teams(cup):
    entrants = cup.get("/entrants")["entrants"]
    return {each["name"]: sorted(member["username"] for member in each["members"]) for each in entrants}


def open_next(cup, slug="next", **fields):
    add_contest(cup.database, slug, **fields)
    cup.slug = slug


def test_an_id_of_another_name_stops_the_import(cup):
    imported(cup, MORNING)
    cup.judged("morning.one", 4)
    before = grades(cup)
    response = send(cup, EVENING)
    assert grades(cup) == before == [("1", "Morning One", 4), ("2", "Morning Two", None)]
    assert refused(response) == (409, "roster_conflict", "file")
    assert "Row 2 (Evening One): The id '1' belongs to Morning One (morning.one)." in response.text
    assert actions(cup, EVENING) == ["conflict", "conflict", "new"]
    assert send(cup, EVENING, different="2").status_code == 409

    assert imported(cup, EVENING, "username", different="all", skip="4") == [("evening.one",), ("evening.two",)]
    assert grades(cup) == [("1", "Evening One", None), before[0], ("2", "Evening Two", None), before[1]]
    assert (actions(cup, MORNING), actions(cup, EVENING)) == (["matched"] * 2, ["matched", "matched", "new"])


def test_a_username_of_another_name_is_a_conflict_in_the_next_contest(cup):
    imported(cup, "username,name\ns01,Ada Lovelace\n")
    open_next(cup)
    text = "username,name\ns01,Bob Bell\n"
    assert send(cup, text).status_code == 409
    ((username, password),) = imported(cup, text, "username", "password", different="2")
    assert (username, bool(password)) == ("s012", True)
    assert imported(cup, text, "username", "password", same="2") == [("s012", None)]
    cup.slug = "test"
    assert grades(cup) == [("", "Ada Lovelace", None)]


def test_a_preview_changes_nothing_and_refuses_what_the_import_would(cup):
    cup.set(team_size=2)
    text = "name,team\nAda,Owls\nBob,Owls\n"
    plan = send(cup, text, "?preview=true").json()
    assert (usernames(cup), teams(cup), cup.acts()) == ([], {}, [])
    assert [(row["row"], row["action"], row["team"]) for row in plan["rows"]] == [
        (2, "new", "Owls"),
        (3, "new", "Owls"),
    ]
    assert "Row 4: Owls is full" in send(cup, f"{text}Cy,Owls\n", "?preview=true").text
    imported(cup, text, plan=plan["plan"])
    assert refused(send(cup, text, plan=plan["plan"]))[:2] == (409, "stale_plan")


def test_a_corrected_name_keeps_the_account_and_holds_in_every_contest(cup):
    imported(cup, "id,name\n1,Ada Lovelase\n2,bob bell\n")
    cup.judged("ada.lovelase", 4)
    open_next(cup)
    text = "id,name\n1,Ada Lovelace\n2,Bob Bell\n"
    assert actions(cup, text) == ["conflict", "renamed"]
    (ada, _) = preview(cup, text, same="all")["rows"]
    assert ada["changes"] == ["Known from test.", "Name: 'Ada Lovelace', in place of 'Ada Lovelase'."]
    assert imported(cup, text, "username", "password", same="all") == [("ada.lovelase", None), ("bob.bell", None)]
    cup.slug = "test"
    assert grades(cup) == [("1", "Ada Lovelace", 4), ("2", "Bob Bell", None)]


def test_a_name_alone_never_picks_among_people(cup):
    imported(cup, "name\nWei Li\nAda Lovelase\n")
    assert actions(cup, "name,id\nWei Li,1\nWei Li,2\n") == ["conflict"] * 2
    assert "same person as row 2" in send(cup, "name,id\nWei Li,1\nWei Li,2\n", same="all").text
    assert actions(cup, "name,username\nWei Li,wli\n") == ["conflict"]
    plan = preview(cup, "name\nWei Li\nAda Lovelace\n")
    assert [each["username"] for each in (*plan["absent"], *plan["rows"][1]["candidates"])] == ["ada.lovelase"] * 2
    imported(cup, "name\nWei Li\nAda Lovelace\n", same="3=ada.lovelase")
    open_next(cup)
    assert actions(cup, "name\nWei Li\n") == ["conflict"]
    assert imported(cup, "name\nWei Li\n", "username", same="all") == [("wei.li",)]
    assert usernames(cup) == ["ada.lovelase", "wei.li"]


def test_a_class_that_is_numbered_anew_keeps_its_accounts(cup):
    imported(cup, "id,name\n001,Ada\n002,Bob\n")
    assert imported(cup, "id,name\n1,Ada\n2.0,Bob\n", "roster_id", "password") == [("001", None), ("002", None)]
    cup.judged("ada", 4)
    text = "id,name\n1,Bob\n2,Ada\n"
    assert actions(cup, text) == ["conflict"] * 2
    imported(cup, text, same="all")
    assert grades(cup) == [("1", "Bob", None), ("2", "Ada", 4)]


def test_pupils_are_known_in_their_organisers_contests_only(cup):
    cup.user("olga", Role.ORGANISER)
    cup.user("otto", Role.ORGANISER)
    cup.set(organiser_id=1)
    imported(cup, MORNING)  # By an admin, for Olga.
    open_next(cup, organiser_id=1)
    assert imported(cup, MORNING, "username", "password", who="olga") == [("morning.one", None), ("morning.two", None)]
    open_next(cup, "other", organiser_id=2)
    for who in ("otto", "root"):
        assert "morning." not in str(preview(cup, EVENING, who=who))
        assert actions(cup, MORNING, who=who) == ["new"] * 2
    assert refused(send(cup, MORNING, who="otto", same="2=morning.one"))[:2] == (422, "bad_roster")


@pytest.mark.parametrize(
    ("answers", "told"),
    [
        ({"same": "x"}, "'x' is not a row number"),
        ({"skip": "0"}, "'0' is not a row number"),
        ({"different": "2=ada"}, "'2=ada' is not a row number"),
        ({"skip": "1"}, "row 1 of the file is not a person"),
        ({"same": "2", "skip": "2"}, "row 2 is given two answers"),
        ({"same": "2"}, "Say who it is the same as"),
    ],
)
def test_a_bad_answer_is_named(cup, answers, told):
    response = send(cup, MORNING, **answers)
    assert (response.status_code, told in response.text, usernames(cup)) == (422, True, [])


def test_a_corrected_team_keeps_its_submissions(cup):
    cup.set(team_size=2)
    imported(cup, "name,team\nAda,Owsl\nBob,Owsl\nCy,bats\nDi,bats\n")
    cup.judged("ada", 4)
    cup.judged("cy", 6)
    imported(cup, "name,team\nAda,Owls\nBob,Owls\nCy,Bats\nDi,ＢＡＴＳ\n")
    assert cup.board() == [(1, "Owls", 4), (2, "Bats", 6)]
    imported(cup, "name,team\nAda,Bats\nBob,Bats\nCy,Owls\nDi,Owls\n")
    assert cup.board() == [(1, "Bats", 4), (2, "Owls", 6)]
    assert "would be left with nobody" in send(cup, "name,team\nAda,X\nBob,Y\n").text
    assert teams(cup) == {"Bats": ["ada", "bob"], "Owls": ["cy", "di"]}


def test_real_names_reach_no_public_page(cup, web):
    text = 'name,username,display name\nAda Lovelace,,\nBob Bell,,"bell, bob"\n,cy.young,\nDi Dunn,,Owl\n'
    people = imported(cup, text, "username", "display_name")
    sent = [cup.judged(username) for username, _ in people]
    cup.close()
    cup.settle()
    paths = ["/", "/contests/test/leaderboard", "/contests/test/leaderboard/projector", "/contests/test/compare"]
    paths += [f"/api/v1/contests/test/{path}" for path in ("leaderboard", "history")]
    public = " ".join(web.get(path).text for path in (*paths, *(f"/submissions/{number}" for number in sent)))
    assert re.findall("(?i)lovelace|bell\\b|cy.young|dunn", public) == []
    assert {name for _, name, _ in cup.board()} == {alias for _, alias in people} >= {"Owl"}

    cup.do("PUT", "//account/display-name", "ada.lovelace", display_name="Countess")
    assert imported(cup, text, "roster_name", "display_name")[0] == ("Ada Lovelace", "Countess")


def test_sections_and_addresses_are_stored_corrected_and_shown(cup):
    text = (INPUTS / "rosters/canvas.csv").read_text()
    assert imported(cup, text, "username", "section", "email") == [
        ("one.pupil", "Section A", "p1@school.example"),
        ("two.pupil", "Section B", "p2@school.example"),
    ]
    moved = text.replace("Section B,", "Section C,")
    assert [row["changes"] for row in preview(cup, moved)["rows"]] == [
        [],
        ["Section: 'Section C', in place of 'Section B'."],
    ]
    assert "test student" in send(cup, moved).json()["notes"][-1]
    imported(cup, 'name,id\n"Two, Pupil",S0002')
    people = sorted((each["section"], each["email"]) for each in cup.get("/standings.json")["people"])
    assert people == [("Section A", "p1@school.example"), ("Section C", "p2@school.example")]


def test_a_name_with_its_address_is_known_in_the_next_contest(cup):
    text = "name,email,groups\nBo Li,a@x.example,Red\nBo Li,b@x.example,Red\n"
    first = imported(cup, text, "username", "email", "team", "section")
    assert first == [(name, address, None, "Red") for name, address, *_ in first]
    open_next(cup, team_size=2)
    assert imported(cup, text, "username", "email", "team", "section") == [(*each[:2], "Red", "") for each in first]


def test_the_api_asks_which_column_is_which(cup):
    text = "Sukunimi;Etunimi\nLi;Bo\n"
    asked = preview(cup, text)
    assert (asked["rows"], [column["number"] for column in asked["columns"]]) == ([], [1, 2])
    assert "no header says which is which" in asked["question"]
    assert (send(cup, text).json()["error"]["field"], usernames(cup)) == ("columns", [])
    assert imported(cup, text, "roster_name", columns="last=1,first=2,header=1") == [("Bo Li",)]


def test_the_site_previews_again_when_the_columns_change(cup, web):
    shown = hidden_fields(upload(cup, "name,Other\nBo Li,Al Ko\n"))
    bad = post(web, PAGE, **shown, **{"column-roster_id": "1", "column-header": "1"})
    assert (alert(bad)[0], hidden_fields(bad)) == (422, shown)
    changed = post(web, PAGE, **shown, **{"column-name": "2", "column-header": "1"})
    assert usernames(cup) == []
    post(web, PAGE, **hidden_fields(changed))
    assert usernames(cup) == ["al.ko"]


def hidden_fields(page):
    found = re.findall(r'type="hidden" name="(kept|columns|same|different|skip)" value="([^"]*)"', page.text)
    plan = re.findall(r'name="(plan)" value="(\w+)"', page.text)
    return {name: html.unescape(value) for name, value in (*found, *plan)}


def upload(cup, text):
    cup.user("root")
    be(cup.web, cup.database, "root")
    token = re.search(r'name="csrf" value="(\w+)"', cup.web.get(PAGE).text)[1]
    return cup.web.post(PAGE, data={"csrf": token}, files={"file": ("class.csv", text.encode())})


def test_the_site_imports_only_what_it_previewed(cup, web):
    shown = upload(cup, EVENING)
    assert usernames(cup) == []
    imported(cup, MORNING)
    stale = post(web, PAGE, **hidden_fields(shown))
    assert alert(stale) == (409, "The import would no longer do what its preview showed. Nothing was imported.")
    assert ("plan" in hidden_fields(stale), len(usernames(cup))) == (False, 2)

    answered = post(web, PAGE, **hidden_fields(stale), all="different")
    changed = post(web, PAGE, **hidden_fields(answered), **{"row-2": "skip", "row-3": "different"})
    assert ("2 new, 0 matched, 0 renamed, 1 skipped" in changed.text, len(usernames(cup))) == (True, 2)
    slips = post(web, PAGE, **hidden_fields(changed), **{"row-2": "skip", "row-3": "different"})
    assert re.findall(r"<strong><bdi>(.*?)</bdi></strong> · id <bdi>(\d)", slips.text) == [
        ("Evening Two", "2"),
        ("Evening Three", "3"),
    ]
    assert alert(post(web, PAGE, kept="é")) == (422, "Choose the file with your class list.")


def test_the_public_ids_of_entrants_do_not_follow_the_class_list(cup):
    names = [f"Pupil {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    cup.do("POST", "/roster", files={"file": ("class.csv", "\n".join(["name", *names]).encode())})
    entrants = sorted(cup.get("/entrants")["entrants"], key=lambda entrant: entrant["id"])
    by_id = [entrant["members"][0]["roster_name"] for entrant in entrants]
    assert by_id != sorted(by_id) == names


def test_a_roster_never_merges_two_scores_and_says_when_a_score_may_move(cup):
    cup.set(team_size=2)
    imported(cup, MORNING)
    cup.judged("morning.one", 4)
    text = "ID,Name,Group\n1,Morning One,Period 3\n2,Morning Two,Period 3\n"
    assert ["has submissions" in row["changes"][-1] for row in preview(cup, text)["rows"]] == [True, False]
    cup.judged("morning.two", 6)
    for query in ("?preview=true", ""):
        assert "would keep only one score" in send(cup, text, query).text
    assert grades(cup) == [("1", "Morning One", 4), ("2", "Morning Two", 6)]


def test_a_username_with_another_id_is_a_conflict_where_no_name_can_tell(cup):
    imported(cup, "Username,ID\nstudent1,100\n")
    assert actions(cup, "Username,ID,Name\nstudent1,200,New Person\n") == ["conflict"]
    assert actions(cup, "Username,ID,Name\nstudent1,100,Old Person\n") == ["matched"]


def test_a_nickname_that_is_nearly_the_real_name_is_not_used(cup):
    rows = "Grace Hopper,Grace B. Hopper", "José García,Jose Garcia", "Alan Turing,Alan Turnig", "Ada Lovelace,Ada"
    shown = [name for (name,) in imported(cup, "\n".join(["name,display name", *rows]), "display_name")]
    assert [name[-1].isdigit() for name in shown] == [True, True, True, False]


def test_names_that_differ_in_their_dash_are_the_same(cup):
    assert "Another entrant has" in send(cup, "name,nickname\nAda,coin-flip\nBob,coin\u2010flip\n").text


CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n"


def test_a_namesake_with_another_id_or_address_is_never_matched(cup):
    imported(cup, CANVAS + '"Turing, Alan",12,,alan@x.example,A')
    assert actions(cup, CANVAS + '"Turing, Alan",99,,other@x.example,B') == ["new"]
    [row] = preview(cup, 'name,email\n"Turing, Alan",other@x.example')["rows"]
    assert (row["action"], "whose e-mail address is 'alan@x.example'" in row["conflict"]) == ("conflict", True)


@pytest.mark.parametrize(
    "text",
    [
        "First name,Last name,Email address\nAda,Lovelace,ADA@x.example",
        'name,email\n"King, Ada",ada@x.example',
        CANVAS + '"Lovelace, Ada",77,,ada@x.example,A',
    ],
)
def test_a_known_address_is_a_conflict_for_its_organiser_only(cup, text):
    cup.user("olga", Role.ORGANISER)
    cup.user("otto", Role.ORGANISER)
    cup.set(organiser_id=1)
    imported(cup, CANVAS + '"Lovelace, Ada",11,,ada@x.example,A')
    open_next(cup, "other", organiser_id=2)
    assert actions(cup, text, who="otto") == ["new"]
    open_next(cup, organiser_id=1)
    assert "belongs to Lovelace, Ada (lovelace.ada, in test)" in preview(cup, text)["rows"][0]["conflict"]
    assert imported(cup, text, "username", "password", same="all") == [("lovelace.ada", None)]


def test_siblings_who_share_an_address_are_asked_about_once(cup):
    imported(cup, "name,email\nBo Li,home@x.example")
    text = "name,email\nBo Li,home@x.example\nAl Li,home@x.example"
    assert actions(cup, text) == ["matched", "conflict"]
    imported(cup, text, different="all")
    assert actions(cup, text) == ["matched", "matched"]


def test_only_absent_pupils_of_a_similar_name_are_offered(cup):
    imported(cup, "name\nAda Lovelace\nAlan Turing")
    rows = preview(cup, "name\nGrace Hopper\nAda King\nAllan Turnig")["rows"]
    assert [[each["username"] for each in row["candidates"]] for row in rows] == [[], ["ada.lovelace"], ["alan.turing"]]


def test_a_refused_preview_offers_the_columns(cup, web):
    cup.set(team_size=3)
    shown = upload(cup, "Name,Groups\nAda,7B\nBob,7B\nCy,7B\nDi,7B\n")
    assert ("7B is full" in alert(shown)[1], 'name="column-team"' in shown.text) == (True, True)
    columns = {"column-name": "1", "column-section": "2", "column-header": "1"}
    post(web, PAGE, **hidden_fields(post(web, PAGE, **hidden_fields(shown), **columns)))
    assert len(teams(cup)) == 4


def test_bad_rows_offer_the_columns_and_an_unreadable_file_the_upload_form(cup):
    shown = upload(cup, "Name,ID\nAda,7B\nBob,7B\n")
    assert ("is also in row 2" in alert(shown)[1], 'name="column-roster_id"' in shown.text) == (True, True)
    assert 'type="file"' in upload(cup, ",,\n").text
