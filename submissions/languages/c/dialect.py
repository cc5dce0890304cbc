"""Lets a pasted C solution compile. The glue `whole.c` includes the main file and calls its entry point."""

import re
from dataclasses import dataclass, field

from submissions.errors import NotABot
from submissions.languages import ENTRY_POINT, MOST_REPAIRED, Project, Repaired, get_language
from submissions.languages.cpp.repairs.clocks import replace_clock_seeds
from submissions.languages.cpp.repairs.directives import Preprocessed, preprocess
from submissions.languages.cpp.repairs.project import build_lists, own_headers
from submissions.languages.tokens import CLOCK_NOTE, OWN_MAIN_NOTE, OWN_MASTER_NOTE, Code, refuse_template

_MASTER = "typedef struct Master Master;\n"
_MASTER_HEADER = re.compile(r'^#[ \t]*+include[ \t]*+"(?:[^"\n]*/)?(?P<name>[Mm]aster\.h)"', re.MULTILINE)
# The harness defines tenguess_seed. The seed's own expression stays, since a golfer may assign inside it.
_AROUND_SEED = ("((", "),tenguess_seed())")


@dataclass
class _Findings:
    """About all the files of an entry."""

    notes: list[str] = field(default_factory=list)
    own_masters: list[str] = field(default_factory=list)
    """The files that define the type Master."""
    included: set[str] = field(default_factory=set)


def check(text: str, style: str) -> None:
    if style == "function":
        code = _read(text).code
        names = _top_level(code, ENTRY_POINT, "(")
        refuse_template(code, names, call="guess(master, word)")
        # The compiler would only warn of this, and the bot would read pointers as letters.
        if not {name + 1 for name in names}.isdisjoint(code.tokens[index].parent for index in code.find("]", "[")):
            message = f"`{ENTRY_POINT}` takes a two-dimensional array, but the words come as pointers."
            raise NotABot("no_entry_point", f"{message} Write: {get_language('c').signature}")


def repair(text: str, style: str) -> Repaired:
    return repair_project(text, style, Project(get_language("c").source_name, {}))


def repair_project(text: str, style: str, project: Project) -> Repaired:
    check(text, style)
    found, glue = _Findings(), {}
    others = project.sources(".c", ".h")
    for path, other in others.items():
        if len(other) <= MOST_REPAIRED:
            code = _repair(_read(other.replace("\r\n", "\n")), path, style, found)
            if code.text() != code.original:
                glue[path] = code.text()
    code = _repair(_read(text), project.main, style, found)
    if project.others:
        glue |= build_lists(project, [path for path in others if path.endswith(".c")], found.included)
    if style == "function":
        if _top_level(code, "main", "("):
            found.notes.append(OWN_MAIN_NOTE)
        _drop_missing_master_header(code, project)
        glue |= _function_glue(code, project, found.own_masters)
    return Repaired(code.text(), tuple(dict.fromkeys(found.notes)), glue)


def _read(text: str) -> Preprocessed:
    return preprocess(text, get_language("c").syntax, drops_headers=False)


def _top_level(code: Code, *texts: str) -> list[int]:
    return [index for index in code.find(*texts) if code.tokens[index].parent < 0]


def _repair(file: Preprocessed, path: str, style: str, found: _Findings) -> Code:
    code = file.code
    found.included.update(file.headers)
    if style != "stdio" and replace_clock_seeds(file, set(), around=_AROUND_SEED):
        found.notes.append(CLOCK_NOTE)
    if style == "function":
        if _top_level(code, "Master", ";") or _top_level(code, "}", "Master", ","):
            found.own_masters.append(path)
        for index in _top_level(code, "guess", "("):
            code.replace(index, index, "tenguess_own_guess")
            if code.body(index):
                found.notes.append(OWN_MASTER_NOTE)
    return code


def _drop_missing_master_header(code: Code, project: Project) -> None:
    own = own_headers(project)
    for include in _MASTER_HEADER.finditer(code.original):
        if include["name"] not in own:
            code.edit(include.start(), include.end(), "")


def _function_glue(code: Code, project: Project, own_masters: list[str]) -> dict[str, str]:
    if any(path.endswith(".h") for path in own_masters):
        own_masters = [project.main, *project.sources(".c")]
    definitions = [index for index in _top_level(code, ENTRY_POINT, "(") if code.body(index)]
    path = project.main.replace('"', "_")
    whole = (
        f"{'' if project.main in own_masters else _MASTER}"
        "#define main tenguess_main\n"
        f'#include "{path}"\n'
        # An entry point with other parameters is then reported at its own line.
        f'#line {code.line(definitions[-1]) if definitions else 1} "{path}"\n'
        # Called through a pointer it is not inlined, and keeps its lines in a crash report.
        f"void tenguess_play(char **w_, int n_, void *m_) {{ __typeof__({ENTRY_POINT}) *volatile entry_point_ = "
        f"{ENTRY_POINT}; entry_point_(w_, n_, m_); }}\n"
    )
    return {"whole.c": whole, "master.h": _MASTER, "own_masters.txt": "".join(f"{path}\n" for path in own_masters)}
