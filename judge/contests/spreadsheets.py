"""Tables as CSV that a spreadsheet opens with its text intact and runs nothing from."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence

Cell = str | int | float | bool | None

# Where a spreadsheet may start a cell: one that splits on semicolons or tabs ignores our quotes, and so our line ends.
_PIECE_START = r"(?:\A|(?<=[;\t\r\n]))"
# Apostrophes are skipped too, so that text which already looks neutralised reads back as it was.
_FORMULA = r"""(?=(?:[^\S\t\r\n]|['"\ufeff\u200b])*[-=+@\t\r\uff1d\uff0b\uff0d\uff20\ufe62\ufe63\ufe66\ufe6b])"""
_LIVE = re.compile(rf"{_PIECE_START}{_FORMULA}|\A(?='*\n)")
_NEUTRALISED = re.compile(rf"{_PIECE_START}'{_FORMULA}|\A'(?='*\n)")


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8 with the mark by which Excel knows it, and CRLF. Numbers stay numbers, and text never becomes a formula."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_format_cell, header))
    writer.writerows(map(_format_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def original_text(cell: str) -> str:
    """A text cell of `as_csv` without the apostrophes that neutralised it."""
    return _NEUTRALISED.sub("", cell)


def _format_cell(cell: Cell) -> str:
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int) or (isinstance(cell, float) and math.isfinite(cell)):
        return str(cell)
    return _LIVE.sub("'", str(cell).replace("\0", ""))
