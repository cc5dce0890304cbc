"""Which parts of a file are the words: not its titles, headings, counts or totals."""

import csv
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, takewhile
from typing import NamedTuple

from judge.games.rules import MOST_WORDS
from judge.games.wordlists.entries import HEADINGS, NOT_DATA, ListedWord, cells_of, normalise

_TOP_ROWS = 10
_WIDEST_LONE_HEADER = 10
"""A file's only row, if it is wider than this, is a list that happens to hold a word such as "secret"."""
_MOST_JSON_VALUES = 4 * MOST_WORDS
_NUMBER = re.compile(r"[-+#(]?\d[\d.,]{0,30}(?:[eE][-+]?\d{1,3})?[%):]?")
_JSON_OBJECTS = re.compile(r"\s*+(?:\[\s*+)?\{")
_TOTALS = {"total", "totals", "grand total", "sum", "average", "mean"}
_OTHER_HEADINGS = {"hint", "clue", "definition", "meaning", "translation", "category", "difficulty", "note", "notes"}
_NUMBERED_HEADER = re.compile(r"^#(?=([,;\t|])(.*)\n\d+\1)", re.MULTILINE)
_THOUSANDS = re.compile(r"(?<=\d)[,.](?=\d{3}(?!\d))")

HOW_TO_HEAD = "To read one column only, head it `word`."


class Row(NamedTuple):
    line: int
    word: str
    others: list[str]


class Found(NamedTuple):
    entries: list[ListedWord]
    skipped: list[tuple[ListedWord, str]]
    """Each with what it was read as."""
    notes: tuple[str, ...] = ()

    def noting(self, note: str) -> "Found":
        return self._replace(notes=(*self.notes, note)) if note else self


def find_words(text: str, separators: str, *, is_table: bool) -> Found:
    """`is_table` says that a row which names a column of words is a header. Otherwise the rows must show it.

    Raises JSONDecodeError.
    """
    text = _NUMBERED_HEADER.sub(lambda row: "" if HEADINGS & {*cells_of(row[2].lower())} else "#", text)
    text = "\n".join("" if NOT_DATA.match(line) else line for line in text.split("\n"))
    if found := _in_json_objects(text):
        return found
    doubt = ""
    if rows := _named_column(text, separators):
        heading, *rows = rows
        if is_table or _is_header(heading, rows):
            return _in_column(heading, rows)
        if heading.others and rows:
            doubt = f"Line {heading.line} was read as words. If it holds headings, save the file as .csv."
    lines = [(number, cells) for number, line in enumerate(text.split("\n"), 1) if (cells := cells_of(line))]
    return _in_lines(lines, text.split("\n"), is_table).noting(doubt)


def has_header(sheet: str) -> bool:
    return _named_column(sheet, "\t") is not None


def _in_json_objects(text: str) -> Found | None:
    """Words as keys, a list under one key, or a list of records."""
    if not _JSON_OBJECTS.match(text) or sum(map(text.count, ",[{")) > _MOST_JSON_VALUES:
        return None
    try:
        value = json.loads(text, parse_int=float)
    except RecursionError:
        return None
    note = ""
    if isinstance(value, dict):
        lists = [key for key in value if isinstance(value[key], list)]
        named = [key for key in lists if normalise(key) in HEADINGS] or lists
        if len(named) == 1:
            value, note = value[named[0]], f"Only the list {named[0][:60]!r} was read." * (len(value) > 1)
        elif not lists:
            value, note = list(value), "The keys were read as the words, and their values were left out."
        else:
            return None
    if value and all(isinstance(each, dict) for each in value):
        key = next((key for key in value[0] if normalise(key) in HEADINGS), "")
        value, note = [each.get(key) for each in value], f"Only the field {key!r} was read."
    return Found([*_located(value, text)], []).noting(note) if all(isinstance(each, str) for each in value) else None


def _located(words: list[str], text: str) -> Iterator[ListedWord]:
    """Each with its line, since `json` tells none."""
    line, at, strings = 1, 0, re.finditer(r'"(?:[^"\\]|\\.)*"', text)
    for word in filter(str.strip, words):
        if found := next((each for each in strings if json.loads(each[0]) == word), None):
            line, at = line + text.count("\n", at, found.start()), found.start()
        yield ListedWord(line, word.strip())


def _named_column(text: str, separators: str) -> list[Row] | None:
    """A table's rows from its header on, if a row at the top names one column as holding the words."""
    lines = text.split("\n")
    top = "".join(islice((line for line in lines if line.strip(",; \t")), _TOP_ROWS))
    for separator in sorted(separators, key=top.count, reverse=True):
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, row) for row in reader if "".join(row).strip())
        with suppress(csv.Error):
            first = list(islice(rows, _TOP_ROWS))
            if place := _heading_place([row for _, row in first]):
                start, column = place
                return [
                    Row(line, "".join(row[column : column + 1]).strip(), _filled(row[:column] + row[column + 1 :]))
                    for line, row in chain(first[start:], rows)
                ]
    return None


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in map(str.strip, cells) if cell]


def _is_header(heading: Row, rows: list[Row]) -> bool:
    """In plain text, where the row could also be the first of a grid of words."""
    if not (heading.others and rows):
        return False
    if _are_counted(rows) or _OTHER_HEADINGS.intersection(map(normalise, heading.others)):
        return True
    is_even = len({len(cell) for row in (heading, *rows) for cell in (row.word, *row.others)}) == 1
    fits = all(len(row.others) <= len(heading.others) < _WIDEST_LONE_HEADER for row in rows)
    return normalise(heading.word).startswith("word") and fits and not is_even


