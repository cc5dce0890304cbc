import csv
import io
import zipfile
from base64 import b64decode

import pytest

from tests.support.cup import bot, refused, soon
from tests.support.forms import be, form_of


def test_a_bot_earns_the_highest_mark_of_the_references_that_it_is_not_clearly_worse_than(course):
    course.judged("ada", 5, 5, 5, 6)  # A little worse than Top, within luck.
    course.judged("bob", 7)
    assert course.marks() == {"ada": 100, "bob": 60, "cy": None}
    course.judged("cy", 10)
    course.judged("bob", 3)
    assert course.marks() == {"ada": 100, "bob": 100, "cy": 0}
    assert course.get("/entry", "ada")["mark"]["reference"] == "Top"


def test_the_final_decides_a_mark_and_is_told_only_once_it_is_public(course):
    course.change(freeze_at=soon(minutes=30))
    course.judged("ada", 5, final=7)
    assert course.mark("ada") == (100, False)
    course.elapse(hours=2)
    assert (course.mark("ada"), course.marks()["ada"]) == ((100, False), 100)
    assert course.people("?live=true")["ada"]["mark"] == 60
    course.do("POST", "/unfreeze")
    assert course.mark("ada") == (60, True)
    rows = list(csv.DictReader(io.StringIO(course.send("GET", "/standings.csv").content.decode("utf-8-sig"))))
    assert [(row["section"], row["late_seconds"], float(row["mark"])) for row in rows[:1]] == [("A", "0", 60)]


def test_staff_override_a_mark_with_a_reason_that_is_logged_and_not_shown(course):
    course.judged("ada", 7)
    assert refused(course.send("PUT", "/members/ada/mark", mark=70, reason=" ")) == (422, "bad_field", "reason")
    assert refused(course.send("PUT", "/members/root/mark", mark=70, reason="Why."))[:2] == (404, "unknown_entrant")
    for _ in range(2):
        course.do("PUT", "/members/ada/mark", mark=72.5, reason="An oral exam.")
    assert course.mark("ada") == (72.5, True)
    assert "oral" not in course.send("GET", "/entry", "ada").text
    logged = [(each["subject"], each["detail"]) for each in course.get("/log")["acts"] if each["act"] == "mark_set"]
    assert logged == [("ada", "To 72.5, from 60. An oral exam.")]
    course.do("PUT", "/members/ada/mark", mark=None, reason="A slip.")
    assert course.mark("ada") == (60, False)


def test_a_disqualified_entrant_has_no_mark(course):
    course.judged("ada", 5)
    course.do("POST", f"/entrants/{course.entrant('ada')}/disqualify", reason="Copied.")
    assert course.marks()["ada"] is None


@pytest.mark.parametrize(
    ("costs", "sizes", "warning"),
    [
        ((7,), {}, None),
        ((5, 5, 5, 6), {}, "The 50 final cases are too few to tell 'Top' (mark 100) from 'Pass' (mark 60)"),
        ((5, 5, 5, 6), {"final_games": 5000}, "The 40 provisional cases are too few"),
        ((7,), {"final_games": 5}, "The 5 final cases are too few"),
        ((4,), {}, "'Top' (mark 100) scores no better than 'Pass' (mark 60)"),
    ],
)
@pytest.mark.parametrize("backend", ["sqlite"])
def test_staff_are_warned_where_the_cases_cannot_tell_the_references_apart(course, costs, sizes, warning):
    course.change(references=[course.reference("Pass", 60, *costs), course.reference("Top", 100, 5)], **sizes)
    assert [warning in each for each in course.get()["warnings"]] == [True] * bool(warning)
    assert course.get("", "ada")["warnings"] == []


def test_a_reference_that_does_not_load_is_named_and_its_last_version_goes_on_counting(course):
    course.judged("ada", 5)
    course.edit(references=[course.reference("Pass", 60, 7), course.reference("Top", 100, 2)])
    course.finish(course.lease(), rejection="No module named 'scipy'")
    (warning,) = course.get()["warnings"]
    assert "'Top' does not play. Its last working version still counts. No module named 'scipy'" in warning
    assert course.mark("ada") == (100, False)


def test_the_site_keeps_a_references_mark_with_a_new_source_and_logs_a_changed_one(course, web, database):
    be(web, database, "teacher")
    url = "/contests/course/organise/references"
    for mark, source, stored in (("", bot(4), 100), ("95,5", None, 95.5), ("None", None, None)):
        form = form_of(web.get(url), url)
        form.values |= {"name": "top", "mark": mark}
        assert form.send(web, source and {"file": ("new.py", source)}).status_code == 303
        assert course.get()["references"][1] == {"name": "Top", "mark": stored}
    assert course.get("/log")["acts"][0]["detail"] == "Was: Pass 60, Top 95.5. Now: Pass 60."


