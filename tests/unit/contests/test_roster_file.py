import pytest

from judge.contests.participants.roster.parser import MAX_BYTES, MAX_CELL, MAX_ROWS, RosterRow, read_roster
from judge.contests.spreadsheets import as_csv
from judge.errors import BadInput

CLEAN = "name,id,team\nZoë Ash,007,Red\nBo Li,12,\n"
PEOPLE = [RosterRow(2, "Zoë Ash", "007", "", "", "Red"), RosterRow(3, "Bo Li", "12", "", "", "")]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r", "\r\n", ",,\n")),
        *(CLEAN.replace(",", separator).encode() for separator in (";", "\t", " ,\xa0")),
        ("sep=;\n" + CLEAN.replace(",", ";") + ";;\n\n").encode(),
        'Student Name,SIS User ID,ID,GROUP,Notes\n "Zoë\xa0 Ash" ,="007",1,Red,"a\nb"\nBo Li,12,2\n'.encode(),
        "Surname;Given name;Student-Number;Team\nAsh;Zoe\u0308;007;Red\nLi;Bo;12\n".encode(),
        "Name,Surname,Id,Team\nZoë,Ash,007,Red\nBo,Li,12\n".encode(),
    ],
)
def test_a_roster_as_spreadsheets_save_it(data):
    assert read_roster(data) == PEOPLE


def test_rows_keep_their_numbers_below_a_title():
    assert read_roster(b"Class 4\n\nlogin,nickname\n,\nbo,B\n") == [RosterRow(5, "", "", "bo", "B", "")]


def test_a_plain_list_of_names():
    assert [(row.line, row.name) for row in read_roster(b'Bo Li\n\n"Ash, Zo"\n')] == [(1, "Bo Li"), (3, "Ash, Zo")]


def test_a_markdown_fence_is_no_one():
    assert [row.name for row in read_roster(b"```csv\nname\nBo\n```\n")] == ["Bo"]


def test_our_own_export_reads_back():
    names = ["=1+1", "'=1+1", "a;-b", "'t Hart", "@bo", '="x"']
    assert [row.name for row in read_roster(as_csv(["name"], [[name] for name in names]))] == names


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"PK\x03\x04...", "Office document.*Save As"),
        (b"", "empty"),
        (b",,\n", "no people"),
        (b"name,id\n", "no people"),
        (b"id,team\n1,a", "Row 1: no column holds names"),
        (b"name,Name\na,b", "Row 1: two columns"),
        (b"Bo,1\nAl,2", "Row 1: .*no header"),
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


def test_namesakes_with_ids_are_two_people():
    assert [row.roster_id for row in read_roster(b"name,id\nBo,1\nBo,01")] == ["1", "01"]


@pytest.mark.parametrize(
    ("make", "limit", "told"),
    [
        (lambda size: b"x" * size, MAX_CELL, "over 100 characters"),
        (lambda size: b"".join(b"p%d\n" % number for number in range(size)), MAX_ROWS, "at most 1,000"),
        (lambda size: b"Bo\n".ljust(size), MAX_BYTES, "512 KiB"),
    ],
)
def test_each_limit_and_one_past_it(make, limit, told):
    assert read_roster(make(limit))
    with pytest.raises(BadInput, match=told):
        read_roster(make(limit + 1))
