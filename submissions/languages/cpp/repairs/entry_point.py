"""Finds the entry point, makes it callable, and writes the call."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from submissions.errors import NotABot
from submissions.languages.cpp.repairs.outline import Declaration, Kind, enclosing, parameters, spelling
from submissions.languages.definition import ENTRY_POINT
from submissions.languages.tokens import Code, untouched_template

WORDS, MASTER = "tenguess_words", "tenguess_master"


@dataclass(frozen=True)
class EntryPoint:
    definition: Declaration
    declaration: Declaration
    """Differs from the definition for a member that is defined outside its class."""

    @property
    def holder(self) -> Declaration | None:
        return self.declaration.parent if self.declaration.is_member else None


def find_entry(code: Code, declarations: list[Declaration]) -> EntryPoint | None:
    """`Solution` wins, and after it the last one. None if the file only calls it, or a macro hides it."""
    named = [one for one in declarations if one.name == ENTRY_POINT and one.parameters >= 0]
    prototypes = {one.parent.name: one for one in named if one.parent and one.is_member and one.body < 0}
    entries = [EntryPoint(one, prototypes.get(one.owner, one) if one.owner else one) for one in named if one.body >= 0]
    written = [entry for entry in entries if code[entry.definition.body + 1] != "}"]
    if entries and not written:
        raise untouched_template()
    if named and not entries:
        raise NotABot("no_entry_point", f"`{ENTRY_POINT}` is declared, but its body is not in this file.")

    def merit(entry: EntryPoint) -> tuple[bool, bool, int]:
        owner = entry.holder.name if entry.holder else entry.definition.owner
        return len(parameters(code, entry.definition)) == 2, owner == "Solution", entry.definition.first

    return max(written, key=merit, default=None)


def make_callable(code: Code, entry: EntryPoint, kept: list[Declaration], elsewhere: Set[str]) -> Iterator[str]:
    """Yields a note for each repair. `elsewhere` are the names in the entry's other files."""
    definition = entry.definition
    if entry.declaration.hidden:
        code.insert_before(entry.declaration.first, "public: ")
        yield f"`{ENTRY_POINT}` was not public, and was made so."
    if _may_end_without_value(code, definition):
        code.insert_before(code.partner[definition.body], "return {}; ")
        yield f"`{ENTRY_POINT}` is declared to return a value, so a `return` was added at its end."
    if lacks_its_class(entry, kept) and definition.owner not in elsewhere:
        members = [one for one in kept if one.owner == definition.owner and one.kind is Kind.FUNCTION]
        heads = " ".join(_prototype(code, member) for member in members)
        code.insert_before(members[0].first, f"struct {definition.owner} {{ {heads} }}; ")
        yield f"The class `{definition.owner[:40]}` is not in this file, so it was declared from its functions."


def lacks_its_class(entry: EntryPoint, declarations: list[Declaration]) -> bool:
    owner = entry.definition.owner
    return bool(owner) and not any(one.name == owner and one.body >= 0 and not one.owner for one in declarations)


def call(code: Code, entry: EntryPoint, declarations: list[Declaration]) -> str:
    path = [_full_name(code, scope) for scope in enclosing(entry.declaration) if scope.name]
    if not entry.holder and entry.definition.owner:
        path.append(entry.definition.owner)
    arguments = ", ".join(_arguments(parameters(code, entry.declaration)))
    if entry.holder or lacks_its_class(entry, declarations):
        return method_call("::".join(path), arguments)
    return f"{'::'.join((*path, ENTRY_POINT))}({arguments})"


def method_call(holder: str, arguments: str = f"{WORDS}, {MASTER}") -> str:
    return f"::tenguess::Fresh<{holder}>()->{ENTRY_POINT}({arguments})"


def _full_name(code: Code, scope: Declaration) -> str:
    """All of `a::b` for `namespace a::b`."""
    first = scope.name_at
    while code[first - 1] == "::" and first - 2 > scope.first:
        first -= 2
    return spelling(code, first, scope.name_at)


def _arguments(wanted: list[list[str]]) -> Iterator[str]:
    names = (MASTER, WORDS) if wanted and "Master" in wanted[0] else (WORDS, MASTER)
    for name, parameter in zip(names, wanted, strict=False):
        if "*" in parameter:
            yield f"&{name}"
        elif parameter.count("&") == 2:
            yield f"::std::move({name})"
        else:
            yield name
    if len(wanted) == 3 and "int" in wanted[2] and "=" not in wanted[2]:
        yield f"{MASTER}.limit()"  # LeetCode's statement has an `allowedGuesses`, and some make it a parameter.


def _may_end_without_value(code: Code, function: Declaration) -> bool:
    close = code.partner[function.body]
    name = function.name_at - (2 if function.owner else 0)
    result = {code[index] for index in range(function.first, name)}
    result |= {code[index] for index in range(code.partner[function.parameters], function.body)}
    if "void" in result or "&" in result or ("auto" in result and "->" not in result):
        return False
    start = close - 1
    if code[start] != ";":
        return True
    while code[start - 1] not in (";", "{", "return") and start > function.body + 1:
        start = min(start - 1, code.partner.get(start - 1, start))
    return not (code[start - 1] == "return" and code[start - 2] in (";", "{", "}"))


def _prototype(code: Code, member: Declaration) -> str:
    name = member.name_at - (code[member.name_at - 1] == "~")
    close = code.partner[member.parameters]
    last = close + (code[close + 1] == "const")
    return f"{spelling(code, member.first, name - 3)} {spelling(code, name, last)};"
