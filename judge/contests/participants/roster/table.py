"""A roster's bytes -> numbered rows of clean cells, however a spreadsheet saved them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from judge.contests.participants.roster.headings import header_score
from judge.contests.spreadsheets import original_text
from judge.errors import BadInput
from judge.schemas.rosters import MAX_BYTES, MAX_ROWS
from submissions.errors import IntakeError
from submissions.intake.workbooks import read_sheet

HEADER_ROWS = 10
"""The header is among this many first rows that are not empty. Those above it are a title."""

_MOST_ROWS = MAX_ROWS + 10 * HEADER_ROWS  # With room for titles and totals.
_WANTED = "the roster as CSV, .xlsx or .ods"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\n"])"?[,;\t ]*\n', re.IGNORECASE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # Around a list that was copied from a chat or a page.
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_SPACES = re.compile("[ \xa0\u2000-\u200a\u202f\u3000]+")
_INVISIBLE = dict.fromkeys((0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF))

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    """Those that are not empty. There is at least one."""
    notes: list[str]

    def below(self, line: int) -> list[Row]:
        return [row for row in self.rows if row[0] > line]

    @cached_property
    def filled(self) -> list[int]:
        """The columns that are not empty."""
        return sorted({column for _, cells in self.rows for column, cell in enumerate(cells) if cell})


def cell_at(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def too_many_people(line: int) -> BadInput:
    return bad_roster(f"Row {line}: a roster holds at most {MAX_ROWS:,} people. Split it into several files.")


def bad_roster(message: str, field: str | None = None) -> BadInput:
    return BadInput("bad_roster", message, field)


def read_table(data: bytes) -> Table:
    if len(data) > MAX_BYTES:
        raise bad_roster(f"The roster is over {MAX_BYTES // 1024} KiB. Remove the columns that are not needed.")
    try:
        text, notes, from_workbook = read_sheet(data, _WANTED, MAX_BYTES, _has_header)
    except IntakeError as error:
        raise bad_roster(error.message) from error
    text = _FENCE.sub("", text)
    separators = "\t" if from_workbook else "\t;|,"
    if stated := _SEPARATOR_LINE.match(text):  # Excel hides this line, so it has no row number.
        text, separators = text[stated.end() :], stated[1]
    separator = max(separators, key=lambda separator: _fit(list(_top(text, separator)), separator))
    if not (rows := list(islice(_rows(text, separator), _MOST_ROWS + 1))):
        raise bad_roster("The roster has no people in it.")
    if len(rows) > _MOST_ROWS:
        raise too_many_people(rows[MAX_ROWS + 1][0])
    return Table(rows, notes)


def _has_header(sheet: str) -> bool:
    return any(header_score(cells)[0] for _, cells in _top(sheet, "\t"))


def _fit(top: list[Row], separator: str) -> tuple[int, ...]:
    """How well a separator suits the header or, without one, the first rows. A comma can be part of a name."""
    header = max((cells for _, cells in top), key=header_score, default=[])
    if known := header_score(header)[0]:
        return known, len(header), separator == ","
    split = sum(len(cells) > 1 for _, cells in top)
    is_clean = not any('"' in cell for _, cells in top for cell in cells)
    return 0, is_clean and split == len(top), is_clean, split, separator == "," and not split


def _top(text: str, separator: str) -> Iterator[Row]:
    """With the wrong separator, a sound file's quotes can look broken, so they are not checked yet."""
    try:
        yield from islice(_rows(text, separator, strict=False), HEADER_ROWS)
    except BadInput:
        return


def _rows(text: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
    """Those that are not empty, numbered as a spreadsheet does: a line break inside a cell starts no row."""
    # The strict reader, which finds unclosed quotes, also refuses padding after a closed one.
    text = re.sub(rf'(?<=[^\s{re.escape(separator)}])"[ \xa0]++(?=[{re.escape(separator)}\n]|\Z)', '"', text)
    line = 0
    try:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)
        for line, row in enumerate(reader, 1):
            if any(row) and any(cells := [_clean(cell) if cell else "" for cell in row]):
                yield line, cells
    except csv.Error as error:
        raise bad_roster(
            f"Row {line + 1}: a cell opens a quote that does not close at the cell's end, or the cell is far too long."
        ) from error


def _clean(cell: str) -> str:
    cell = cell.translate(_INVISIBLE).strip()
    cell = kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else original_text(cell)
    return unicodedata.normalize("NFC", _SPACES.sub(" ", cell)).strip()
