"""What a Go file imports and declares at its top level."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from submissions.languages.tokens import STRING, Code, is_name

_VERSION = re.compile(r"/v\d++$")


class Import(NamedTuple):
    name: str
    path: str
    at: int
    """The index of its string."""


class Function(NamedTuple):
    first: int
    name_at: int
    receiver: str
    """The type, for a method."""


def package_of(code: Code) -> str:
    return code[1] if code[0] == "package" else ""


def imports(code: Code) -> Iterator[Import]:
    for keyword in code.find("import"):
        grouped = code[keyword + 1] == "(" and keyword + 1 in code.partner
        first = keyword + 1 + (grouped or code[keyword + 1] != STRING)
        for index in code.level(first, code.partner[keyword + 1] - 1 if grouped else first):
            if code[index] == STRING:
                path, before = code.spelling(index)[1:-1], code[index - 1]
                is_named = before != "import" and is_name(before)
                yield Import(before if is_named else _VERSION.sub("", path).rpartition("/")[2], path, index)


def functions(code: Code) -> Iterator[Function]:
    for index in code.find("func"):
        if code.tokens[index].parent >= 0:
            continue
        if is_name(code[index + 1]):
            yield Function(index, index + 1, "")
        elif (end := code.partner.get(index + 1, 0)) > index and is_name(code[end + 1]) and code[end + 2] == "(":
            yield Function(index, end + 1, code[end - 1])


def declared(code: Code) -> set[str]:
    """The names of its functions, types, variables and constants."""
    names = {code[function.name_at] for function in functions(code) if not function.receiver}
    for index, token in enumerate(code.tokens):
        if token.parent < 0 and token.text in ("type", "var", "const"):
            end = code.partner.get(index + 1, index)
            names.update(code[at] for at in code.level(index + 2, end - 1) if _starts_line(code, at))
            while is_name(code[index + 1]) and code[index] in (token.text, ","):
                names.add(code[index + 1])
                index += 2
    return names


def _starts_line(code: Code, index: int) -> bool:
    gap = code.original[code.tokens[index - 1].end : code.tokens[index].start]
    return code[index - 1] in ("(", ";") or "\n" in gap
