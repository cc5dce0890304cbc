"""Repairs to the indentation of a pasted Python file. Each changes only a file that Python 3 would not compile."""

from submissions.languages import Repaired
from submissions.languages.python.repairs.lines import Line, Script

_TAB_SIZES = (8, 4, 2)  # Python 2's reading first, then what editors show.
_DEFINITIONS = ("def", "class", "@")


def reindent(script: Script) -> Repaired:
    """Reads mixed tabs and spaces, removes a paste's margin, and fills empty definitions."""
    lines = script.lines
    depths = _depths(script, _widths(script, 8))
    if depths is not None and depths == _depths(script, _widths(script, 1)):
        return Repaired(script.original)
    for size in _TAB_SIZES:
        widths = _widths(script, size)
        flush = _without_margins(script, widths)
        empty = _empty_definitions(script, flush)
        if _depths(script, flush, empty) is not None:
            break
    else:
        return Repaired(script.original)  # Python's own error says it best.
    notes = []
    if flush != widths:
        notes.append("The indentation that the paste had brought with it was removed.")
    if len({character for line in lines for character in line.indent} & {" ", "\t"}) == 2:
        notes.append(f"Tabs and spaces are mixed, and a tab was read as {size} columns.")
    if empty:
        notes.append("A class or function without a body was given `pass`.")
    pieces, done = [], 0
    for line, width in zip(lines, flush, strict=True):
        end = script.tokens[line.last].end
        pieces += [
            script.original[done : line.start],
            " " * width,
            script.original[line.start + len(line.indent) : end],
        ]
        pieces.append(" pass" if line in empty else "")
        done = end
    return Repaired("".join((*pieces, script.original[done:])), tuple(notes)) if notes else Repaired(script.original)


def _widths(script: Script, tab_size: int) -> list[int]:
    return [len(line.indent.rpartition("\f")[2].expandtabs(tab_size)) for line in script.lines]


def _depths(script: Script, widths: list[int], empty: frozenset[Line] = frozenset()) -> list[int] | None:
    """How many blocks each line is in, or None if Python would refuse the indentation."""
    blocks, depths, opens = [0], [], False
    for line, width in zip(script.lines, widths, strict=True):
        if opens != (width > blocks[-1]):
            return None
        if opens:
            blocks.append(width)
        while width < blocks[-1]:
            blocks.pop()
        if width != blocks[-1]:
            return None
        depths.append(len(blocks))
        opens = script[line.last] == ":" and line not in empty
    return None if opens else depths


def _without_margins(script: Script, widths: list[int]) -> list[int]:
    """A margin starts with the file, or with a definition that is indented though nothing is there to hold it."""
    flush = []
    margin = top = 0
    body = None  # The width of the body of the last top-level statement.
    for number, (line, width) in enumerate(zip(script.lines, widths, strict=True)):
        has_body = script[script.lines[top].last] == ":"
        # A selection that starts at `def` leaves that line's indentation behind, but not that of the next method.
        next_method = script[script.lines[top].first] == "def" and body is not None and width < body
        if width <= margin or not number or (script[line.first] in _DEFINITIONS and (next_method or not has_body)):
            margin, top, body = width, number, None
        elif body is None:
            body = width
        flush.append(width - margin)
    return flush


def _empty_definitions(script: Script, widths: list[int]) -> frozenset[Line]:
    return frozenset(
        line
        for line, width, following in zip(script.lines, widths, (*widths[1:], 0), strict=False)
        if script[line.first] in ("def", "class") and script[line.last] == ":" and following <= width
    )
