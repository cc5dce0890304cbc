"""Lets a pasted C++ solution compile. build.sh puts the glue `before.h` and `after.h` around the repaired text.

If that does not compile, it tries the glue `pared.cpp`: the same whole, less the code that seems to be unused.
"""

from dataclasses import dataclass, field, replace

from submissions.languages import Project, Repaired, get_language
from submissions.languages.cpp.repairs.clocks import GENERATORS, replace_clock_seeds
from submissions.languages.cpp.repairs.directives import Preprocessed, preprocess
from submissions.languages.cpp.repairs.entry_point import MASTER, WORDS, call, find_entry, make_callable, method_call
from submissions.languages.cpp.repairs.outline import Declaration, Kind, indexes, line_of, outline
from submissions.languages.cpp.repairs.project import OtherFiles, repair_others
from submissions.languages.cpp.repairs.scaffolding import (
    cut_scaffolding,
    find_scaffolding,
    master_note,
    scaffolding_notes,
)
from submissions.languages.tokens import CLOCK_NOTE, listed

# Headers that library.h lacks. This only saves time: build.sh falls back on the whole library.
_HEADER_HINTS = {
    "chrono": "chrono steady_clock system_clock high_resolution_clock",
    "fstream": "ifstream ofstream fstream",
    "iomanip": "setw setprecision setfill",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "mutex": "mutex call_once",
    "ranges": "views",
    "thread": "thread this_thread",
}
# Names that people give to globals, and that the C library or `std` has too.
_LIBRARY_NAMES = (
    "abs access advance alarm any apply array backtrace begin bind byte clock close copy count data distance div dup "
    "empty end equal exp fill find fixed fork free function gamma gcd get hash hex index j0 j1 jn kill lcm left less "
    "link list log log2 map max merge min minus move next nice norm pair partition pause pipe plus pow prev queue "
    "raise rand random rank ratio read reduce ref remove rename reverse right rindex round sample search select set "
    "signal size sleep sort stack swap sync system tie time times unique visit wait write y0 y1 yn"
)
_PARAMETERS = f"(::tenguess::Words &{WORDS}, ::Master &{MASTER})"


@dataclass(frozen=True)
class Glue:
    """What joins a solution to the harness."""

    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    left_out: set[int] = field(default_factory=set)
    """The indexes of the tokens that were cut."""
    has_unused_code: bool = False
    master_note: str = ""


def check(text: str, style: str) -> None:
    code = preprocess(text, get_language("cpp").syntax, drops_headers=True).code
    if style == "function" and code.is_balanced:
        find_entry(code, outline(code))


def repair(text: str, style: str) -> Repaired:
    return _repair_main(text, style, OtherFiles())


def repair_project(text: str, style: str, project: Project) -> Repaired:
    return _repair_main(text, style, repair_others(project, text, style))


def _repair_main(text: str, style: str, others: OtherFiles) -> Repaired:
    repaired, has_unused_code = _repair(text, style, others, trim=False)
    if not has_unused_code:
        return repaired
    trimmed, _ = _repair(text, style, others, trim=True)
    whole = f"{trimmed.glue['before.h']}#line 1 TENGUESS_MAIN\n{trimmed.text}\n\n{trimmed.glue['after.h']}"
    return replace(repaired, glue={**repaired.glue, "pared.cpp": whole})


