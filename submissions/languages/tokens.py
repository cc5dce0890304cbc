"""What the dialects' repairs share, above all a source as tokens with matched brackets.

Repairs run on untrusted text outside the sandbox, so all of this takes linear time and memory, and so must they.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from submissions.errors import NotABot
from submissions.languages.definition import ENTRY_POINT
from submissions.languages.syntax import Syntax, blank

STRING = '"'
"""The text of every string token."""

OWN_MASTER_NOTE = "The bot has its own `Master`. The judge's is used instead."
OWN_MAIN_NOTE = "`main` is not run, since the judge calls the entry point."
CLOCK_NOTE = "A seed that comes from the clock was replaced with the judge's, so that results can be repeated."

_TOKEN = re.compile(r"[\w$]++|::|->|=>|\S")
_OPENER = {")": "(", "]": "[", "}": "{"}
_MOST_LISTED = 5
_CALL = "master.guess(word)"
_LONGEST_HEAD = 64
"""Tokens between a function's name and its body, not counting those in brackets."""

Node = TypeVar("Node")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    parent: int
    """The index of the innermost open bracket around it, or -1. A bracket is not inside its own pair."""


class Code:
    """The tokens of a text, without its comments, and the edits made to it. Indexes always mean the original."""

    def __init__(self, text: str, syntax: Syntax) -> None:
        self.original = text
        self.tokens: list[Token] = []
        self.partner: dict[int, int] = {}
        """For the index of a bracket, that of the one that matches it. An unmatched bracket is not here."""
        self._edits: list[tuple[int, int, str]] = []
        opened = [-1]
        for word, start, end in _scan(text, syntax):
            index = len(self.tokens)
            if word in _OPENER and self[opened[-1]] == _OPENER[word]:
                self.partner[index] = opened.pop()
                self.partner[self.partner[index]] = index
            self.tokens.append(Token(word, start, end, opened[-1]))
            if word in "([{":
                opened.append(index)

    def __getitem__(self, index: int) -> str:
        """A token's text, or "" beyond either end."""
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    @property
    def is_balanced(self) -> bool:
        return all(index in self.partner for index, token in enumerate(self.tokens) if token.text in "()[]{}")

    def find(self, *texts: str) -> Iterator[int]:
        """The index of each place where these tokens follow one another."""
        for index, token in enumerate(self.tokens):
            if token.text == texts[0] and all(self[index + offset] == text for offset, text in enumerate(texts)):
                yield index

    def level(self, first: int, last: int) -> Iterator[int]:
        """The tokens from `first` to `last`, without those in brackets. An opening bracket stands for its pair."""
        while first <= last:
            yield first
            first = max(first, self.partner.get(first, first)) + 1

    def spelling(self, index: int) -> str:
        """A token as it is written, which for a string is not its `text`."""
        return self.original[self.tokens[index].start : self.tokens[index].end]

    def line(self, index: int) -> int:
        """It takes time in proportion to the file's length."""
        return self.original.count("\n", 0, self.tokens[index].start) + 1

    def body(self, name: int) -> int | None:
        """The brace that opens the body of what is declared at `name`. None if a `;` comes first."""
        for index in islice(self.level(name, len(self.tokens) - 1), _LONGEST_HEAD):
            if self[index] in ("{", ";"):
                return index if index in self.partner else None
        return None

    def replace(self, first: int, last: int, text: str = "") -> None:
        """Puts `text`, which has no line end, in the place of tokens `first` to `last`."""
        self.edit(self.tokens[first].start, self.tokens[last].end, text)

    def edit(self, start: int, end: int, text: str) -> None:
        """The same by position. With `start == end` it inserts. An edit inside an earlier, wider one is dropped."""
        self._edits.append((start, end, text))

    def insert_before(self, index: int, text: str) -> None:
        self.edit(self.tokens[index].start, self.tokens[index].start, text)

    def insert_after(self, index: int, text: str) -> None:
        self.edit(self.tokens[index].end, self.tokens[index].end, text)

    def text(self) -> str:
        """The edited text. Every line keeps its number, and what follows a shortened place keeps its column."""
        pieces, done = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: (edit[0], edit[0] != edit[1], -edit[1])):
            if start >= done:
                first_line, newline, rest = blank(self.original[start:end]).partition("\n")
                pieces += [self.original[done:start], text.ljust(len(first_line)), newline, rest]
                done = end
        return "".join((*pieces, self.original[done:]))


def _scan(text: str, syntax: Syntax) -> Iterator[tuple[str, int, int]]:
    done = 0
    for literal in syntax.literals(text):
        yield from ((token[0], *token.span()) for token in _TOKEN.finditer(text, done, literal.start()))
        if literal.lastgroup == "string":
            yield (STRING, *literal.span())
        done = literal.end()
    yield from ((token[0], *token.span()) for token in _TOKEN.finditer(text, done))


def is_name(word: str) -> bool:
    return word.replace("$", "_").isidentifier()


def reachable(start: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> set[Node]:
    seen = set(start)
    waiting = list(seen)
    while waiting:
        new = set(neighbours(waiting.pop())) - seen
        seen |= new
        waiting += new
    return seen


def listed(names: Iterable[str]) -> str:
    """Names for a note, which stays short whatever the file holds."""
    distinct = list(dict.fromkeys(names))
    shown = ", ".join(f"`{name[:60]}`" for name in distinct[:_MOST_LISTED])
    return shown if len(distinct) <= _MOST_LISTED else f"{shown} and {len(distinct) - _MOST_LISTED} more"


def refuse_template(code: Code, definitions: Iterable[int], name: str = ENTRY_POINT, call: str = _CALL) -> None:
    """`definitions` are the tokens that name the entry point where it is defined."""
    bodies = [body for body in map(code.body, definitions) if body is not None]
    if bodies and all(code[body + 1] == "}" for body in bodies):
        raise untouched_template(name, call)


def untouched_template(name: str = ENTRY_POINT, call: str = _CALL) -> NotABot:
    return NotABot(
        "untouched_template",
        f"`{name}` is empty: this is the untouched template. Write a body for it that calls {call}.",
    )
