"""Which declarations use which. Uses are told by name, so a doubt keeps a declaration."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from submissions.languages.cpp.repairs.directives import Preprocessed
from submissions.languages.cpp.repairs.entry_point import EntryPoint
from submissions.languages.cpp.repairs.outline import Declaration, Kind, enclosing, parameters, without_name, words
from submissions.languages.definition import ENTRY_POINT
from submissions.languages.tokens import Code, reachable

# The language or the library calls these, though the file may never name them.
_CALLED_IMPLICITLY = frozenset(("operator", "begin", "end", "get", "swap"))
_ENTRY_NAMES = frozenset((ENTRY_POINT, f".{ENTRY_POINT}"))


@dataclass(frozen=True, eq=False)
class Part:
    """A declaration that can be cut on its own."""

    declaration: Declaration
    defines: set[str]
    uses: set[str]
    """A name after `.` or `->` has a leading dot, and can only be a member's."""


def parts_of(code: Code, candidates: list[Declaration], entry: EntryPoint) -> list[Part]:
    classes = {one.name for one in candidates if one.kind is Kind.CLASS and one.name}
    classes -= {one.name for one in enclosing(entry.declaration)}
    return [_part(code, one, classes) for one in candidates]


def _part(code: Code, one: Declaration, classes: set[str]) -> Part:
    defines = {one.owner} if one.owner in classes else {one.name, *one.variables} - {""}
    if one.kind is Kind.CLASS and "enum" in (code[one.first], code[one.first + 1]):
        defines |= {code[index] for index in range(one.body, one.last) if code[index - 1] in ("{", ",")}
    if one.is_member or one.owner:
        defines |= {f".{name}" for name in defines}
    uses = {
        "." * (code[index - 1] == "." or (code[index - 1] == "->" and index > one.body)) + code[index]
        for index in range(one.first, one.last + 1)
        if code[index].isidentifier()
    }
    if one.kind is Kind.FUNCTION:
        uses -= {whole[-1] for whole in parameters(code, one) if without_name(whole) != whole and "=" not in whole}
    return Part(one, defines, uses - defines)


def plays_at_load(parts: list[Part]) -> set[Declaration]:
    """Globals whose initialisers call the entry point. They may well compile, but would guess before any case."""
    callers = _reach(set(_ENTRY_NAMES), _by_name(parts, defined=False), forwards=False)
    made = {one for one in callers if one.variables or (one.kind is Kind.STATEMENT and one.parameters >= 0)}
    return {one for one in made if not one.is_member}


def find_unused(file: Preprocessed, parts: list[Part], entry: EntryPoint) -> set[Declaration]:
    code, around = file.code, enclosing(entry.declaration)
    definers = _by_name(parts, defined=True)
    holders = {scope.name for scope in around if scope.kind is Kind.CLASS}
    playing = _reach({"Master", *_ENTRY_NAMES, *holders}, _by_name(parts, defined=False), forwards=False)

    def is_implicit(part: Part) -> bool:
        one = part.declaration
        if not part.defines:
            return True
        if one.is_member:
            is_field = one.body < 0 and one.parameters < 0
            return is_field or one.name in holders or one.name in _CALLED_IMPLICITLY or one.name in file.macros
        if one.kind is Kind.USING:
            return "=" not in words(code, one)
        is_specialisation = one.kind is Kind.CLASS and code[one.name_at + 1] == "<"
        runs_at_load = one.kind is Kind.FUNCTION and "constructor" in map(code.__getitem__, range(one.first, one.body))
        # What a macro declares is not known.
        if is_specialisation or runs_at_load or one.name in _CALLED_IMPLICITLY or one.name in file.macros:
            return one not in playing
        if one.kind is Kind.STATEMENT or one.variables:
            # A global whose initialiser may fill the bot's tables. One that plays a game is a test.
            fills = one.kind is Kind.CLASS or any(name in definers for name in part.uses)
            return fills and one.name_at != one.first and one not in playing
        return False

    roots = [part for part in parts if part.declaration in (entry.definition, entry.declaration) or is_implicit(part)]
    heads = {code[index] for one in around for index in range(one.first, one.body)}
    used = heads.union(holders, *file.macros.values(), *(part.uses for part in roots))
    needed = _reach(used, definers, forwards=True)
    return {part.declaration for part in parts} - needed - {part.declaration for part in roots}


def _by_name(parts: list[Part], *, defined: bool) -> dict[str, list[Part]]:
    found = defaultdict(list)
    for part in parts:
        for name in part.defines if defined else part.uses:
            found[name].append(part)
    return found


def _reach(names: set[str], links: Mapping[str, list[Part]], *, forwards: bool) -> set[Declaration]:
    def neighbours(node: str | Part) -> Iterable[str | Part]:
        return links.get(node, ()) if isinstance(node, str) else node.uses if forwards else node.defines

    reached: set[str | Part] = reachable(names, neighbours)
    return {node.declaration for node in reached if isinstance(node, Part)}
