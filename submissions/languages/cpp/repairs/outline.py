"""A file's declarations, down to the members of its classes. Only their heads are read, and no types are known."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from submissions.languages.tokens import STRING, Code

MOST_DECLARATIONS = 10_000
ACCESS = ("public", "protected", "private")
_CLASS_KEYS = ("class", "struct", "union", "enum")
_AFTER_VARIABLE = ("=", ",", ";", "[", "{")
_NOT_CALLS = ("__attribute__", "alignas", "decltype", "noexcept", "requires")


class Kind(Enum):
    NAMESPACE = auto()
    CLASS = auto()
    FUNCTION = auto()
    USING = auto()
    STATEMENT = auto()
    """Anything else: variables, a prototype, a forward declaration, a macro's call."""


@dataclass(eq=False)
class Declaration:
    first: int
    parent: "Declaration | None"
    last: int = -1
    kind: Kind = Kind.STATEMENT
    name: str = ""
    name_at: int = -1
    owner: str = ""
    """The `Owner` of `Owner::name`."""
    parameters: int = -1
    """The index of the bracket after its name."""
    body: int = -1
    variables: list[str] = field(default_factory=list)
    hidden: bool = False
    """A member that is not public."""

    @property
    def is_member(self) -> bool:
        return self.parent is not None and self.parent.kind is Kind.CLASS


def outline(code: Code) -> list[Declaration]:
    """In the order of the file, whose brackets must be balanced. Nothing for a file that has too many."""
    found: list[Declaration] = []
    scopes: list[Declaration | None] = [None]
    while scopes:
        scope = scopes.pop()
        index, end = (scope.body + 1, code.partner[scope.body]) if scope else (0, len(code.tokens))
        hidden = scope is not None and scope.kind is Kind.CLASS and code[scope.name_at - 1] == "class"
        while index < end:
            if code[index] in ACCESS and code[index + 1] == ":":
                hidden, index = code[index] != "public", index + 2
            elif code[index] == ";":
                index += 1
            else:
                declaration = _read(code, Declaration(index, scope, hidden=hidden), end)
                found.append(declaration)
                if len(found) > MOST_DECLARATIONS:
                    return []
                if declaration.kind in (Kind.NAMESPACE, Kind.CLASS):
                    scopes.append(declaration)
                index = declaration.last + 1
    return sorted(found, key=lambda declaration: declaration.first)


def _read(code: Code, found: Declaration, end: int) -> Declaration:
    """Fills in the declaration that starts at `found.first`."""
    angles = 0
    key = ""  # The keyword that would make the next brace a class's or a namespace's.
    in_value = after_colon = has_value = False
    index = found.first
    while index < end and code[index] != ";":
        word = code[index]
        if in_value:
            in_value = word != ","
        elif word == "operator":
            _name(code, found, index)
            while index + 1 < end and code[index + 1] not in ("(", "[", "{", ";"):
                index += 1
        elif word == "<" and code[index + 1] == "<":
            index += 1
        elif word in ("<", ">"):
            angles = max(0, angles + (1 if word == "<" else -1))
        elif angles and word != "{":
            pass
        elif word == "using":
            found.kind = Kind.USING
        elif word in (*_CLASS_KEYS, "namespace") and found.kind is Kind.STATEMENT:
            if code[index - 1] == ")" and found.parameters >= 0:
                break  # What came before was a macro's call, without a semicolon.
            key = word
        elif word == "=":
            in_value = has_value = True
        elif word == ":":
            after_colon = True
        elif word == "[" and code[index - 1] in ("auto", "&") and code[index + 1].isidentifier():
            found.variables += [code[at] for at in range(index + 1, code.partner[index], 2)]  # auto [a, b]
            has_value = True
        elif word == "(" and code[index + 1] in ("*", "&") and code[index + 2].isidentifier() and not after_colon:
            found.variables.append(code[index + 2])  # int (*rows)[6]
            has_value = True
        elif word == "(" and code[index - 2] == "," and not after_colon:
            found.variables.append(code[index - 1])  # vector<int> a(5), b(5)
        elif word == "(" and found.parameters < 0 and not has_value and code[index - 1] not in _NOT_CALLS:
            found.parameters, key = index, ""
            if found.name != "operator":
                _name(code, found, _before_template_arguments(code, found.first, index - 1))
        elif word == "{" and found.kind is Kind.STATEMENT:
            if key == "namespace" or code[index - 1] == STRING:
                found.kind, found.body, found.last = Kind.NAMESPACE, index, code.partner[index]
                return found
            if key:
                found.kind, found.body, after_colon = Kind.CLASS, index, False
            elif found.parameters >= 0 and not (after_colon and code[index - 1] not in (")", "}")):
                return _with_body(code, found, index)
        elif key and word.isidentifier() and word != "final" and not after_colon and found.body < 0:
            _name(code, found, index)
        elif word.isidentifier() and word != "auto" and code[index + 1] in _AFTER_VARIABLE and not after_colon:
            found.variables.append(word)
            if not found.name:
                _name(code, found, index)
        index = max(index, code.partner.get(index, index)) + 1
    found.last = index if index < end and code[index] == ";" else index - 1
    return found


def _before_template_arguments(code: Code, first: int, index: int) -> int:
    """Goes from the end of `name<int>` to `name`."""
    angles = 0
    while index > first and (angles or code[index] == ">"):
        angles += (code[index] == ">") - (code[index] == "<")
        index -= 1
    return index


def _name(code: Code, found: Declaration, index: int) -> None:
    if index >= found.first:
        found.name, found.name_at = code[index], index
        before = index - (2 if code[index - 1] == "~" else 1)
        found.owner = code[before - 1] if code[before] == "::" and before > found.first else ""


def _with_body(code: Code, found: Declaration, body: int) -> Declaration:
    found.kind, found.body, found.last, found.variables = Kind.FUNCTION, body, code.partner[body], []
    while code[found.last + 1] == "catch" and code[found.last + 2] == "(":
        handler = code.partner[found.last + 2] + 1
        if code[handler] != "{":
            break
        found.last = code.partner[handler]
    return found


def parameters(code: Code, function: Declaration) -> list[list[str]]:
    """The tokens of each parameter."""
    found: list[list[str]] = [[]]
    angles = 0
    for token in code.tokens[function.parameters + 1 : code.partner[function.parameters]]:
        angles += (token.text == "<") - (token.text == ">")
        if token.text == "," and not angles and token.parent == function.parameters:
            found.append([])
        else:
            found[-1].append(token.text)
    return [parameter for parameter in found if parameter]


def without_name(parameter: list[str]) -> list[str]:
    named = len(parameter) > 1 and parameter[-1].isidentifier() and parameter[-2] != "::"
    return parameter[:-1] if named else parameter


def words(code: Code, declaration: Declaration) -> list[str]:
    return [token.text for token in code.tokens[declaration.first : declaration.last + 1]]


def indexes(declarations: Iterable[Declaration]) -> set[int]:
    return {index for one in declarations for index in range(one.first, one.last + 1)}


def enclosing(declaration: Declaration) -> list[Declaration]:
    """The namespaces and classes around it, from the outside in."""
    around = []
    while declaration.parent:
        declaration = declaration.parent
        around.append(declaration)
    return around[::-1]


def spelling(code: Code, first: int, last: int) -> str:
    """Tokens as one line, with a space wherever the file has a gap."""
    tokens = code.tokens
    return "".join(
        " " * (index > first and tokens[index - 1].end < tokens[index].start) + code[index]
        for index in range(first, last + 1)
    )


def line_of(code: Code, index: int) -> int:
    return code.original.count("\n", 0, code.tokens[index].start) + 1
