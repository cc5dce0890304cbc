"""A Jupyter notebook's code cells, as one source file."""

import json
import re
from threading import Lock
from typing import Any, NamedTuple

from submissions.errors import IntakeError
from submissions.intake.decoding import decode
from submissions.languages import DEFAULT_LANGUAGE, find_language, get_language

MOST_VALUES = 500_000
"""Of a notebook's JSON. Each takes far more memory than its text."""

_START = re.compile(rb'\W{0,16}\{\s*"(?:cells|metadata|nbformat|nbformat_minor)"\s*:')
_COMMAND = re.compile(
    r"^([ \t]*)((?:%{1,2}[A-Za-z]|![^=]|\?\w|\w+[ \t]*=[ \t]*[!%]\w)(?:\\\n|.)*|[\w.]+\?{1,2})$", re.M
)
_HOLDS_CODE = re.compile(r"\s*%%(?:time|timeit|capture|prun|(?:writefile|file) .*\.py)\b")
_FUTURE = re.compile(r"^from __future__ import [\w, ]+$", re.M)
_one_at_a_time = Lock()


class Notebook(NamedTuple):
    code: str
    language: str
    notes: tuple[str, ...]


def is_notebook(filename: str, start: bytes) -> bool:
    return bool(_START.match(start)) or (filename.lower().endswith(".ipynb") and b"{" in start[:16])


def read_notebook(data: bytes) -> Notebook:
    """Its outputs and text cells are dropped. Raises IntakeError."""
    if sum(map(data.count, b",[{")) > MOST_VALUES:
        raise IntakeError("too_large", "The notebook is too complex to read. Clear its outputs, and save it again.")
    try:
        with _one_at_a_time:
            text, how = decode(data, "the notebook")
            cells, kernel = _code_cells(json.loads(text))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = str(error) if isinstance(error, json.JSONDecodeError) else "it has no list of cells"
        raise IntakeError("bad_notebook", f"The file is not a Jupyter notebook of format 4: {cause}.") from None
    if not (language := find_language(re.sub(r"\d+$", "", kernel))):
        raise IntakeError("unknown_language", f"The notebook is in {kernel[:40]!r}, which is not offered.")
    if not cells:
        raise IntakeError("empty_file", "The notebook has no code cells.")
    plain = list(map(_without_commands, cells)) if language.id == DEFAULT_LANGUAGE else cells
    skipped = " IPython's own commands, such as %pip, were skipped." if plain != cells else ""
    notes = (*how, f"The notebook's code cells run as one file.{skipped}")
    code = "\n\n".join(plain) + "\n"
    futures = "".join(f"{line}\n" for line in _FUTURE.findall(code))  # Each cell may have them, and a file only on top.
    return Notebook(futures + _FUTURE.sub("", code), language.id, notes)


def _code_cells(notebook: Any) -> tuple[list[str], str]:
    metadata = notebook.get("metadata", {})
    kernel = metadata.get("kernelspec", {}).get("language") or metadata.get("language_info", {}).get("name")
    cells = ("".join(cell["source"]).rstrip() for cell in notebook["cells"] if cell["cell_type"] == "code")
    return list(filter(None, cells)), str(kernel or DEFAULT_LANGUAGE)


def _without_commands(cell: str) -> str:
    if cell.lstrip().startswith("%%") and not _HOLDS_CODE.match(cell):
        return re.sub(r"(?m)^", "# ", cell)
    code, depth, done = get_language(DEFAULT_LANGUAGE).syntax.code(cell), 0, 0

    def skip(line: re.Match[str]) -> str:
        nonlocal depth, done
        before, done, at = code[done : line.start()], line.end(), line.start(2)
        depth += sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
        if depth > 0 or code[at] != cell[at] or before.endswith("\\\n"):  # It goes on from the line before.
            done = line.start()
            return line[0]
        if line[2].startswith("%time "):
            return line[1] + line[2].removeprefix("%time ").lstrip()
        return f"{line[1]}{'pass  ' if line[1] else ''}# " + line[2].replace("\n", "\n# ")

    return _COMMAND.sub(skip, cell)
