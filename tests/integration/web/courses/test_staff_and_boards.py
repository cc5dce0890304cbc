import io
import zipfile

import pytest

from judge.store.models import Role
from tests.support.cup import refused, soon
from tests.support.forms import be


@pytest.fixture
def assisted(course):
    course.user("ta")
    for _ in range(2):
        assert course.do("PUT", "/staff/ta") == {"staff": ["ta"]}
    return course


def test_staff_answer_extend_view_and_grade_and_change_nothing_else(assisted):
    course = assisted
    number, question = course.judged("ada", 7), course.do("POST", "/questions", "ada", text="Why?")["id"]
    course.do("PUT", f"/questions/{question}/answer", "ta", text="So.")
    assert course.extend("ada", soon(days=1), "ta").is_success
    assert course.get(f"//submissions/{number}/cases?set=provisional", "ta")["total"] == 40
    assert course.do("PUT", "/members/ada/mark", "ta", mark=65, reason="Style.")["mark"] == 65
    assert [(each["slug"], each["staff"], each["manager"]) for each in course.get("//contests", "ta")["contests"]] == [
        ("test", False, False),
        ("course", True, False),
    ]
    for method, path in [
        ("PUT", "/staff/ada"),
        ("GET", "/spec"),
        ("GET", "//contests/test/entrants"),
        ("GET", "//log"),
    ]:
        assert course.send(method, path, "ta").status_code == 403
    assert course.do("DELETE", "/staff/ta") == {"staff": []}
    assert refused(course.send("GET", "/entrants", "ta"))[:2] == (403, "organiser_only")
    assert [act for act in course.acts() if "staff" in act] == ["staff_added", "staff_removed"]


def test_an_entry_of_staff_is_pointed_out_on_the_board_and_is_not_theirs_to_mark(course):
    course.judged("ada", 5)
    course.do("PUT", "/staff/ada")
    assert [row["organiser"] for row in course.get("/leaderboard")["rows"] if row["rank"]] == [True]
    for response in (
        course.send("PUT", "/members/ada/mark", "ada", mark=1, reason="Me."),
        course.extend("ada", None, "ada"),
    ):
        assert refused(response)[:2] == (403, "own_entry")


def test_an_organiser_cannot_reach_another_contest_through_an_account_on_its_staff(course):
    course.user("other", Role.ORGANISER)
    course.do("POST", "//contests", "other", slug="theirs", title="Theirs", game="mastermind", baselines=[])
    assert refused(course.send("PUT", "//contests/theirs/staff/ada", "other"))[:2] == (409, "password_given")
    issued = course.do("POST", "//users/ada/reset-password")["password"]
    course.send("PUT", "//account/password", "ada", old_password=issued, new_password="battery staple")
    course.do("PUT", "//contests/theirs/staff/ada", "other")
    assert refused(course.send("POST", "//users/ada/reset-password"))[:2] == (403, "not_your_account")


def test_lists_the_board_and_exports_filter_by_section(assisted):
    course = assisted
    sent = {name: course.judged(name, cost) for name, cost in (("ada", 4), ("bob", 5), ("cy", 6))}
    assert list(course.people("?section=B")) == ["bob", "cy"]
    assert [row["rank"] for row in course.get("/leaderboard?section=B", "ta")["rows"] if row["rank"]] == [2, 3]
    assert len(course.get("/entrants?section=A", "ta")["entrants"]) == 2
    assert [each["id"] for each in course.get("/submissions?section=A", "ta")["submissions"]] == [
        sent["cy"],
        sent["ada"],
    ]
    with zipfile.ZipFile(io.BytesIO(course.send("GET", "/sources.zip?section=A").content)) as archive:
        assert len(archive.namelist()) == 3
    assert "Ada" not in course.send("GET", "/standings.csv?section=B").text
    assert refused(course.send("GET", "/leaderboard?section=B", "ada"))[:2] == (403, "organiser_only")


def test_a_section_has_the_flags_that_name_one_of_its_members(assisted):
    course = assisted
    course.judged("ada", 4)

    def flagged(section):
        found = course.get(f"/flags?section={section}", "ta")["flags"]
        return {member["username"] for flag in found for side in flag["submissions"] for member in side["members"]}

    assert (flagged("A"), flagged("B")) == ({"ada"}, set())
    course.judged("bob", 5)
    assert flagged("B") == {"ada", "bob"}


def test_a_board_for_members_is_refused_to_others_until_they_enter(course):
    course.change(access="public", board="members")
    number = course.judged("ada", 5)
    paths = "/leaderboard", "/history", f"//submissions/{number}/compare/{number}"
    assert [course.send("GET", path, "zed").status_code for path in paths] == [403, 403, 404]
    assert course.send("GET", "/leaderboard", None).status_code == 401
    course.judged("zed", 6)
    assert [course.send("GET", path, "zed").status_code for path in paths] == [200, 200, 200]
    assert refused(course.edit(board="public")) == (409, "too_late", "board")


def test_each_sees_their_own_row_among_rows_that_tell_nothing_of_whose_they_are(course, web, database):
    course.change(board="own_row", open_sources=False)
    others, own = [course.judged("ada", 4), course.judged("cy", 8)], course.judged("bob", 6)
    course.elapse(hours=2)
    named = [row for row in course.get("/leaderboard")["rows"] if row["rank"]]
    first, mine, last = (row for row in course.get("/leaderboard", "bob")["rows"] if row["rank"])
    assert (mine, mine["submission"]) == (named[1], own)
    for row, real in ((first, named[0]), (last, named[2])):
        assert [row[name] for name in ("rank", "score")] == [real[name] for name in ("rank", "score")]
        assert all(row[name] != real[name] for name in ("name", "entrant", "submission", "submitted_at", "bytes"))
    assert [trail["name"] for trail in course.get("/history", "bob")["leaders"]] == [mine["name"]]
    assert course.send("GET", f"//submissions/{others[0]}/cases?set=final", "bob").status_code == 404
    assert refused(course.send("GET", "/archive.zip", "bob"))[:2] == (403, "private_board")
    be(web, database, "teacher")
    projected = web.get("/contests/course/leaderboard/projector").text
    assert (projected.count("Anonymous"), any(row["name"] in projected for row in named)) == (3, False)
