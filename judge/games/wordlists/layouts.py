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


class Row(NamedTuple):
    line: int
    word: str
    others: list[str]


class Found(NamedTuple):
    entries: list[ListedWord]
    skipped: list[tuple[ListedWord, str]]
    """Each with what it was read as."""
    note: str = ""


def find_words(text: str, separators: str, *, is_table: bool) -> Found:
    """`is_table` says that a row which names a column of words is a header. Otherwise numbers under it must show it.

    Raises JSONDecodeError.
    """
    text = "\n".join("" if NOT_DATA.match(line) else line for line in text.split("\n"))
    if found := _in_json_objects(text):
        return found
    if rows := _named_column(text, separators):
        heading, *rows = rows
        if is_table or (heading.others and _are_counted(rows)):
            return _without_totals(rows, [(ListedWord(heading.line, heading.word), "a heading")])
    lines = [(number, cells) for number, line in enumerate(text.split("\n"), 1) if (cells := cells_of(line))]
    return _in_lines(lines, text.split("\n", lines[_TOP_ROWS][0] if lines[_TOP_ROWS:] else -1), is_table)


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
    return Found(list(_located(value, text)), [], note) if all(isinstance(each, str) for each in value) else None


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
                    Row(line, word, [cell for cell in map(str.strip, row[:column] + row[column + 1 :]) if cell])
                    for line, row in chain(first[start:], rows)
                    if (word := "".join(row[column : column + 1]).strip())
                ]
    return None


def _heading_place(rows: list[list[str]]) -> tuple[int, int] | None:
    """Its row and column. "secret" could be a word further down a list, so what is above must plainly be a title."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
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


def _in_lines(lines: list[tuple[int, list[str]]], top: list[str], is_table: bool) -> Found:
    """If each line has one word, perhaps among numbers, then the first lines that do not are titles."""
    rows = [_row_of(number, cells) for number, cells in lines]
    counted = _are_counted(rows)

    def is_title(row: Row) -> bool:
        if counted:
            return not row.others or " " in row.word
        return " " in top[row.line - 1].strip(",; \t") and not re.search(r"[\[\]]|^\s*\S+\s*[,;|]", top[row.line - 1])

    titles = list(takewhile(is_title, rows[:_TOP_ROWS]))
    body = rows[len(titles) :]
    skipped = [(ListedWord(row.line, top[row.line - 1].strip(",; \t")), "a heading") for row in titles]
    if len(body) > len(titles) and all(
        row.word and (" " not in row.word or row.word.lower() in _TOTALS) for row in body
    ):
        if counted:
            return _without_totals(body, skipped)._replace(note="The numbers beside the words were left out.")
        lines = lines[len(titles) :]
    else:
        skipped = []
    several = [number for number, cells in lines if len(cells) > 1]
    note = ""
    if several and len(lines) > 1 and (is_table or 2 * len(several) < len(lines)):
        note = f"Line {several[0]} holds several words, and each was taken. To read one column only, head it `word`."
    return Found([ListedWord(number, cell) for number, cells in lines for cell in cells], skipped, note)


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
    return Found(entries, [*skipped, *((ListedWord(row.line, row.word), "a total") for row in totals)])


def _sums(total: Row, rows: list[Row]) -> bool:
    with suppress(ValueError, IndexError):
        last, *values = (float(row.others[-1].replace(",", ".").rstrip("%")) for row in (total, *rows))
        return len(values) > 1 and math.isclose(last, sum(values))
    return False


def differ_in_case(one: str, other: str) -> bool:
    return (one.islower(), one.isupper()) != (other.islower(), other.isupper())
