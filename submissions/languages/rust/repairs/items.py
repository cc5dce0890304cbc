"""The items at the top level of a Rust file."""

from collections.abc import Iterator
from typing import NamedTuple

from submissions.languages.tokens import Code

_KINDS = frozenset(("fn", "struct", "enum", "trait", "impl", "mod", "use", "type", "static"))


class Item(NamedTuple):
    first: int
    """Its attributes are part of it."""
    last: int
    kind: str
    name: str
    """For an `impl`, that of the type. For a `use`, the first of its path."""

    @property
    def indexes(self) -> range:
        return range(self.first, self.last + 1)


def items(code: Code) -> Iterator[Item]:
    first, kind, name = 0, "", ""
    for index in code.level(0, len(code.tokens) - 1):
        word, last = code[index], max(index, code.partner.get(index, index))
        if not kind and word in _KINDS:
            kind, name = word, code[index + 1]
        elif kind == "impl" and code[index - 1] in ("for", ">") and word.isidentifier() and word != "where":
            name = word
        is_inner_attribute = word == "[" and code[index - 1] == "!" and code[index - 2] == "#"
        if word == ";" or is_inner_attribute or (word == "{" and code[last + 1] != ";"):
            yield Item(first, last, kind, name)
            first, kind, name = last + 1, "", ""
