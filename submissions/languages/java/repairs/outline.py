"""The declarations of a Java file, found from its tokens without looking inside any method."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal

from submissions.errors import NotABot
from submissions.languages import get_language
from submissions.languages.tokens import Code, is_name

Kind = Literal["package", "import", "type", "method", "field", "block"]
MOST_DECLARATIONS = 5_000
_STARTS = frozenset(("import", "@", "public", "final", "abstract", "class", "interface", "enum", "void"))


@dataclass(frozen=True, eq=False)
class Member:
    """Positions are indexes of tokens. A constructor is a method, and an enum's constants are a block."""

    kind: Kind
    first: int
    last: int
    named_at: int
    name: str
    body: int | None
    """The opening brace of a type or a method."""
    owner: "Member | None" = field(repr=False)

    def with_owners(self) -> Iterator["Member"]:
        member: Member | None = self
        while member:
            yield member
            member = member.owner


class Outline:
    def __init__(self, text: str) -> None:
        self.code = code = Code(text, get_language("java").syntax)
        self.inside: dict[Member | None, list[Member]] = {}
        """The members of each type, and under None those of the file. Empty if the brackets do not match."""
        waiting: list[Member | None] = [None] if code.is_balanced else []
        room = MOST_DECLARATIONS
        while waiting:
            owner = waiting.pop()
            self.inside[owner] = list(islice(self._members(owner), room + 1))
            room -= len(self.inside[owner])
            if room < 0:
                raise NotABot("too_large", f"The file has more than {MOST_DECLARATIONS:,} classes, methods and fields.")
            waiting += (member for member in self.inside[owner] if member.kind == "type")
        self.members = sorted((each for group in self.inside.values() for each in group), key=lambda each: each.first)

    def edited(self) -> "Outline":
        text = self.code.text()
        return self if text == self.code.original else Outline(text)

    def of_kind(self, kind: Kind) -> list[Member]:
        return [member for member in self.members if member.kind == kind]

    @cached_property
    def type_names(self) -> frozenset[str]:
        return frozenset(member.name for member in self.of_kind("type"))

    def words(self, first: int, end: int) -> list[str]:
        return [token.text for token in self.code.tokens[first:end]]

    def modifiers(self, member: Member) -> list[str]:
        """All that comes before its name."""
        return self.words(member.first, member.named_at)

    def cut(self, member: Member) -> None:
        self.code.replace(member.first, member.last)

    def name_end(self, index: int) -> int:
        """The last token of the dotted name that starts here."""
        while self.code[index + 1] == "." and is_name(self.code[index + 2]):
            index += 2
        return index

    def name_start(self, index: int) -> int:
        """The first token of the dotted name that ends here."""
        while self.code[index - 1] == "." and is_name(self.code[index - 2]):
            index -= 2
        return index

    def annotation_end(self, at: int) -> int:
        last = self.name_end(at + 1)
        return self.code.partner[last + 1] if self.code[last + 1] == "(" else last

    def between_commas(self, first: int, end: int) -> list[range]:
        """The parts of a list of parameters, types or variables."""
        parts, angles = [], 0
        for index in self.code.level(first, end - 1):
            word = self.code[index]
            angles = max(0, angles + (word == "<") - (word == ">"))
            if word == "," and not angles:
                parts.append(range(first, index))
                first = index + 1
        return [part for part in (*parts, range(first, end)) if part]

    def parameters(self, method: Member) -> list[range]:
        return self.between_commas(method.named_at + 2, self.code.partner[method.named_at + 1])

    def supertypes(self, member: Member) -> dict[int, list[range]]:
        """The types after `extends` and after `implements`, by the position of that word."""
        starts, angles = [], 0
        for index in range(member.named_at, member.body or 0):
            angles += (self.code[index] == "<") - (self.code[index] == ">")
            if not angles and self.code[index] in ("extends", "implements", "permits"):
                starts.append(index)
        clauses = zip(starts, (*starts[1:], member.body or 0), strict=False)
        return {at: self.between_commas(at + 1, end) for at, end in clauses if self.code[at] != "permits"}

    def _members(self, owner: Member | None) -> Iterator[Member]:
        code = self.code
        index, end = (owner.body + 1, owner.last) if owner and owner.body else (0, len(code.tokens))
        if owner and code[owner.named_at - 1] == "enum" and index < end:
            last = self._next((";",), index, end)
            yield Member("block", index, last, index, "", None, owner)
            index = last + 1
        while index < end:
            if code[index] == ";":
                index += 1
            else:
                yield (member := self._member(index, end, owner))
                index = member.last + 1

    def _member(self, first: int, end: int, owner: Member | None) -> Member:
        code = self.code
        kind: Kind = "field"
        index = named_at = first
        while index < end and (word := code[index]) not in ("=", ";"):
            if word == "@" and code[index + 1] != "interface":
                index = self.annotation_end(index)
            elif word in ("package", "import") and not owner:
                kind = "package" if word == "package" else "import"
                return Member(kind, first, self._statement_end(index, end), index, word, None, owner)
            elif word in ("class", "interface", "enum") or (word == "record" and code[index + 2] in ("(", "<")):
                kind, named_at = "type", index + 1
                break
            elif word in ("(", "{"):
                kind, named_at = ("method", index - 1) if word == "(" and index > first else ("block", index)
                break
            index += 1
        last = self._next((";",) if kind == "field" else (";", "{"), index, end)
        if kind == "field":
            named_at = max(first, min(index, last) - 1)
        body = last if code[last] == "{" else None
        if kind == "type" and body is None:
            kind = "block"
        return Member(
            kind, first, code.partner[last] if body is not None else last, named_at, code[named_at], body, owner
        )

    def _statement_end(self, index: int, end: int) -> int:
        """A package or an import that lacks its semicolon does not swallow the class after it."""
        code = self.code
        while code[index] != ";" and index + 1 < end and (code[index] == "." or code[index + 1] not in _STARTS):
            index = max(index + 1, code.partner.get(index + 1, 0))
        return index

    def _next(self, wanted: tuple[str, ...], index: int, end: int) -> int:
        """The next of these tokens outside any brackets, or else the last token before `end`."""
        return next((at for at in self.code.level(index, end - 1) if self.code[at] in wanted), end - 1)
