"""Filling a column of a Canvas or Moodle gradebook."""

import codecs
import re

import pytest

from judge.contests.grading.gradebook import file as gradebook_file
from judge.contests.grading.gradebook.fill import fill_gradebook
from judge.contests.grading.gradebook.matching import Student
from judge.errors import BadInput

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (41),Bot (42),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,10.00,100.00,(read only)
"One, Zoë",101,S001,p1@school.example,A,"said ""hi"",
twice",7.50,{},75.00
"Two, Pupil",102,S002,p2,B,=1+1,,{},
"Student, Test",999,,0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f0f,A and B,,,,
"""
MOODLE = """\
"First name","Last name","ID number","Email address","Assignment: Bot (Real)","Assignment: Bot (Feedback)"
Zoë,One,,P1@school.example,{},
Pupil,Two,S002,p2@school.example,{},"""


def student(name="", mark=50, roster_id="", username="", email=""):
    return Student(roster_id, username, email, name, mark)


CLASS = [student("Zoë One", 87.5, email="p1@school.example"), student("Pupil Two", 100, "S002")]


def fill(text, students=CLASS, column="Bot"):
    return fill_gradebook(text if isinstance(text, bytes) else text.encode(), "grades.csv", column, students)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "named"), [("utf-8", []), ("utf-8-sig", []), ("utf-16", ["UTF-16"]), ("cp1252", ["Windows-1252"])]
)
@pytest.mark.parametrize(("form", "blank"), [(CANVAS, ""), (MOODLE, "-")], ids=["canvas", "moodle"])
def test_only_the_column_changes(form, blank, encoding, named, line_end):
    form = form.replace("\n", line_end)
    done = fill(form.format(blank, blank).encode(encoding))
    assert done.content == form.format("87.5", "100").encode(encoding)
    assert (done.filled, done.not_in_contest, done.not_in_file) == (2, [], [])
    assert [re.match(r"The file was read as ([\w-]+)", note)[1] for note in done.notes] == named
    assert fill(done.content) == done


def test_names_are_matched_in_a_code_page_with_two_bytes_a_character():
    form = "Name,Bot,Notes\n山田 太郎,{},表示された成績はまだ確定していません\n鈴木 花子,{},ソースを提出しました\n"
    done = fill(form.format("", "").encode("cp932"), [student("鈴木 花子", 2), student("山田 太郎", 1)])
    assert done.content == form.format(1, 2).encode("cp932")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Student;Bot\nPoints Possible;100,00\nZoë One;\n", "Student;Bot\nPoints Possible;100,00\nZoë One;87,5\n"),
        ('Name,Quiz,Bot\nZoë One,"1,5",\n', 'Name,Quiz,Bot\nZoë One,"1,5","87,5"\n'),
        ("Name;Bot\nZoë One;-\n", "Name;Bot\nZoë One;87.5\n"),
        ('"Name":"Bot"\n"Zoë One":""', '"Name":"Bot"\n"Zoë One":"87.5"'),
        ("Name\tQuiz\tBot\n\nZoë One\n", "Name\tQuiz\tBot\n\nZoë One\t\t87.5\n"),
        ("sep=;\nName;Bot\nZoë One;\n", "sep=;\nName;Bot\nZoë One;87.5\n"),
        ("Etunimi,Sähköposti,Bot\nZ,p1@school.example,-\n", "Etunimi,Sähköposti,Bot\nZ,p1@school.example,87.5\n"),
        ("LastName,FirstName,ID,Section,Bot\nOne,Zoë,7,A,\n", "LastName,FirstName,ID,Section,Bot\nOne,Zoë,7,A,87.5\n"),
    ],
)
def test_the_mark_is_written_as_the_file_writes_numbers(before, after):
    assert fill(before).content.decode() == after


def test_notes_name_what_was_overwritten_too_high_or_left():
    done = fill(CANVAS.format("12.00", "EX"), [student("Zoë One", 100.126), CLASS[1]])
    assert done.content.decode() == CANVAS.format("100.13", "EX")
    assert done.notes == [
        "Overwritten: One, Zoë (row 4) had 12.00.",
        "Above the points possible: One, Zoë (row 4) has 100.13 of 100.00.",
        "Excused or not assigned, so left as it was: Two, Pupil (row 5) has EX.",
    ]


def test_no_mark_leaves_the_cell_and_zero_is_a_mark():
    done = fill(MOODLE.format("3.00", "-"), [student("Zoë One", None), student("Pupil Two", 0)])
    assert (done.content.decode(), done.filled) == (MOODLE.format("3.00", "0"), 1)
    assert done.notes == ["No mark, so left as it was: Zoë One (row 2)."]


def test_moodles_grading_worksheet():
    form = 'Identifier,"Full name","Email address",Grade,"Maximum Grade"\nP7,"Z O",p1@school.example,{},20.00\n'
    done = fill(codecs.BOM_UTF8 + form.format("").encode(), column="grade")
    assert done.content == codecs.BOM_UTF8 + form.format("87.5").encode()
    assert done.notes == ["Above the points possible: Z O (row 2) has 87.5 of 20.00."]
    assert done.not_in_file == ["Pupil Two (S002)"]


@pytest.mark.parametrize(
    ("rows", "students", "marks"),
    [
        (["A B,,007,", "A B,,8,"], [student("A B", 1, "8"), student("A B", 2, "7")], ["2", "1"]),
        (["A B,101,,"], [student("A B", 1, "101"), student("A B", 2, "102")], ["1"]),
        (["A B,101,,"], [student("A B", 1, "S1")], ["1"]),
        (["A B,,,ab2"], [student("A B", 1, username="ab"), student("A B", 2, username="AB2")], ["2"]),
        (["A B,,,x@y", "C B,,,x@y"], [student("C B", 1, email="x@y"), student("A B", 2, email="x@y")], ["2", "1"]),
        (["A B,,,"], [student("A B", 1), student("A B", 2)], [""]),
        (["A B,1,,", "A B,2,,"], [student("A B", 1)], ["", ""]),
        (["A B,,S2,"], [student("A B", 1, "S1")], [""]),
        (["A B,5,,"], [student("C D", 1, "5")], [""]),
        (["A B,,S1,other"], [student("A B", 1, "S1"), student("A B", 2, username="other")], [""]),
        (["A B,,S1,", "A C,,S1,"], [student("A B", 1, "S1")], ["", ""]),
    ],
)
def test_identifiers_come_before_names_and_nothing_is_guessed(rows, students, marks):
    done = fill("Student,ID,SIS User ID,SIS Login ID,Section,Bot\n" + "".join(f"{row},A,\n" for row in rows), students)
    assert [line.rpartition(",")[2] for line in done.content.decode().splitlines()[1:]] == marks
    assert len(done.not_in_contest) == marks.count("")
    assert any(note.startswith("Not matched") for note in done.notes) == ("" in marks)


@pytest.mark.parametrize(
    ("data", "column", "cause"),
    [
        (CANVAS, "Robot", r"no column 'Robot'. Its columns are 'Student', .*'Essay \(41\)', 'Bot \(42\)'"),
        (CANVAS, "", "no column ''"),
        (CANVAS.replace("Essay", "Bot"), "bot", r"could be 'Bot \(41\)', 'Bot \(42\)'"),
        (CANVAS, "Current Score", "read only"),
        (CANVAS, "SIS User ID", "says who the students are"),
        (b"PK\x03\x04", "Bot", "'grades.csv' is a workbook.*Plain text file"),
        (b"%PDF-1.7", "Bot", "a PDF"),
        (b"", "Bot", "empty"),
        (b",,,\n", "Bot", "no column"),
        ("Name,Bot\n", "Bot", "no students"),
        ('Name,Bot\n"Zoë One,\n', "Bot", "Row 2: a cell opens a quote"),
        ("Name,Bot\nZoë One,,5\n", "Bot", "Row 2 has more cells"),
        ("Name,Bot\nZoë One,\n".encode("utf-32"), "Bot", "encoding"),
        pytest.param(b"x" * (gradebook_file.MAX_BYTES + 1), "Bot", "4 MiB", id="bytes"),
        pytest.param("Name,Bot\n" + "x,\n" * gradebook_file.MAX_ROWS, "Bot", "5,000 rows", id="rows"),
    ],
)
def test_a_refusal_names_the_cause(data, column, cause):
    with pytest.raises(BadInput, match=cause):
        fill(data, column=column)
