"""A program that reads a workbook from standard input and prints a line of JSON for each sheet, for `workbooks.py`.

calamine allocates the whole rectangle around a sheet's cells, and aborts the process if it cannot. A file of 5 KiB can
ask for 3 GiB that way, so it is read in a process of its own.
"""

import csv
import io
import json
import sys
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum


def read(data: bytes, most_cells: int, most_bytes: int) -> Iterator[dict[str, object]]:
    """The visible sheets that are not empty, up to the first error."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    wanted = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    names = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == wanted]
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if not sheet.end:
            continue
        if (sheet.end[0] + 1) * (sheet.end[1] + 1) > most_cells:
            yield {"error": "cells"}
            return
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerows(map(as_text, row) for row in sheet.to_python(skip_empty_area=False))
        if len(text.getvalue().encode()) > most_bytes:
            yield {"error": "text"}
            return
        yield {"text": text.getvalue(), "sheet": name, "more": len(names) > 1}
    yield {"error": "empty"}


def as_text(cell: object) -> str:
    """A spreadsheet keeps every number as a float of 15 digits, and turns the word `false` into a Boolean."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"{cell:.15g}" if isinstance(cell, int | float) else "\n".join(str(cell).replace("\0", "").splitlines())


def main(memory_mib: int, most_sheets: int, most_cells: int, most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 2**20,) * 2)
    try:
        for result in islice(read(sys.stdin.buffer.read(), most_cells, most_bytes), most_sheets):
            print(json.dumps(result), flush=True)  # The next sheet may end the process.
    except PasswordError:
        print(json.dumps({"error": "password"}))
    except CalamineError as error:
        print(json.dumps({"error": "cells" if "Cell limit" in str(error) else "format"}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
