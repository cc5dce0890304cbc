import io
import zipfile

import pytest

from judge.contests.participants.roster.parser import read_roster
from judge.games import get_game
from judge.games.wordlists import read_words
from submissions.errors import IntakeError
from submissions.intake import workbooks
from submissions.intake.workbooks import read_sheet
from tests.support import INPUTS

SHEETS = INPUTS / "sheets"
WORDLE = get_game("wordle")
XLSX = ("words.xlsx", "xl/worksheets/sheet1.xml", b"</sheetData>")
ODS = ("words.ods", "content.xml", b'<table:table-row table:number-rows-repeated="1048000">')
ODS_ROWS = (
    b'<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="float" '
    b'office:value="1" table:number-columns-repeated="90"/></table:table-row>'
)


def with_inserted(name, member, before, inserted):
    changed = io.BytesIO()
    with zipfile.ZipFile(SHEETS / name) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for path in old.namelist():
            head, found, tail = old.read(path).partition(before)
            with new.open(path, "w") as file:
                file.writelines([head, *(inserted if path == member else ()), found, tail])
    return changed.getvalue()


def cell_at(column, row):
    return with_inserted(*XLSX, [f'<row r="{row}"><c r="{column}{row}"><v>1</v></c></row>'.encode()])


def refusal(data, most_bytes=2**20):
    with pytest.raises(IntakeError) as caught:
        read_sheet(data, "a list", most_bytes, bool)
    return caught.value.message


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_a_word_list_in_a_workbook(kind):
    words, notes = read_words((SHEETS / f"words.{kind}").read_bytes(), "list", WORDLE, WORDLE.rules)
    assert words == ("apple", "crêpe", "false")
    assert notes == (
        "list, line 3: 'Word' was read as a heading, not as a word.",
        "list, line 7: 'Total' was read as a total, not as a word.",
    )


def test_hidden_and_empty_sheets_are_passed_over():
    found = read_words((SHEETS / "several-sheets.xlsx").read_bytes(), "list", WORDLE, WORDLE.rules)
    assert found == (("apple", "berry"), ("list: Only the sheet 'Words' was read.",))


def test_a_sheet_with_a_header_is_preferred_to_a_cover():
    data = (SHEETS / "cover-sheet.xlsx").read_bytes()
    assert read_words(data, "list", WORDLE, WORDLE.rules).words == ("apple", "berry")
    roster = read_roster(data)
    assert ([row.name for row in roster.rows], roster.notes) == (["Bo Li"], ["Only the sheet 'Class' was read."])


@pytest.mark.parametrize(
    "make",
    [
        lambda: cell_at("CV", 500_000),
        lambda: with_inserted(*ODS, [ODS_ROWS]),
        lambda: with_inserted(
            *XLSX, [b'<row r="9"><c t="inlineStr"><is><t>', *[b"a" * 2**20] * 300, b"</t></is></c></row>"]
        ),
    ],
    ids=["a far cell", "repeated cells", "a huge cell"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(make):
    assert "limits of 256 MiB of memory" in refusal(make())


def test_the_limit_on_cells():
    assert read_sheet(cell_at("CV", 20_000), "a list", 2**22, bool).text.endswith("\t1\n")
    assert "limit of 2,000,000 cells" in refusal(cell_at("CV", 20_001))
    assert "limit of 2,000,000 cells" in refusal(cell_at("XFD", 1_048_576))


def test_the_limit_on_text():
    assert "over 1 KiB of text" in refusal(cell_at("A", 1_000), 1024)


def test_the_limit_on_time(monkeypatch):
    monkeypatch.setattr(workbooks, "SECONDS", 0)
    assert "and 0 s" in refusal((SHEETS / "words.xlsx").read_bytes())


@pytest.mark.parametrize("kind", ["xlsx", "ods", "xls"])
def test_a_cut_workbook_is_named(kind):
    assert "spreadsheet that is damaged" in refusal((SHEETS / f"words.{kind}").read_bytes()[:700])
