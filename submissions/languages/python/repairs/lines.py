"""Python's tokens grouped into logical lines and statements, for the dialect's repairs."""

import re
from functools import cached_property
from keyword import iskeyword
from typing import NamedTuple

from submissions.languages import get_language
from submissions.languages.tokens import STRING, Code

_COMPOUND = frozenset(
    ("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async")
)
_INDENT = re.compile(r"[ \t\f]*")


class Line(NamedTuple):
    first: int
    last: int
    """Both are indexes of tokens."""
    start: int
    """The position of its indentation in the text."""
    indent: str

    @property
    def width(self) -> int:
        return len(self.indent.expandtabs())


class Script(Code):
    def __init__(self, text: str) -> None:
        super().__init__(text, get_language("python").syntax)

    @cached_property
    def lines(self) -> list[Line]:
        firsts = [index for index in range(len(self.tokens)) if self.starts_line(index)]
        lines = []
        for first, following in zip(firsts, (*firsts[1:], len(self.tokens)), strict=False):
            start = self.original.rfind("\n", 0, self.tokens[first].start) + 1
            indent = _INDENT.match(self.original, start)
            lines.append(Line(first, following - 1, start, indent[0] if indent else ""))
        return lines

    @cached_property
    def line_at(self) -> dict[int, Line]:
        """Each line, by its first token."""
        return {line.first: line for line in self.lines}

    def starts_line(self, index: int) -> bool:
        if index >= len(self.tokens):
            return True
        token = self.tokens[index]
        if token.parent != -1 or self.partner.get(index, index) < index or self[index - 1] == "\\":
            return False
        return index == 0 or "\n" in self.original[self.tokens[index - 1].end : token.start]

    @cached_property
    def statements(self) -> list[tuple[int, int]]:
        """The first and last token of each simple statement, and of each block's header."""
        found = []
        for line in self.lines:
            first, in_header, lambdas = line.first, self[line.first] in _COMPOUND, 0
            for index in self.level(line.first, line.last):
                lambdas += self[index] == "lambda"
                colon = self[index] == ":" and self[index + 1] != "="
                if self[index] == ";" or (colon and in_header and not lambdas):
                    found.append((first, index - 1))
                    first, in_header = index + 1, False
                elif colon and lambdas:
                    lambdas -= 1
            found.append((first, line.last))
        return [(first, last) for first, last in found if first <= last]

    @cached_property
    def scopes(self) -> list[tuple[int, int]]:
        """For each token, the name of the top-level class and of the outermost function around it, as indexes or -1."""
        scopes: list[tuple[int, int]] = []
        owner = function = -1
        function_width = 0
        for line in self.lines:
            if line.width <= function_width:
                function = -1
            if not line.width:
                owner = line.first + 1 if self[line.first] == "class" else -1
            if function < 0 and self[line.first] == "def":
                function, function_width = line.first + 1, line.width
            scopes += [(owner, function)] * (line.last - line.first + 1)
        return scopes

    @cached_property
    def bound(self) -> set[str]:
        """The bare names that the file defines, assigns or imports, in any scope."""
        names = set()
        for first, last in self.statements:
            level = list(self.level(first, last))
            if self[first] in ("import", "from"):
                names |= {self[index] for index in range(first, last + 1)}
            elif self[first] in ("def", "class"):
                if self[first + 3] != "self":
                    names.add(self[first + 1])
                names |= {self[index] for index in range(first + 2, last) if self[index - 1] in ("(", ",", "*")}
            else:
                end = max((index for index in level if self.assigns(index)), default=first)
                names |= {self[index] for index in level if index < end and self[index - 1] != "."}
        for index, token in enumerate(self.tokens):
            if token.text in ("for", "lambda", "as"):
                names.add(self[index + 1])
            elif token.text == "in":
                names.add(self[index - 1])
        return names

    @cached_property
    def defined(self) -> set[str]:
        """The names of all functions and methods."""
        return {self[index + 1] for index in self.find("def")}

    @cached_property
    def operand_starts(self) -> list[int]:
        """For each token, where the operand that ends with it starts: at `a`, for any token of `a.b(c)[d]`."""
        starts: list[int] = []
        for index, token in enumerate(self.tokens):
            opener = self.partner.get(index, index)
            continues = "." in (token.text, self[index - 1]) or (
                token.text in ("(", "[") and self.ends_value(index - 1)
            )
            if opener < index:
                starts.append(starts[opener])
            else:
                starts.append(starts[-1] if continues and not self.starts_line(index) and starts else index)
        return starts

    def assigns(self, index: int) -> bool:
        """Whether this token is a plain `=`."""
        return self[index] == "=" and self[index + 1] != "=" and self[index - 1] not in ("=", "!", "<", ">")

    def is_name(self, index: int) -> bool:
        return self[index].isidentifier() and not iskeyword(self[index])

    def ends_value(self, index: int) -> bool:
        return self.is_name(index) or self[index] in (")", "]", "}", STRING)

    def touches_next(self, index: int) -> bool:
        return index + 1 < len(self.tokens) and self.tokens[index].end == self.tokens[index + 1].start