@pytest.mark.parametrize("action", ["", "/starters"], ids=["reference", "starter"])
def test_the_site_says_how_it_read_a_source_that_is_not_unicode(course, web, database, action):
    be(web, database, "teacher")
    url = "/contests/course/organise/references"
    source = bot(4) + "\n# Угадайте слово за десять ходов.\n".encode("cp1251")
    assert form_of(web.get(url), url + action).send(web, {"file": ("new.py", source)}, name="Top").status_code == 303
    assert "saved. The file was read as Windows-1251, which gives" in web.get(url).text


def test_no_mark_is_final_while_a_reference_has_never_played(course):
    course.judged("ada", 5)
    course.edit(references=[*course.get("/spec")["references"], course.reference("Extra", 110, 2)])
    course.finish(course.lease(), rejection="Broken.")
    course.elapse(hours=2)
    assert (course.state(), course.mark("ada")) == ("final", (100, False))
    course.change(references=[*course.get("/spec")["references"][:2], course.reference("Extra", 110, 5)])
    assert (course.mark("ada"), course.get()["warnings"][0][-17:]) == ((110, True), "by matching that.")


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"references": [{"name": "R", "filename": "r.py", "source": "# Soon."}]}, "references", "only comments"),
        ({"references": [{"name": "Random", "filename": "r.py", "source": "x"}]}, "references", "name of a baseline"),
        ({"references": [{"name": "R", "filename": "r.py", "source": "x", "mark": -1}]}, "references.0.mark", "0"),
        ({"baselines": ["knuth"]}, "baselines", "It has: random"),
        ({"starters": {"cobol": "x"}}, "starters", "cobol"),
        ({"late_until": soon(minutes=1)}, "late_until", "later than the deadline"),
        ({"late_until": soon(days=9), "ends_at": None}, "late_until", "needs a deadline"),
        ({"late_penalty_per_day": 10}, "late_penalty_per_day", "1"),
        ({"board": "own_row"}, "open_sources", "only their own row"),
    ],
)
@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_bad_field_is_named_and_changes_nothing(course, fields, field, cause):
    before, response = course.get("/spec"), course.edit(**fields)
    assert refused(response)[::2] == (422, field)
    assert cause in response.json()["error"]["message"]
    assert course.get("/spec") == before


def test_a_file_that_leaves_out_the_fields_of_a_course_keeps_them(course):
    course.change(board="members", late_until=soon(days=2), late_penalty_per_day=0.1, starters={"py": "# Begin."})
    before = course.get("/spec")
    course.do("PUT", slug="course", title="Course", game="guess-the-word", open_sources=True)
    assert (course.get("/spec"), course.lease()) == (before, None)
    assert course.get("/starters", "ada") == {"starters": {"python": "# Begin."}}


def test_baselines_are_chosen_and_their_sources_stay_closed_until_the_key_opens(course):
    course.change(baselines=["Fewest-Zeros"])
    rows = {row["name"]: row for row in course.get("/leaderboard", "ada")["rows"]}
    assert {name: row["reference"] for name, row in rows.items()} == {"Top": True, "fewest zeros": False, "Pass": True}

    def readable(name, part):
        return course.send("GET", f"//submissions/{rows[name]['submission']}/{part}", "ada").is_success

    asked = [(name, part) for name in ("fewest zeros", "Top") for part in ("source", "cases?set=practice")]
    assert [readable(*each) for each in asked] == [False, True, False, False]
    course.elapse(hours=2)
    assert [readable(*each) for each in asked] == [True, True, False, False]
    with zipfile.ZipFile(io.BytesIO(course.send("GET", "/archive.zip", "ada").content)) as archive:
        folders = {name.split("/")[1] for name in archive.namelist() if name.startswith("submissions/")}
    assert folders == {str(rows["fewest zeros"]["submission"])}
    course.change(baselines=[], references=[])
    assert course.board() == []
    course.change(baselines=["fewest zeros", "random"])
    assert sorted(course.board()) == [(None, "fewest zeros", 6), (None, "random", 6)]


def test_a_gradebook_comes_back_with_one_column_filled(course):
    text = 'Student,ID,SIS User ID,Bots (7),Essay (8)\r\n"Lovelace, Ada",11,1,{},3\r\nBob,12,2,,4\r\nZed,13,9,,\r\n'

    def fill(column):
        return course.send("POST", "/gradebook", files={"file": ("g.csv", text.format("")), "column": (None, column)})

    assert refused(fill("Bots"))[:2] == (409, "no_marks")
    course.judged("ada", 7)
    filled = fill("Bots").json()
    assert b64decode(filled["base64"]).decode() == text.format(60)
    assert [len(filled[name]) for name in ("not_in_contest", "not_in_file")] == [1, 1]
    assert filled["notes"][0].startswith("Provisional, since no final has decided them: Ada Lovelace")
    assert "'Essay (8)'" in fill("Quiz").json()["error"]["message"]
