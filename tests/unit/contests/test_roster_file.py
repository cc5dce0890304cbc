import pytest

from judge.contests.participants.roster.parser import MAX_CELL, RosterRow, read_roster
from judge.contests.spreadsheets import as_csv
from judge.errors import BadInput
from judge.schemas.rosters import MAX_BYTES, MAX_ROWS
from tests.support import INPUTS

CLEAN = "name,id,team\nZoë Ash,007,Red\nBo Li,12,\n"
PEOPLE = [RosterRow(2, "Zoë Ash", "007", "", "", "Red"), RosterRow(3, "Bo Li", "12", "", "", "")]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r", "\r\n", ",,\n")),
        *(CLEAN.replace(",", separator).encode() for separator in (";", "\t", "|", " ,\xa0")),
        ("sep=;\n" + CLEAN.replace(",", ";") + ";;\n\n").encode(),
        'Student Name,SIS User ID,ID,GROUP,Notes\n "Zoë\xa0 Ash" ,="007",1,Red,"a\nb"\nBo Li,12,2\n'.encode(),
        "Surname;Given name;Student-Number;Team\nAsh;Zoe\u0308;007;Red\nLi;Bo;12\n".encode(),
        "Name,Surname,Id,Team\nZoë,Ash,007,Red\nBo,Li,12\n".encode(),
    ],
)
def test_a_roster_as_spreadsheets_save_it(data):
    assert read_roster(data).rows == PEOPLE


def test_rows_keep_their_numbers_below_a_title():
    assert read_roster(b"Class 4\n\nlogin,nickname\n,\nbo,B\n").rows == [RosterRow(5, "", "", "bo", "B", "")]


def test_a_plain_list_of_names():
    assert [(row.line, row.name) for row in read_roster(b'Bo Li\n\n"Ash, Zo"\n').rows] == [(1, "Bo Li"), (3, "Ash, Zo")]


def test_a_markdown_fence_is_no_one():
    assert [row.name for row in read_roster(b"```csv\nname\nBo\n```\n").rows] == ["Bo"]


