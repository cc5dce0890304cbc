"""Word lists and LeetCode test cases, as people have them."""

import csv
import json
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from judge.errors import BadInput
from judge.games.base import Game
from judge.games.rules import MIB, MOST_GUESSES, MOST_WORDS, Rules
from submissions.errors import IntakeError
from submissions.intake.decoding import decode

LARGEST_FILE = 4 * MIB
LONGEST_WORD = 48
_MOST_PROBLEMS_SHOWN = 5

_CELL = re.compile(r"""["“”]([^"“”]*+)["“”]|['‘’]([^'‘’]*+)['‘’](?!\w)|([^\s,;|\[\]]++)""")  # noqa: RUF001
# A spreadsheet's failed formula, such as #N/A, is no comment: the rest of its row would be lost.
_NOT_DATA = re.compile(r"""\s*+(?:#(?!N/A\b|[A-Z/0]+[!?])|//|```|"?sep=)""")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))
_HEADINGS = {"word", "words", "wordlist", "word list", "word_list", "secret", "secrets", "answer", "answers", "column1"}
SPREADSHEETS = (".csv", ".tsv")
_DOTTED_I, _DOTLESS_I = "\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "\N{LATIN SMALL LETTER DOTLESS I}"
_TOP_ROWS = 10
_WIDEST_LONE_HEADER = 10
"""A file's only row, if it is wider than this, is a list that happens to hold a word such as "secret"."""
_LABEL = re.compile(r"\bInput\s*+:|\b\w++\s*+=")


class ListedWord(NamedTuple):
    line: int
    written: str

    @property
    def word(self) -> str:
        return normalise(self.written)


class WordList(NamedTuple):
    words: tuple[str, ...]
    notes: tuple[str, ...] = ()


class SingleCase(NamedTuple):
    secret: str
    words: tuple[str, ...]
    limit: int | None


def normalise(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip().lower())


def read_words(data: bytes | Sequence[str], name: str, game: Game, rules: Rules) -> WordList:
    """Words on lines, between commas, in a JSON array or in a spreadsheet's column. `name` is the file's.

    Words that are already apart are only checked, with each on a line of its own.
    """
    if not isinstance(data, bytes):
        listed = [ListedWord(number, word) for number, word in enumerate(data, 1) if word.strip()]
        return _checked(listed, name, game, rules)
    text = _text(data, name, "a list of words")
    entries = _named_column(text) if name.lower().endswith(SPREADSHEETS) else None
    headed = entries is not None
    if entries and len(entries) == 1:
        heading = f"line {entries[0].line} was read as a row of headings, and nothing is under {entries[0].written!r}"
        raise BadInput("bad_words", f"{name} holds no words: {heading}. Put each word on a line of its own.")
    entries = entries or _entries(text)
    notes: tuple[str, ...] = ()
    if headed or _has_heading(entries, game, rules):
        notes = (f"{name}, line {entries[0].line}: {entries[0].written!r} was read as a heading, not as a word.",)
        entries = entries[1:]
    words, casing = _checked(entries, name, game, rules)
    return WordList(words, notes + casing)


def read_case(data: bytes, name: str, game: Game, rules: Rules) -> SingleCase:
    """A quoted secret, a JSON list and the number of guesses allowed: on three lines, or as the problem prints them."""
    before, opening, rest = _unlabelled(_text(data, name, "a test case")).partition("[")
    inside, closing, after = rest.partition("]")
    first, last = 1 + before.count("\n"), 1 + before.count("\n") + inside.count("\n")
    secrets, counts = _entries(before), _entries(after, last)
    if not (opening and closing) or len(secrets) != 1 or len(counts) > 1:
        example = '"acckzz"\n["acckzz","ccbazz","eiowzz","abcczz"]\n10'
        message = f"{name} is not a test case. One has a secret, a list and a number of guesses:\n{example}"
        raise BadInput("bad_case", message)
    listed = _entries(inside, first)
    words, secret = _checked(listed, name, game, rules).words, secrets[0]
    word = _lowered([*listed, secret])[-1]
    if word not in words:
        raise BadInput(
            "bad_case", f"{name}, line {secret.line}: the secret {secret.written[:60]!r} is not in the list."
        )
    if counts and not (re.fullmatch("[0-9]{1,9}", counts[0].written) and 1 <= int(counts[0].written) <= MOST_GUESSES):
        problem = f"the number of guesses must be from 1 to {MOST_GUESSES}, not {counts[0].written[:60]!r}"
        raise BadInput("bad_case", f"{name}, line {counts[0].line}: {problem}.")
    return SingleCase(word, words, int(counts[0].written) if counts else None)


def is_case(text: str) -> bool:
    """Whether it is meant for `read_case`: a secret comes before a list in brackets."""
    before, opening, _ = _unlabelled(text).partition("[")
    return bool(opening and _entries(before)) and normalise(before) not in _HEADINGS


def read_secret(text: str) -> str:
    """Bare, or as a test case writes it. Anything else is left for the check of the secret to refuse."""
    entries = _entries(_unlabelled(text.translate(_INVISIBLE)))
    return entries[0].word if len(entries) == 1 else normalise(text)


