"""A roster's bytes -> its header and numbered rows of clean cells, however a spreadsheet saved them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from judge.contests.spreadsheets import original_text
from judge.errors import BadInput
from submissions.errors import IntakeError
from submissions.intake.decoding import decode

HEADER_ROWS = 10
"""The header is among this many first rows that are not empty. Those above it are a title."""

# Where a file has two headers for one field, as gradebooks do, the earlier one here is used.
_HEADERS = {
    "name": ("roster name", "full name", "student name", "name", "student"),
    "first": ("first name", "given name", "forename", "first"),
    "last": ("last name", "surname", "family name", "last"),
    "roster_id": ("roster id", "student id", "student number", "student no", "sis user id", "id number", "id"),
    "username": ("username", "login", "login id", "sis login id"),
    "display_name": ("display name", "nickname"),
    "team": ("team", "team name", "group", "group name"),
}
_KNOWN = {
    header.replace(" ", ""): (field, rank) for field, headers in _HEADERS.items() for rank, header in enumerate(headers)
}
_WANTED = "the roster as CSV: in a spreadsheet, choose Save As or Download, then CSV"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\n"])"?[,;\t ]*\n', re.IGNORECASE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # Around a list that was copied from a chat or a page.
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_SPACES = re.compile("[ \xa0\u2000-\u200a\u202f\u3000]+")
_INVISIBLE = dict.fromkeys((0xAD, 0x200B, 0x200E, 0x200F, 0x2060, 0xFEFF))

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]
    """For each field that the file has, its column."""
    width: int
    """The header's cells, with empty ones at its end: a spreadsheet writes those above a column of remarks."""
    rows: Iterator[Row]


def bad_roster(message: str, field: str | None = None) -> BadInput:
    return BadInput("bad_roster", message, field)


def read_table(data: bytes) -> Table:
    try:
        text, _ = decode(data, _WANTED)
    except IntakeError as error:
        raise bad_roster(error.message) from error
    text = _FENCE.sub("", text)
    separators = ",;\t"
    if stated := _SEPARATOR_LINE.match(text):  # Excel hides this line, so it has no row number.
        text, separators = text[stated.end() :], stated[1]

    headers = [(row, separator) for separator in separators for row in _top(text, separator)]
    (line, header), separator = max(headers, key=lambda found: _header_score(found[0]), default=((0, []), ","))
    if not _header_score((line, header))[0]:
        return Table({"name": 0}, 1, _names(text, separators))
    columns = _columns(line, header)
    return Table(columns, len(header), (row for row in _rows(text, separator) if row[0] > line))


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


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())


def _header_score(row: Row) -> tuple[int, int]:
    """How much a row looks like the header. Of equals, the first is it."""
    line, cells = row
    return len({_KNOWN[key][0] for key in map(_key, cells) if key in _KNOWN}), -line


def _columns(line: int, header: list[str]) -> dict[str, int]:
    found: dict[str, list[tuple[int, int]]] = {}
    for column, title in enumerate(header):
        if known := _KNOWN.get(_key(title)):
            found.setdefault(known[0], []).append((known[1], column))
    for places in found.values():
        places.sort()
        if len(places) > 1 and places[0][0] == places[1][0]:
            raise bad_roster(f"Row {line}: two columns are headed {header[places[0][1]][:40]!r}. Rename or remove one.")
    columns = {field: places[0][1] for field, places in found.items()}
    if not columns.keys() & {"name", "first", "last", "username"}:
        raise bad_roster(f"Row {line}: no column holds names. Head one `name`, or `first name` and `last name`.")
    return columns


def _names(text: str, separators: str) -> Iterator[Row]:
    separator = next((one for one in reversed(separators) if one in text.strip().partition("\n")[0]), separators[0])
    for line, cells in _rows(text, separator):
        if any(cells[1:]):
            raise bad_roster(
                f"Row {line}: there are several columns, but no header says which is which. Add a first row such as "
                "`name,id,username,team`. In a plain list, put quotes around a name that holds a comma."
            )
        yield line, cells