def test_our_own_export_reads_back():
    names = ["=1+1", "'=1+1", "a;-b", "'t Hart", "@bo", '="x"']
    assert [row.name for row in read_roster(as_csv(["name"], [[name] for name in names])).rows] == names


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"PK\x03\x04...", "Office document.*CSV, .xlsx or .ods"),
        (b"", "empty"),
        (b",,\n", "no people"),
        (b"name,id\n", "no people"),
        (b"name,id\nBo,1.23E+11", "Row 2: .*rounded"),
        (b"name;id\nBo;1,23E+11", "Row 2: .*rounded"),
        (b"name,id\nBo,#N/A", "Row 2: .*formula"),
        (b"name,id\n,1\nBo,2\nAl,2", "Row 2: .*no name.*\nRow 4: the id '2' is also in row 3"),
        (b"login\nbo\nBO", "Row 3: the username"),
        (b"name\nBo\nbo", "Row 3: the name"),
        (b"name,id\nBo,\nBo,1", "Row 2: the name"),
        (b"name\nB\x1bo", r"Row 2: .*U\+001B"),
        (b'name,id\n"B\no",1\n,2', "Row 2: .*line break.*\nRow 3"),
        (b'name,id,notes\nBo,1,"open\nAl,2,\n', "Row 2: .*quote"),
        (b"name,id\nLi, Bo,1", "Row 2: .*more cells"),
        (b"name,id\n" + b",1\n" * 12, "Row 11: [^\n]*\nThere are 12 bad rows"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(data, told):
    with pytest.raises(BadInput, match=told) as refusal:
        read_roster(data)
    assert refusal.value.code == "bad_roster"


def cells(roster, *fields):
    return [tuple(getattr(row, field) for field in fields) for row in roster.rows]


def sample(name, **options):
    return read_roster((INPUTS / name).read_bytes(), **options)


@pytest.mark.parametrize(
    ("name", "encoding", "told"),
    [("windows-1251", "cp1251", "Windows-1251"), ("windows-1252", "cp1252", "Windows-1252"), ("gbk", "gbk", "GBK")],
)
def test_a_legacy_encoding_gives_the_same_people_and_a_note(name, encoding, told):
    data = (INPUTS / f"rosters/{name}.csv").read_bytes()
    roster, twin = read_roster(data), read_roster(data.decode(encoding).encode())
    assert (roster.rows, len(twin.rows), twin.notes) == (twin.rows, 3, [])
    assert roster.notes[0].startswith(f"The file was read as {told}, which gives")


def test_a_canvas_gradebook():
    roster = sample("rosters/canvas.csv")
    assert roster.rows == [
        RosterRow(4, "One, Pupil", "S0001", "", "", "", "Section A", "p1@school.example"),
        RosterRow(5, "Two, Pupil", "S0002", "", "", "", "Section B", "p2@school.example"),
    ]
    assert [note[:5] for note in roster.notes] == ["Row 2", "Row 3", "Row 6"]


def test_a_canvas_gradebook_with_names_apart_and_plain_logins():
    text = f"LastName;FirstName;ID;SIS Login ID;Section\n    Points Possible;;;;\nLi;Bo;5;bli;A\nX;Y;9;{'ab' * 20};A\n"
    assert cells(read_roster(text.encode()), "name", "roster_id", "username", "section") == [("Bo Li", "5", "bli", "A")]


@pytest.mark.parametrize(("teams", "team", "section"), [(True, "Team A", ""), (False, "", "Team A")])
def test_moodles_groups_are_teams_or_else_sections(teams, team, section):
    assert sample("rosters/moodle.csv", teams=teams).rows == [
        RosterRow(2, "Pupil One", "S0001", "", "", team, section, "p1@school.example"),
        RosterRow(3, "Pupil Two", "S0002", "", "", team, section, "p2@school.example"),
    ]


def test_another_heading_and_an_average_are_no_people():
    roster = sample("rosters/other-heading.csv")
    assert cells(roster, "name") == [("Pupil One",), ("Pupil Two",)]
    assert roster.notes == ["Row 4, 'Average', is not a person, and was left out."]


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_a_workbooks_numbers_are_written_as_it_shows_them(kind):
    assert cells(sample(f"sheets/roster.{kind}"), "line", "name", "roster_id", "section") == [
        (4, "Zoë Ash", "7", "1"),
        (5, "Li, Bo", "007a", "2"),
        (6, "Al Ko", "202600012345", "1.5"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Name;Vorname\nJohnson;John\nLi;Bo",
        "NOM;PRENOM\nJohnson;John\nLi;Bo",
        "Nombre,Apellidos\nJohn,Johnson\nBo,Li",
        "Name,Surname\nJohn Johnson,Johnson\nBo Li,Li",
        "Student First Name,Student Last Name,Username\nJohn,Johnson,jj\nBo,Li,bo",
        "Child's name\nJohn Johnson\nBo Li\nTotal:",
        "Students\n\nName\nJohn Johnson\nBo Li",
        "Class names\nPupil,Role\nJohn Johnson,Student\nBo Li,Student",
        ",\n,John Johnson\n,Bo Li",
        "id,name\n1,John Johnson\n2,Bo Li\nTotal,",
    ],
)
def test_whole_names_under_other_headings(text):
    assert cells(read_roster(text.encode()), "name") == [("John Johnson",), ("Bo Li",)]


def test_a_plain_list_says_that_its_first_row_is_a_person():
    assert "row 1, 'Klasse 7b', is a person" in read_roster(b"Klasse 7b\nBo Li").notes[0]
    assert cells(read_roster(b"Klasse 7b\nBo Li", "header=1"), "name") == [("Bo Li",)]


@pytest.mark.parametrize(
    ("text", "question", "answer"),
    [
        ("id,Oppilas\n1,Bo Li\n2,Al Ko", "no column holds names", "name=2,id=1"),
        ("name,Name\nx,Bo Li\ny,Al Ko", "two columns", "name=2"),
        ("Li;Bo\nKo;Al", "no header", "last=1, first=2, header=0"),
        ("Luokka 7\nSukunimi\tEtunimi\nLi\tBo\nKo\tAl", "no header", "LAST=1,FIRST=2,HEADER=2"),
        ("Name,Mr Smith\nClass,7B\n\nPupil,Mark\nBo Li,3\nAl Ko,4", "Rows 1 and 4 could each", "header=4"),
        ("Legal name,Username\nBo Li,bo\nAl Ko,al", "'Legal name' may hold", "name=1,username=2"),
        ("Name;Etunimi\nLi;Bo\nKo;Al", "'Etunimi' may hold the rest", "last=1,first=2"),
    ],
)
def test_unclear_columns_are_asked_about(text, question, answer):
    asked = read_roster(text.encode())
    assert (asked.rows, question in asked.layout.question) == ([], True)
    answered = read_roster(text.encode(), answer)
    assert cells(answered, "name") == [("Bo Li",), ("Al Ko",)]
    assert read_roster(text.encode(), answered.layout.written) == answered


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        ("name=1", "add header=ROW"),
        ("name=3,header=0", "column 3, which is empty"),
        ("id=1,header=0", "which column holds the names"),
        ("name=1,name=2", "given twice"),
        ("name=A", "not FIELD=NUMBER"),
    ],
)
def test_a_bad_answer_about_columns_is_named(answer, told):
    with pytest.raises(BadInput, match=told):
        read_roster(b"Li,Bo", answer)


