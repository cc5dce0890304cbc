"""A list or a table, as text or as a spreadsheet's own file (.xlsx, .ods, .xls) -> text."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from submissions.errors import IntakeError
from submissions.intake.decoding import decode

MOST_CELLS = 2_000_000
"""From A1 to a sheet's last row and column, empty ones included."""
MOST_SHEETS = 5
MEMORY_MIB = 256
SECONDS = 20

_WORKBOOK = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0")
_READER = Path(__file__).with_name("workbook_reader.py")
_TOO_LARGE = "Copy the cells that you need to a new file, or save it as CSV."
_one_at_a_time = Lock()


class Sheet(NamedTuple):
    text: str
    notes: list[str]
    from_workbook: bool = False
    """If so, `text` is CSV with tabs between its cells."""


def read_sheet(data: bytes, wanted: str, most_bytes: int, has_header: Callable[[str], bool]) -> Sheet:
    """Of a workbook, the first sheet that `has_header`, or else the first. `most_bytes` bounds a sheet's text.

    `wanted` is as for `decode`. Raises IntakeError.
    """
    if not _WORKBOOK.match(data):
        return Sheet(*decode(data, wanted))
    sheets = _run_reader(data, most_bytes)
    headed = (sheet for sheet in sheets if sheet.get("more") and has_header(sheet["text"]))
    match next(headed, sheets[0] if sheets else None):
        case {"text": text, "sheet": name, "more": more}:
            return Sheet(text, [f"Only the sheet {name[:40]!r} was read."] * more, from_workbook=True)
        case {"error": "cells"}:
            raise IntakeError("too_large", f"The sheet spans more than the limit of {MOST_CELLS:,} cells. {_TOO_LARGE}")
        case {"error": "text"}:
            raise IntakeError("too_large", f"The sheet holds over {most_bytes // 1024:,} KiB of text. {_TOO_LARGE}")
        case {"error": "empty"}:
            raise IntakeError("empty_file", f"The spreadsheet is empty. Send {wanted}.")
        case {"error": "password"}:
            raise IntakeError("not_text", "The spreadsheet is encrypted. Save it without a password.")
        case {"error": "format"}:
            found = "a zip archive, an Office document, or a spreadsheet that is damaged or far too large"
            raise IntakeError("not_text", f"The file is {found}. Send {wanted}.")
    cause = f"The spreadsheet cannot be read within the limits of {MEMORY_MIB} MiB of memory and {SECONDS} s"
    raise IntakeError("too_large", f"{cause}, perhaps because of a stray cell far from the others. {_TOO_LARGE}")


def _run_reader(data: bytes, most_bytes: int) -> list[dict[str, Any]]:
    """What it printed before it ended, perhaps at a limit on memory or time."""
    command = [sys.executable, "-P", str(_READER), *map(str, (MEMORY_MIB, MOST_SHEETS, MOST_CELLS, most_bytes))]
    try:
        with _one_at_a_time:
            output = subprocess.run(command, input=data, capture_output=True, timeout=SECONDS).stdout
    except subprocess.TimeoutExpired:
        return []
    return [json.loads(line) for line in output.split(b"\n")[:-1]]