def _in_column(heading: Row, rows: list[Row]) -> Found:
    found = _without_totals([row for row in rows if row.word], [(ListedWord(heading.line, heading.word), "a heading")])
    for row in rows:
        if cell := next((cell for cell in row.others if not _NUMBER.fullmatch(cell)), None):
            left_out = f"The other columns were left out, such as {cell[:60]!r} on line {row.line}."
            return found.noting(f"Only the column {heading.word!r} was read. {left_out}")
    return found


def _heading_place(rows: list[list[str]]) -> tuple[int, int] | None:
    """Its row and column. "secret" could be a word further down a list, so what is above must plainly be a title."""
    filled = [_filled(row) for row in rows]
    if len(rows) == 1 and len(filled[0]) > _WIDEST_LONE_HEADER:
        return None
    place = None
    for index, row in enumerate(rows):
        column = next((column for column, cell in enumerate(row) if normalise(cell) in HEADINGS), None)
        above, table = filled[:index], filled[index : index + 2]
        wider = all(len(cells) == 1 for cells in above) and all(len(cells) > 1 for cells in table)
        if column is not None and (wider or (place is None and all(" " in cells[0] for cells in above))):
            place = index, column
    return place


def _are_counted(rows: list[Row]) -> bool:
    return 2 * sum(any(map(_NUMBER.fullmatch, row.others)) for row in rows) > len(rows)


def _in_lines(lines: list[tuple[int, list[str]]], text: list[str], is_table: bool) -> Found:
    """If each line has one word, perhaps among numbers, then the first lines that do not are titles."""
    rows = [_row_of(number, cells) for number, cells in lines]
    counted = _are_counted(rows)

    def is_title(row: Row) -> bool:
        if counted:
            return not (row.word and row.others) or " " in row.word
        line = text[row.line - 1]
        return " " in line.strip(",; \t") and not re.search(r"[\[\]]|^\s*\S+\s*[,;|]", line)

    titles = list(takewhile(is_title, rows[:_TOP_ROWS]))
    body = rows[len(titles) :]
    skipped = [(ListedWord(row.line, text[row.line - 1].strip(",; \t")), "a heading") for row in titles]
    if len(body) > len(titles) and all(
        row.word and (" " not in row.word or row.word.lower() in _TOTALS) for row in body
    ):
        if counted:
            return _without_totals(body, skipped).noting("The numbers beside the words were left out.")
        lines = lines[len(titles) :]
    else:
        skipped = []
    found = Found([ListedWord(number, cell) for number, cells in lines for cell in cells], skipped)
    if not (several := [number for number, cells in lines if len(cells) > 1]):
        return _without_lone_title(found, is_table)
    is_uneven = len({len(entry.written) for entry in found.entries}) > 1
    if len(lines) > 1:
        is_doubtful = is_table or is_uneven or 2 * len(several) < len(lines)
    else:  # Spaces between some words and commas between others, as in `cat, ice cream`.
        is_doubtful = is_uneven and all(re.search(each, text[several[0] - 1]) for each in (r"\w \w", "[,;|]"))
    note = f"Line {several[0]} holds several words, and each was taken as a word of its own. {HOW_TO_HEAD}"
    return found.noting(note * is_doubtful)


def _without_lone_title(found: Found, is_table: bool) -> Found:
    """A title of one word shows by its capital and by a blank line under it. In plain text it takes both."""
    if len(found.entries) < 3 or found.entries[0].word in HEADINGS:
        return found
    first, *rest = found.entries
    has_capital = first.written != first.written.lower() and all(each.written.islower() for each in rest)
    is_apart = rest[0].line > first.line + 1 and rest[1].line == rest[0].line + 1
    if has_capital and (is_apart or is_table):
        return Found(rest, [*found.skipped, (first, "a heading")])
    note = f"Line {first.line}, {first.written[:60]!r}, was read as a word. If it is a title, start it with #."
    return found.noting(note * (has_capital or is_apart))


def _row_of(line: int, cells: list[str]) -> Row:
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
    words = [cell.removesuffix(":") for cell in cells if not _NUMBER.fullmatch(cell)] if numbers else cells
    return Row(line, " ".join(words), numbers)


def _without_totals(rows: list[Row], skipped: list[tuple[ListedWord, str]]) -> Found:
    """`total` is also a word, so its row must differ from the others in letter case, or hold their sum."""
    last = takewhile(lambda row: normalise(row.word) in _TOTALS, reversed(rows[1:][-_TOP_ROWS:]))
    body = rows[: len(rows) - len(list(last))]
    totals = [row for row in rows[len(body) :] if differ_in_case(row.word, body[0].word) or _sums(row, body)]
    entries = [ListedWord(row.line, row.word) for row in rows if row not in totals]
    kept = [row for row in rows[len(body) :] if row not in totals]
    notes = (f"Line {row.line}, {row.word!r}, was read as a word. If it is a total, delete it." for row in kept)
    return Found(entries, [*skipped, *((ListedWord(row.line, row.word), "a total") for row in totals)], tuple(notes))


def _sums(total: Row, rows: list[Row]) -> bool:
    """`1,200` can be a fraction or over a thousand, and percentages are rounded."""
    cells = ["".join(row.others[-1:]) for row in (total, *rows)]
    rounding = min(len(rows) / 2, 5) if cells[0] == "100%" else 0
    for written in (cells, [_THOUSANDS.sub("", cell) for cell in cells]):
        with suppress(ValueError):
            last, *values = (float(cell.replace(",", ".").rstrip("%")) for cell in written)
            if len(values) > 1 and math.isclose(last, sum(values), abs_tol=rounding):
                return True
    return False


def differ_in_case(one: str, other: str) -> bool:
    return (one.islower(), one.isupper()) != (other.islower(), other.isupper())
