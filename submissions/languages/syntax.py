"""Just enough of a language's syntax to tell its code from its comments and strings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

_NOT_LINE_END = re.compile(r"[^\n]")
_READY = re.compile(r'["`]ready(?:\\n)?["`]')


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
    main: str = ""
    """A definition of `main`. A file that has one and says `ready` plays by itself, whatever else it defines."""
    inherited_signs: tuple[str, ...] = ()
    """Those of the language that this one extends. They count only beside one of its own."""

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
        own = _count(self.signs, code)
        return own and own + _count(self.inherited_signs, code)

    def defines_entry_point(self, text: str) -> bool:
        code = self.code(text)
        if self.main and re.search(self.main, code, re.MULTILINE):
            strings = (span[0] for span in self.literals(text) if span.lastgroup == "string")
            if any(map(_READY.search, strings)):
                return False
        return bool(self.entry_point and re.search(self.entry_point, code, re.MULTILINE))


def _count(patterns: tuple[str, ...], code: str) -> int:
    return sum(re.search(pattern, code, re.MULTILINE) is not None for pattern in patterns)


def blank(text: str, filler: str = " ") -> str:
    return _NOT_LINE_END.sub(filler, text)
