"""Cuts what an entrant wrote to try a solution at home: a Master, a `main`, tests, and all that only they use.

Cutting `main` alone may not be enough, since its helpers may use the entrant's Master or a header that is not here. But
no reading of names can be sure that code is unused, so the rest is cut only from a file that does not compile with it.
"""

from collections import defaultdict
from dataclasses import dataclass

from submissions.languages.cpp.repairs import own_master
from submissions.languages.cpp.repairs.directives import Preprocessed
from submissions.languages.cpp.repairs.entry_point import EntryPoint
from submissions.languages.cpp.repairs.outline import (
    Declaration,
    Kind,
    enclosing,
    indexes,
    parameters,
    without_name,
    words,
)
from submissions.languages.cpp.repairs.usage import find_unused, parts_of, plays_at_load
from submissions.languages.definition import ENTRY_POINT
from submissions.languages.tokens import Code, listed

_LIBRARY_NAMESPACES = frozenset(
    ("std", "chrono", "ranges", "views", "literals", "placeholders", "this_thread", "__gnu_cxx", "__gnu_pbds")
)


@dataclass(frozen=True)
class Scaffolding:
    master: str
    """What the file calls the Master."""
    masters: set[Declaration]
    """The declarations of its own."""
    renamed: str
    """The new name of its own Master, if the solution needs that too."""
    repeated: set[Declaration]
    tests: set[Declaration]
    unused: set[Declaration]
    """What seems to be unused."""


def find_scaffolding(file: Preprocessed, declarations: list[Declaration], entry: EntryPoint) -> Scaffolding:
    code = file.code
    around = set(enclosing(entry.declaration))
    scopes: set[Declaration | None] = {None, *around}
    candidates = []
    for one in declarations:
        if one.parent in scopes and one.kind is Kind.NAMESPACE:
            scopes.add(one)
        elif one.parent in scopes and one not in around:
            candidates.append(one)

    master = own_master.name_of_master(code, declarations, entry)
    masters = {one for one in candidates if own_master.is_own_master(code, one, master)}
    repeated = _repeated(code, [*candidates, *around], entry) - around
    tests = {one for one in candidates if _is_test(file, one)}
    if not (masters or repeated or tests or file.dropped):
        return Scaffolding(master, masters, "", repeated, tests, set())

    known = _LIBRARY_NAMESPACES | {one.name for one in declarations if one.kind in (Kind.NAMESPACE, Kind.CLASS)}
    foreign = {one for one in candidates if _is_foreign_using(code, one, known)}
    made = {one for one in candidates if _makes_a_master(code, one, master)}

    def without(cut: set[Declaration]) -> set[Declaration]:
        return find_unused(file, parts_of(code, [one for one in candidates if one not in cut], entry), entry)

    cut = repeated | tests | foreign
    unused = without(cut | masters | made) | made
    renamed = ""
    if masters and own_master.is_needed(code, master, indexes(cut | masters | unused)):
        renamed = f"Own{master}" if f"Own{master}" not in code.original else f"tenguess_Own{master}"
        unused = without(cut) - masters
    tests |= unused & plays_at_load(parts_of(code, candidates, entry))
    return Scaffolding(master, masters, renamed, repeated, tests, (unused | foreign) - tests - repeated)


def cut_scaffolding(code: Code, declarations: list[Declaration], found: Scaffolding, *, trim: bool) -> set[Declaration]:
    """Returns what was cut. `trim` says whether to cut the unused code too."""
    cut = found.repeated | found.tests | (found.unused if trim else set()) | (set() if found.renamed else found.masters)
    # Token by token, so that a directive between two of them stays.
    for index in indexes(cut):
        code.replace(index, index)
    if found.masters and found.master != "Master":
        code.insert_before(min(one.first for one in found.masters), f"using {found.master} = ::Master; ")
    if found.renamed:
        own_master.rename(code, declarations, found.masters, found.master, found.renamed)
    elif found.masters:
        own_master.drop_overrides(code, declarations, cut)
    return cut


def master_note(found: Scaffolding) -> str:
    if found.renamed:
        return (
            f"The file's own `{found.master[:40]}` was renamed `{found.renamed[:43]}`. "
            "A parameter or a reference of that type is the judge's."
        )
    return f"The file's own `{found.master[:40]}` was ignored: the judge's is used." if found.masters else ""


def scaffolding_notes(found: Scaffolding) -> list[str]:
    notes = [master_note(found)] if found.masters else []
    if found.repeated:
        notes.append("The file has several solutions under one name. The last is used.")
    if found.tests:
        notes.append(f"Code that tries the solution out was left out{_names(found.tests)}.")
    if found.unused:
        notes.append(
            f"Code that `{ENTRY_POINT}` does not use is left out if the file does not compile with it"
            f"{_names(found.unused)}."
        )
    return notes


def _names(declarations: set[Declaration]) -> str:
    names = [one.name for one in sorted(declarations, key=lambda one: one.first) if one.name.isidentifier()]
    return f": {listed(names)}" if names else ""


def _is_test(file: Preprocessed, one: Declaration) -> bool:
    """A `main`, or a test framework's macro with a body."""
    is_macro = one.name_at == one.first and one.name.isupper() and one.name not in file.macros
    return one.kind is Kind.FUNCTION and not one.is_member and (one.name == "main" or is_macro)


def _makes_a_master(code: Code, one: Declaration, master: str) -> bool:
    """`Master master("secret", words);`, which a parameter of the same name would otherwise keep."""
    plain = one.kind is Kind.STATEMENT and code[one.name_at - 1] == master
    return plain and code[one.name_at + 1] in ("(", "{", "=")


def _is_foreign_using(code: Code, one: Declaration, namespaces: frozenset[str]) -> bool:
    if one.kind is not Kind.USING or one.is_member or "=" in words(code, one):
        return False
    return not namespaces.intersection(words(code, one))


def _repeated(code: Code, candidates: list[Declaration], entry: EntryPoint) -> set[Declaration]:
    """In a file that holds one attempt after another, all definitions of a thing but one."""
    groups = defaultdict(list)
    for one in sorted(candidates, key=lambda one: one.first):
        if one.kind is Kind.FUNCTION:
            types = tuple(tuple(without_name(parameter)) for parameter in parameters(code, one))
            head = tuple(code[index] for index in range(one.first, one.parameters))
            groups[one.parent, head, types, code[code.partner[one.parameters] + 1] == "const"].append(one)
        elif one.kind is Kind.CLASS and one.name and code[one.name_at + 1] != "<":
            groups[one.parent, (one.name,), (), False].append(one)
        elif one.variables and one.kind is Kind.STATEMENT and not one.is_member:
            groups[one.parent, tuple(words(code, one)), (), False].append(one)
    chosen = {entry.definition, *enclosing(entry.definition), *enclosing(entry.declaration)}
    if not any(len(group) > 1 and chosen.intersection(group) for group in groups.values()):
        return set()  # Other doubles are the two sides of an #if, or a mistake for the compiler to report.
    repeated = set()
    for group in groups.values():
        earlier = [one for one in group if one.first <= entry.definition.first]
        # The one that the chosen attempt sees.
        kept = next((one for one in group if one in chosen), (earlier or group)[-1])
        repeated |= set(group) - {kept}
    return repeated