def _repair(text: str, style: str, others: OtherFiles, *, trim: bool) -> tuple[Repaired, bool]:
    file = preprocess(text, get_language("cpp").syntax, drops_headers=style != "args", own=others.headers)
    notes = [f"Headers that are not available here were left out: {listed(file.dropped)}."] if file.dropped else []
    names = {token.text for token in file.code.tokens}.union(others.names, *file.macros.values())
    before = ['#include "runtime.h"']
    if style == "function" or "bits/stdc++.h" in file.headers:
        before.insert(0, '#include "library.h"')
        before += [f"#include <{header}>" for header, hints in _HEADER_HINTS.items() if names & set(hints.split())]
        # Either way the library is read before generators.h's macros.
        before.append('#include "harness.h"' if style == "function" else "#include <bits/stdc++.h>")
    if names & {*GENERATORS, "random_device"}:
        before.append('#include "generators.h"')
    parts = _function_glue(file, notes, others, trim=trim) if style == "function" else Glue()
    if replace_clock_seeds(file, parts.left_out) or others.has_clock_seeds:
        notes.append(CLOCK_NOTE)
    glue = {"before.h": "\n".join((*before, *parts.before, "")), "after.h": "\n".join((*parts.after, ""))}
    if others.glue:
        glue |= {**others.glue, "others.h": "\n".join((*before, ""))}
    if parts.master_note:
        glue["master.txt"] = f"\n{parts.master_note} The judge's has only guess, allowed, limit and clue.\n"
    return Repaired(file.code.text(), tuple(notes), glue), parts.has_unused_code


def _function_glue(file: Preprocessed, notes: list[str], others: OtherFiles, *, trim: bool) -> Glue:
    """Makes the function style's repairs."""
    code = file.code
    declarations = outline(code) if code.is_balanced else []
    entry = find_entry(code, declarations)
    if entry is None:
        # The compiler is better at saying what is wrong.
        return Glue(after=_play(method_call("Solution"), code.original.rstrip().count("\n") + 1))
    found = find_scaffolding(file, declarations, entry)
    cut = cut_scaffolding(code, declarations, found, trim=trim)
    kept = [one for one in declarations if one not in cut]
    notes += [*scaffolding_notes(found), *make_callable(code, entry, kept, others.names)]
    before, after = _around(file, kept, call(code, entry, kept), line_of(code, entry.definition.name_at))
    return Glue(before, after, indexes(cut), bool(found.unused), master_note(found))


def _around(file: Preprocessed, kept: list[Declaration], statement: str, line: int) -> tuple[list[str], list[str]]:
    """The lines for before and after the bot, which call it and keep its globals apart from the library's names."""
    clashing = _clashing_names(file, kept)
    if not clashing:
        return [], _play(statement, line)
    # The bot's headers are read first, so that what follows does not reach them.
    headers = [f"#include <{header}>" for header in dict.fromkeys(file.headers)]
    if any(one.parent is None and one.body >= 0 and "std" in (one.name, one.owner) for one in kept):
        # Only a global declaration can add to std, so a namespace will not do.
        renames = [f"#define {name} bot_{name}" for name in sorted(clashing - _may_mean_the_library(file))]
        return [*headers, *renames], _play(statement, line)
    inner = [f"#line {line}", f"inline void tenguess_call{_PARAMETERS} {{ {statement}; }}", "}"]
    return [*headers, "namespace bot {"], [*inner, *_play(f"bot::tenguess_call({WORDS}, {MASTER})", line)]


def _play(statement: str, line: int) -> list[str]:
    """An error in the call is one in the entry point's signature, so it is given that line."""
    return [f"#line {line}", f"void tenguess_play{_PARAMETERS} {{ {statement}; }}"]


def _clashing_names(file: Preprocessed, declarations: list[Declaration]) -> set[str]:
    code = file.code
    top = [one for one in declarations if one.parent is None]
    names = {name for one in top if not one.owner for name in one.variables}
    names |= {one.name for one in top if one.kind is Kind.CLASS and code[one.name_at + 1] != "<"}
    # `vector<int> rank(100);` is no prototype.
    names |= {one.name for one in top if one.parameters >= 0 and code[one.parameters + 1][:1].isdigit()}
    names &= set(_LIBRARY_NAMES.split())
    # A bot that writes `::count` has dealt with the clash itself.
    return set() if any(code[at + 1] in names and code[at - 1] != "std" for at in code.find("::")) else names


def _may_mean_the_library(file: Preprocessed) -> set[str]:
    code = file.code
    return {
        token.text
        for index, token in enumerate(code.tokens)
        if code[index - 1] in (".", "->", "::", "struct", "class") or code[index + 1] == "("
    }.union(file.macros, *file.macros.values())