def _unlabelled(text: str) -> str:
    return _LABEL.sub(lambda label: "\n" * label[0].count("\n"), re.split(r"\bOutput\s*+:", text)[0])


def _text(data: bytes, name: str, wanted: str) -> str:
    if len(data) > LARGEST_FILE:
        raise BadInput("too_large", f"{name} is larger than the limit of {LARGEST_FILE // MIB} MiB.")
    try:
        return decode(data, f"{wanted}, as plain text or CSV")[0].translate(_INVISIBLE)
    except IntakeError as error:
        raise BadInput(error.code, f"{name}: {error.message}") from None


def _entries(text: str, first_line: int = 1) -> list[ListedWord]:
    entries = []
    for number, line in enumerate(text.split("\n"), first_line):
        if _NOT_DATA.match(line):
            continue
        if normalise(line.strip(",; \t")) in _HEADINGS:
            entries.append(ListedWord(number, line.strip(",; \t")))
            continue
        for cell in map("".join, _CELL.findall(line)):
            if "\\" in cell:
                with suppress(ValueError):
                    cell = json.loads(f'"{cell}"')
            if cell.strip():
                entries.append(ListedWord(number, cell.strip()))
    return entries


def _named_column(text: str) -> list[ListedWord] | None:
    """A spreadsheet's column, with its heading, if a row at the top names one as holding the words."""
    lines = ["" if _NOT_DATA.match(line) else line for line in text.split("\n")]
    top = "".join(islice((line for line in lines if line.strip(",; \t")), _TOP_ROWS))
    for separator in sorted(",;\t", key=top.count, reverse=True):
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, row) for row in reader if "".join(row).strip())
        with suppress(csv.Error):
            first = list(islice(rows, _TOP_ROWS))
            if place := _heading_place([row for _, row in first]):
                start, column = place
                cells = ((line, "".join(row[column : column + 1]).strip()) for line, row in chain(first[start:], rows))
                return [ListedWord(line, cell) for line, cell in cells if cell]
    return None


def _heading_place(rows: list[list[str]]) -> tuple[int, int] | None:
    """Its row and column. "secret" could be a word further down a list, so what is above must plainly be a title."""
    filled = [[cell.strip() for cell in row if cell.strip()] for row in rows]
    if len(rows) == 1 and len(filled[0]) > _WIDEST_LONE_HEADER:
        return None
    place = None
    for index, row in enumerate(rows):
        column = next((column for column, cell in enumerate(row) if normalise(cell) in _HEADINGS), None)
        above, table = filled[:index], filled[index : index + 2]
        wider = all(len(cells) == 1 for cells in above) and all(len(cells) > 1 for cells in table)
        if column is not None and (wider or (place is None and all(" " in cells[0] for cells in above))):
            place = index, column
    return place


def _has_heading(entries: list[ListedWord], game: Game, rules: Rules) -> bool:
    """A heading such as "secret" could also be a word, so something else must set it apart too."""
    if len(entries) < 2 or entries[0].word not in _HEADINGS or entries[0].line == entries[1].line:
        return False
    heading, first = entries[0].written, entries[1].written
    if (heading.islower(), heading.isupper()) != (first.islower(), first.isupper()):
        return True
    return any(index == 0 for index, _ in game.misfits(rules, [entry.word for entry in entries[:100]]))


def _lowered(entries: Sequence[ListedWord]) -> tuple[str, ...]:
    """Only Turkish and its relatives have a dotted capital I or a dotless small one, and they pair them otherwise."""
    written = [unicodedata.normalize("NFC", entry.written) for entry in entries]
    if any(_DOTTED_I in word or _DOTLESS_I in word for word in written):
        written = [word.replace("I", _DOTLESS_I).replace(_DOTTED_I, "i") for word in written]
    return tuple(map(normalise, written))


def _checked(entries: list[ListedWord], name: str, game: Game, rules: Rules) -> WordList:
    if not entries:
        raise BadInput("bad_words", f"{name} holds no words.")
    if len(entries) > MOST_WORDS:
        raise BadInput("too_large", f"{name} holds {len(entries):,} words, and the limit is {MOST_WORDS:,}.")
    words = _lowered(entries)
    problems: dict[int, str] = {}
    for index, problem in game.misfits(rules, words):
        problems.setdefault(index, problem)
    seen: dict[str, int] = {}
    for index, word in enumerate(words):
        if len(word) > LONGEST_WORD:
            problems[index] = f"is longer than the limit of {LONGEST_WORD} letters"
        elif seen.setdefault(word, index) != index:
            problems.setdefault(index, f"is a duplicate of the word on line {entries[seen[word]].line}")
    if problems:
        lines = [
            f"{name}, line {entries[index].line}: {entries[index].written[:60]!r} {problems[index]}."
            for index in sorted(problems)[:_MOST_PROBLEMS_SHOWN]
        ]
        if len(problems) > len(lines):
            lines.append(f"There are {len(problems) - len(lines):,} more such words.")
        raise BadInput("bad_words", "\n".join(lines))
    for entry, word in zip(entries, words, strict=True):
        if word != entry.word:
            return WordList(words, (f"{name} was put in lower case as Turkish: {entry.written!r} is {word!r}.",))
    return WordList(words)
