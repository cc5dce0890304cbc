"""A program that reads a workbook from standard input and prints one sheet as JSON, for `workbooks.py`.

calamine allocates the whole rectangle around a sheet's cells, and aborts the process if it cannot. A file of 5 KiB can
ask for 3 GiB that way, so it is read in a process of its own.
"""

import csv
import io
import json
import sys

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum


def read(data: bytes, most_cells: int, most_bytes: int) -> dict[str, object]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    wanted = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    names = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == wanted]
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if not (sheet.start and sheet.end):
            continue
        if (sheet.end[0] + 1) * (sheet.end[1] + 1) > most_cells:
            return {"error": "cells"}
        text = io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for row in sheet.to_python(skip_empty_area=False):
            writer.writerow(map(as_text, row))
        if len(text.getvalue().encode()) > most_bytes:
            return {"error": "text"}
        return {"text": text.getvalue(), "sheet": name, "more": len(names) > 1}
    return {"error": "empty"}


def as_text(cell: object) -> str:
    """A spreadsheet keeps every number as a float of 15 digits, and turns the word `false` into a Boolean."""
    if isinstance(cell, bool):
        return str(cell).lower()
    return f"{cell:.15g}" if isinstance(cell, int | float) else "\n".join(str(cell).replace("\0", "").splitlines())


def main(memory_mib: int, most_cells: int, most_bytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory_mib * 2**20,) * 2)
    try:
        result = read(sys.stdin.buffer.read(), most_cells, most_bytes)
    except PasswordError:
        result = {"error": "password"}
    except CalamineError as error:
        result = {"error": "cells" if "Cell limit" in str(error) else "format"}
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
