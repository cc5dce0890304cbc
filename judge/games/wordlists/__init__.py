"""Word lists and LeetCode test cases, as people have them."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from judge.errors import BadInput
from judge.games.base import Game
from judge.games.rules import MIB, MOST_GUESSES, MOST_WORDS, Rules
from judge.games.wordlists.checks import WordList, checked, lowered
from judge.games.wordlists.entries import HEADINGS, ListedWord, entries_of, normalise
from judge.games.wordlists.layouts import HOW_TO_HEAD, differ_in_case, find_words, has_header
from submissions.errors import IntakeError
from submissions.intake.decoding import decode
from submissions.intake.workbooks import read_sheet

LARGEST_FILE = 4 * MIB

_MOST_LINES = 3 * MOST_WORDS
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))
_LABEL = re.compile(r"\bInput\s*+:|\b\w++\s*+=")


class SingleCase(NamedTuple):
    secret: str
    words: tuple[str, ...]
    limit: int | None
    notes: tuple[str, ...] = ()


def read_words(data: bytes | Sequence[str], name: str, game: Game, rules: Rules) -> WordList:
    """Words on lines, between commas, in JSON or in a spreadsheet's column. `name` is the file's.

    Words that are already apart are only checked, with each on a line of its own, and none is left out.
    """
    if not isinstance(data, bytes):
        listed = [ListedWord(number, word) for number, word in enumerate(data, 1) if word.strip()]
        return checked(listed, name, game, rules)
    with _reading(data, name):
        text, how, from_workbook = read_sheet(
            data, "a list of words, as text or a spreadsheet", LARGEST_FILE, has_header
        )
        if text.count("\n") > _MOST_LINES:
            raise IntakeError("too_large", f"It has over {_MOST_LINES:,} lines. The limit is {MOST_WORDS:,} words.")
        is_table = from_workbook or name.lower().endswith((".csv", ".tsv"))
        separators = "\t" if from_workbook else ",;\t|"
        entries, skipped, told = find_words(text.translate(_INVISIBLE), separators, is_table=is_table)
    if skipped and not entries:
        line, written = skipped[0][0]
        heading = f"line {line} was read as a row of headings, and nothing is under {written!r}"
        raise BadInput("bad_words", f"{name} holds no words: {heading}. Put each word on a line of its own.")
    if not (is_table and skipped) and _has_heading(entries, game, rules):
        skipped.append((entries.pop(0), "a heading"))
    notes = [f"{name}: {each}" for each in (*how, *told)]
    notes += [f"{name}, line {at}: {cell[:60]!r} was read as {kind}, not as a word." for (at, cell), kind in skipped]
    try:
        words, more = checked(entries, name, game, rules, lenient=True)
    except BadInput as error:
        advice = [HOW_TO_HEAD] * (error.code == "bad_words" and any(HOW_TO_HEAD in each for each in told))
        raise BadInput(error.code, "\n".join((error.message, *how, *advice))) from None
    return WordList(words, (*notes, *more))


def read_case(data: bytes, name: str, game: Game, rules: Rules) -> SingleCase:
    """A quoted secret, a JSON list and the number of guesses allowed: on three lines, or as the problem prints them."""
    with _reading(data, name):
        text, how = decode(data, "a test case, as plain text")
    before, opening, rest = _unlabelled(text.translate(_INVISIBLE)).partition("[")
    inside, closing, after = rest.partition("]")
    first, last = 1 + before.count("\n"), 1 + before.count("\n") + inside.count("\n")
    secrets, counts = entries_of(before), entries_of(after, last)
    if not (opening and closing) or len(secrets) != 1 or len(counts) > 1:
        example = '"acckzz"\n["acckzz","ccbazz","eiowzz","abcczz"]\n10'
        message = f"{name} is not a test case. One has a secret, a list and a number of guesses:\n{example}"
        raise BadInput("bad_case", message)
    listed = entries_of(inside, first)
    words, secret = checked(listed, name, game, rules).words, secrets[0]
    word = lowered([*listed, secret])[-1]
    if word not in words:
        raise BadInput(
            "bad_case", f"{name}, line {secret.line}: the secret {secret.written[:60]!r} is not in the list."
        )
    if counts and not (re.fullmatch("[0-9]{1,9}", counts[0].written) and 1 <= int(counts[0].written) <= MOST_GUESSES):
        problem = f"the number of guesses must be from 1 to {MOST_GUESSES}, not {counts[0].written[:60]!r}"
        raise BadInput("bad_case", f"{name}, line {counts[0].line}: {problem}.")
    return SingleCase(word, words, int(counts[0].written) if counts else None, tuple(f"{name}: {each}" for each in how))


def is_case(text: str) -> bool:
    """Whether it is meant for `read_case`: a secret comes before a list in brackets."""
    before, opening, _ = _unlabelled(text).partition("[")
    return bool(opening and entries_of(before)) and normalise(before) not in HEADINGS


def read_secret(text: str) -> str:
    """Bare, or as a test case writes it. Anything else is left for the check of the secret to refuse."""
    entries = entries_of(_unlabelled(text.translate(_INVISIBLE)))
    return entries[0].word if len(entries) == 1 else normalise(text)


def _unlabelled(text: str) -> str:
    return _LABEL.sub(lambda label: "\n" * label[0].count("\n"), re.split(r"\bOutput\s*+:", text)[0])


@contextmanager
def _reading(data: bytes, name: str) -> Iterator[None]:
    if len(data) > LARGEST_FILE:
        raise BadInput("too_large", f"{name} is larger than the limit of {LARGEST_FILE // MIB} MiB.")
    try:
        yield
    except IntakeError as error:
        raise BadInput(error.code, f"{name}: {error.message}") from None
    except json.JSONDecodeError as error:
        raise BadInput("bad_words", f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}).") from None


def _has_heading(entries: list[ListedWord], game: Game, rules: Rules) -> bool:
    """A heading such as "secret" could also be a word, so something else must set it apart too."""
    if len(entries) < 2 or entries[0].word not in HEADINGS or entries[0].line == entries[1].line:
        return False
    if differ_in_case(entries[0].written, entries[1].written):
        return True
    return any(index == 0 for index, _ in game.misfits(rules, [entry.word for entry in entries[:100]]))