def test_addresses_tell_namesakes_apart_and_a_bad_one_is_left_out():
    roster = read_roster(b"name,email\nBo,a@x.example\nBo,b@x.example\nAl,none")
    assert cells(roster, "email") == [("a@x.example",), ("b@x.example",), ("",)]
    assert roster.notes == ["Row 4: 'none' is not one e-mail address, and was left out."]


def test_namesakes_with_ids_are_two_people():
    assert [row.roster_id for row in read_roster(b"name,id\nBo,1\nBo,01").rows] == ["1", "01"]


@pytest.mark.parametrize(
    ("make", "limit", "told"),
    [
        (lambda size: b"x" * size, MAX_CELL, "over 100 characters"),
        (lambda size: b"".join(b"p%d\n" % number for number in range(size)), MAX_ROWS, "at most 1,000"),
        (lambda size: b"Bo\n".ljust(size), MAX_BYTES, "512 KiB"),
    ],
)
def test_each_limit_and_one_past_it(make, limit, told):
    assert read_roster(make(limit)).rows
    with pytest.raises(BadInput, match=told):
        read_roster(make(limit + 1))


def test_an_empty_column_gives_way_to_a_filled_one():
    assert cells(read_roster(b"Student,ID,SIS User ID\nBo Li,12,"), "roster_id") == [("12",)]


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        ("Name,Username\nBo Li,bo\n\nNAME,USERNAME\nAl Ko,al", [4]),
        ("Name,Mark\nBo Li,3\nAl Ko,4\nTotal: 2 students,\n2 pupils", [4, 5]),
        ("Name,Mark\nBo Li,3\nAl Ko,4\nCount,2\nMax,4\nMin,3", [4, 5, 6]),
        ('Student,ID,Section\nBo Li,1,A\nAl Ko,2,A\n"Student, Test",3,A', [4]),
    ],
)
def test_rows_that_are_not_people_are_left_out_with_a_note(text, left_out):
    roster = read_roster(text.encode())
    assert cells(roster, "name") == [("Bo Li",), ("Al Ko",)]
    assert [note[:5] for note in roster.notes] == [f"Row {line}" for line in left_out]


def test_a_name_that_could_be_a_summary_stays_with_a_note():
    roster = read_roster(b"name\nMin\nSum Li\nCount Basie\nTotal")
    assert cells(roster, "name") == [("Min",), ("Sum Li",), ("Count Basie",)]
    assert roster.notes[0].startswith("Row 2, 'Min', was read as a person.")
    assert "'Points', was read as a person" in read_roster(b"name,mark\nPoints,100\nBo Li,90").notes[0]


def test_a_shared_address_is_noted():
    assert "Rows 2 and 3 have the same" in read_roster(b"name,email\nBo,a@x.example\nAl,A@x.example").notes[0]


def test_moodles_pupils_without_a_group_are_no_team():
    roster = read_roster(b"First name,Last name,Groups\nAda,Byron,No groups\nBo,Li,Owls\n")
    assert [row.team for row in roster.rows] == ["", "Owls"]
