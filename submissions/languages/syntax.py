"""Just enough of a language's syntax to tell its code from its comments and strings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_NOT_LINE_END = re.compile(r"[^\n]")


@dataclass(frozen=True)
class Syntax:
    """Regular expressions, matched with MULTILINE.

    A comment or string pattern must also match an unclosed one, up to the end of its line or of the file. Otherwise a
    file full of openers would take quadratic time.
    """

    comments: tuple[str, ...]
    strings: tuple[str, ...]
    signs: tuple[str, ...]
    """Things that code in this language tends to have, and code in the others does not."""
    entry_point: str = ""
    """A definition of the function style's entry point."""

    @cached_property
    def _literal(self) -> re.Pattern[str]:
        return re.compile(f"(?P<comment>{'|'.join(self.comments)})|(?P<string>{'|'.join(self.strings)})", re.MULTILINE)

    def literals(self, text: str) -> Iterator[re.Match[str]]:
        """Each comment and string. A match's `lastgroup` says which it is."""
        return self._literal.finditer(text)

    def code(self, text: str) -> str:
        """`text` with comments turned into spaces and strings into quotes. Everything keeps its position."""
        return self._literal.sub(lambda span: blank(span[0], " " if span.lastgroup == "comment" else '"'), text)

    def likeness(self, text: str) -> int:
        code = self.code(text)
        return sum(re.search(pattern, code, re.MULTILINE) is not None for pattern in self.signs)

    def defines_entry_point(self, text: str) -> bool:
        return bool(self.entry_point and re.search(self.entry_point, self.code(text), re.MULTILINE))


def blank(text: str, filler: str = " ") -> str:
    return _NOT_LINE_END.sub(filler, text)
