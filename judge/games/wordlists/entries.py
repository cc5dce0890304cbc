"""The text of a word list -> what is listed in it, whatever stands between the words."""

import json
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

HEADINGS = {"word", "words", "wordlist", "word list", "word_list", "secret", "secrets", "answer", "answers", "column1"}
# A spreadsheet's failed formula, such as #N/A, is no comment: the rest of its row would be lost.
NOT_DATA = re.compile(r"""\s*+(?:#(?!N/A\b|[A-Z/0]+[!?])|//|```|"?sep=)""")

_CELL = re.compile(r"""["“”]([^"“”]*+)["“”]|['‘’]([^'‘’]*+)['‘’](?!\w)|([^\s,;|\[\]]++)""")  # noqa: RUF001


class ListedWord(NamedTuple):
    line: int
    written: str

    @property
    def word(self) -> str:
        return normalise(self.written)


def normalise(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip().lower())


def entries_of(text: str, first_line: int = 1) -> list[ListedWord]:
    return [
        ListedWord(number, cell) for number, line in enumerate(text.split("\n"), first_line) for cell in cells_of(line)
    ]


def cells_of(line: str) -> list[str]:
    if NOT_DATA.match(line):
        return []
    if normalise(whole := line.strip(",; \t")) in HEADINGS:
        return [whole]
    return [cell for found in _CELL.findall(line) if (cell := _unescaped("".join(found)).strip())]


def _unescaped(cell: str) -> str:
    if "\\" in cell:
        with suppress(ValueError):
            return str(json.loads(f'"{cell}"'))
    return cell
