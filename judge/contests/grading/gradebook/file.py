"""A gradebook's CSV file, whose cells can be replaced while every other byte stays as it is."""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from judge.contests.participants.roster.headings import header_score
from judge.contests.participants.roster.table import HEADER_ROWS, Row
from judge.errors import BadInput
from submissions.errors import IntakeError
from submissions.intake.decoding import decode

MAX_BYTES = 4 * 2**20
MAX_ROWS = 5_000
MAX_COLUMNS = 2_000
MAX_CELLS = 500_000

_SEPARATORS = ",;\t:"  # Those that Moodle offers. Canvas uses the first two.
_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_WANTED = "the gradebook as CSV, as Canvas or Moodle exported it"


@dataclass(frozen=True)
class GradebookFile:
    rows: list[Row]
    """Those that are not empty, numbered as a spreadsheet does."""
    separator: str
    notes: list[str]
    """How it was read."""
    _data: bytes

    def replace(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with new ASCII `values` in one column, by row number."""
        # No supported code page uses a separator, quote or line end inside a character, so Latin-1 finds the cells of
        # them all, and gives back the same bytes.
        marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", codecs.BOM_UTF8: "latin-1"}
        mark = next(filter(self._data.startswith, marks), b"")
        encoding = marks.get(mark, "latin-1")
        try:
            text = self._data.removeprefix(mark).decode(encoding)
        except UnicodeDecodeError:
            raise _damaged() from None
        if "\0" in text:
            raise _damaged()
        widths = {line: len(cells) for line, cells in self.rows}
        pieces, done = [], 0
        for line, cells in enumerate(_split(text, self.separator), 1):
            if len(cells) != widths.pop(line, len(cells)):
                raise _damaged()
            if line in values:
                start, end = cells[min(column, len(cells) - 1)].span(1)
                missing = self.separator * (column + 1 - len(cells))  # An editor can drop a row's last, empty cells.
                is_quoted = self.separator in values[line] or (not missing and text.startswith('"', start, end))
                quote = '"' * is_quoted
                pieces += [text[done : end if missing else start], missing, quote, values[line], quote]
                done = end
        if widths:
            raise _damaged()
        return mark + "".join((*pieces, text[done:])).encode(encoding)


def bad_gradebook(message: str, field: str = "file") -> BadInput:
    return BadInput("bad_gradebook", message, field)


def read_gradebook(data: bytes, filename: str) -> GradebookFile:
    if len(data) > MAX_BYTES:
        raise _too_large(f"{MAX_BYTES // 2**20} MiB")
    if _WORKBOOK.match(data):
        raise bad_gradebook(
            f"{filename[:100]!r} is a workbook or an archive, and gradebooks are imported as CSV. "
            "In Moodle, export again with Grades > Export > Plain text file. In a spreadsheet, save it as CSV."
        )
    try:
        text, notes = decode(data, _WANTED)
    except IntakeError as error:
        raise bad_gradebook(error.message) from error
    separator = max(_SEPARATORS, key=lambda each: _fit(text, each))
    return GradebookFile(list(_rows(text, separator)), separator, notes, data)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many headings the separator finds, and then how many cells in the first row."""
    try:
        top = [cells for _, cells in islice(_rows(text, separator), HEADER_ROWS)]
    except BadInput:
        return 0, 2  # Better than a separator that splits nothing, so that the fault is reported.
    return max((header_score(cells)[0] for cells in top), default=0), len(top[0]) if top else 0


def _rows(text: str, separator: str) -> Iterator[Row]:
    for line, found in enumerate(_split(text, separator), 1):
        cells = [(cell[1] if cell[2] is None else cell[2].replace('""', '"')).strip() for cell in found]
        if any(cells):
            yield line, cells


def _split(text: str, separator: str) -> Iterator[list[re.Match[str]]]:
    """Each row's cells. Group 1 is the cell as written, and group 2 what its quotes hold. `csv` gives no positions."""
    pattern = re.compile(rf'( *+"((?>(?:[^"]++|"")*))" *+|(?! *+")[^{separator}\r\n]*+)({separator}|\r{{0,2}}\n|\r|\Z)')
    at, line, total = 0, 1, 0
    row: list[re.Match[str]] = []
    while at < len(text) or row:
        if not (cell := pattern.match(text, at)):
            raise bad_gradebook(f"Row {line}: a cell opens a quote that does not close at the cell's end.")
        row.append(cell)
        at, total = cell.end(), total + 1
        if line > MAX_ROWS or len(row) > MAX_COLUMNS or total > MAX_CELLS:
            raise _too_large(f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells")
        if cell[3] != separator:
            yield row
            row, line = [], line + 1


def _too_large(limit: str) -> BadInput:
    return bad_gradebook(f"The gradebook is over the limit of {limit}. Export fewer columns, or one section.")


def _damaged() -> BadInput:
    return bad_gradebook("The gradebook's encoding is damaged or unusual. Export it again, or save it as CSV UTF-8.")
