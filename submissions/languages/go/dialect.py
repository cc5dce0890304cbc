"""Makes a pasted Go solution, or a package, into a program. The glue `glue.go` has its `main`."""

import posixpath
import re

from submissions.languages import ENTRY_POINT, MOST_REPAIRED, Project, Repaired, get_language
from submissions.languages.go.repairs.imports import OwnPackages, implicit_imports
from submissions.languages.go.repairs.master import join_master
from submissions.languages.go.repairs.outline import declared, functions, package_of
from submissions.languages.tokens import CLOCK_NOTE, OWN_MAIN_NOTE, OWN_MASTER_NOTE, Code, refuse_template

_OTHER_SYSTEM = re.compile(r"_(?:windows|darwin|ios|android|js|wasip1|plan9|\w+bsd)(?:_\w+)?\.go$")
_IGNORED = re.compile(r"^//(?:go:build| \+build) ignore\b", re.MULTILINE)
_SEEDERS = {"Seed": "KeepSeed", "NewSource": "CaseSource"}
_ORDERED = "~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float64 | ~string"
_BUILTIN = """func {}[T {}](best T, others ...T) T {{
	for _, other := range others {{ if other {} best {{ best = other }} }}
	return best
}}
"""


def check(text: str, style: str) -> Code:
    code = _read(text)
    if style == "function":
        refuse_template(code, _named(code, ENTRY_POINT), call="master.Guess(word)")
    return code


def repair(text: str, style: str) -> Repaired:
    return repair_project(text, style, Project(get_language("go").source_name, {}))


def repair_project(text: str, style: str, project: Project) -> Repaired:
    main = check(text, style)
    sources = {path: text for path, text in project.sources(".go").items() if not path.endswith("_test.go")}
    # Of a long file, only the package clause and the imports are looked at.
    files = {path: _read(text[:MOST_REPAIRED]) for path, text in sources.items()}
    start = ENTRY_POINT if style == "function" else "main"
    siblings = {path: code for path, code in files.items() if _is_sibling(path, code, project.main, main, start)}
    own_packages = OwnPackages(project)
    for path, code in {project.main: main, **files}.items():
        own_packages.redirect(code, path)
    glue = {"sources.txt": "".join(f"{path}\n" for path in siblings)}
    notes: list[str] = []
    if style == "function":
        glue |= _join(main, posixpath.basename(project.main), list(siblings.values()), notes)
    for path, code in files.items():
        if (repaired := code.text()) != code.original:
            glue[path] = repaired + sources[path][MOST_REPAIRED:]
    return Repaired(main.text(), tuple(dict.fromkeys(notes)), glue)


def _read(text: str) -> Code:
    return Code(text, get_language("go").syntax)


def _named(code: Code, name: str) -> list[int]:
    return [one.name_at for one in functions(code) if code[one.name_at] == name and not one.receiver]


def _is_sibling(path: str, code: Code, main_path: str, main: Code, start: str) -> bool:
    """Whether it belongs to the main file's package. One that defines `start` too is another bot."""
    return (
        posixpath.dirname(path) == posixpath.dirname(main_path)
        and package_of(code) == (package_of(main) or package_of(code))
        and not _IGNORED.search(code.original)
        and not _OTHER_SYSTEM.search(path)
        and not _named(code, start)
    )


def _join(main: Code, filename: str, siblings: list[Code], notes: list[str]) -> dict[str, str]:
    package = [main, *siblings]
    names = set().union(*map(declared, package))
    for code in package:
        imports, mentions = implicit_imports(code, names) if code is main else ("", "")
        if package_of(code):
            code.replace(1, 1, f"main{imports}")
        else:
            code.edit(0, 0, f"package main{imports}; ")
        code.edit(len(code.original), len(code.original), mentions)
        for index in _named(code, "main"):
            code.replace(index, index, "_")
            notes.append(OWN_MAIN_NOTE)
        if _replace_clock_seeds(code):
            notes.append(CLOCK_NOTE)
    declarations, master = join_master(package, names)
    if "Master" in names:
        notes.append(OWN_MASTER_NOTE)
    entry = next(iter(_named(main, ENTRY_POINT)), 0)
    if master == "new(Master)" and main[main.partner.get(entry + 1, 0) - 2] != "*":
        master = f"*{master}"
    declarations += "".join(f"var tenguess{name} = tenguess.{name}\n" for name in _SEEDERS.values())
    builtins = (
        _BUILTIN.format(name, _ORDERED, sign) for name, sign in (("min", "<"), ("max", ">")) if name not in names
    )
    return {
        "glue.go": (
            f'package main\nimport "bot/tenguess"\n{declarations}func main() {{ tenguess.Serve(tenguessPlay) }}\n'
            # An entry point with other parameters is then reported at its own line.
            f"//line {filename}:{main.line(entry)}\n"
            f"func tenguessPlay(words []string) {{ {ENTRY_POINT}(words, {master}) }}\n"
        ),
        "builtins.go": f"package main\n{''.join(builtins)}",  # For a Go before 1.21, which lacks them.
    }


def _replace_clock_seeds(code: Code) -> bool:
    """`rand.Seed(CLOCK)` becomes `tenguessKeepSeed(rand.Seed, CLOCK)`, so that all it names is still used."""
    from_clock = {"Now", "Getpid"}
    readings = [0]
    for index, token in enumerate(code.tokens):
        if (token.text, code[index + 2]) == ("time", "Now") and code[index - 1] == "=":
            from_clock.add(code[index - 2 - (code[index - 2] == ":")])
        readings.append(readings[-1] + (token.text in from_clock))
    found = False
    for name, stand_in in _SEEDERS.items():
        for index in code.find("rand", ".", name, "("):
            if readings[code.partner.get(index + 3, index)] > readings[index]:
                code.replace(index, index + 3, f"tenguess{stand_in}(rand.{name}, ")
                found = True
    return found
