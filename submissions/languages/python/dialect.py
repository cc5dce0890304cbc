"""Makes a pasted Python bot run under Python 3. What needs values, and not only text, is left to the harness."""

import json
import sys
from collections.abc import Set
from itertools import takewhile

from submissions.languages import Project, Repaired
from submissions.languages.python.repairs import layout, python2_syntax, versions
from submissions.languages.python.repairs.lines import Script
from submissions.languages.python.repairs.prose import drop_prose
from submissions.languages.python.repairs.python2_idioms import repair_idioms
from submissions.languages.tokens import STRING, untouched_template

_AVAILABLE = frozenset((*sys.stdlib_module_names, *versions.OLD_MODULES, "numpy", "sortedcontainers"))
_MOST_NAMED = 5


def check(text: str, style: str) -> tuple[Script, list[str]]:
    """The script with its layout repaired, and the notes on that."""
    uncommented = drop_prose(text)
    script = Script(uncommented.text)
    indented = layout.reindent(script)
    if indented.notes:
        script = Script(indented.text)
    if style == "function":
        _refuse_template(script)
    return script, [*uncommented.notes, *indented.notes]


def repair(text: str, style: str, own_modules: Set[str] = frozenset()) -> Repaired:
    script, notes = check(text, style)
    if style == "function":
        notes += _foreign_imports(script, _AVAILABLE | own_modules)
    translated = _from_python2(script, style)
    return Repaired(translated.text, (*notes, *translated.notes), translated.glue)


def repair_project(text: str, style: str, project: Project) -> Repaired:
    return repair(text, style, {part.partition(".")[0] for path in project.others for part in path.split("/")})


def _from_python2(script: Script, style: str) -> Repaired:
    patterns: dict[str, str] = {}
    kinds = python2_syntax.rewrite(script, patterns)
    names = versions.old_names(script)
    used = versions.in_use(script)
    # An unused solution in the other Python must not change what `/` means in the one that plays.
    python3 = any(used[index] for index in versions.new_syntax(script))
    named = any(used[index] for index in names) and not versions.is_portable(script)
    if style == "args" and not names and not python2_syntax.is_certain(script, kinds):
        # `print(c)+1` may be Python 3 that stops by an error. Only running it tells, so the harness decides.
        return Repaired(script.original)
    plainly = bool(kinds or named) and not python3
    found = _some([*kinds, *(f"`{script[index]}`" for index in names)])
    if plainly:
        notes = [f"The file is Python 2 ({found}), and was run with that language's names, lists and division."]
    else:
        notes = [f"Parts of Python 2 were made to work: {found}."] if found else []
        notes += [] if python3 or style == "args" else repair_idioms(script)
    glue = {"python2.json": json.dumps({"plainly": plainly, "patterns": patterns})} if found else {}
    return Repaired(script.text(), tuple(notes), glue)


def _refuse_template(script: Script) -> None:
    empty, entry = [], versions.entry_name(script)
    for line in script.lines:
        if script[line.first] == "def" and script[line.first + 1] == entry:
            colon = next((index for index in script.level(line.first, line.last) if script[index] == ":"), line.last)
            after = colon + 1
            while script[after] in (STRING, "pass", "."):
                after += 1
            # What follows the filler is a body unless it starts a line that is no deeper than the `def`.
            following = script.line_at.get(after)
            empty.append(
                script[colon] == ":" and (not script[after] or bool(following and following.width <= line.width))
            )
    if empty and all(empty):
        raise untouched_template()


def _foreign_imports(script: Script, available: Set[str]) -> list[str]:
    modules = []
    for line in script.lines:
        if not line.indent and script[line.first] == "import":
            names = takewhile(lambda at: script[at] != ";", range(line.first + 1, line.last + 1))
            modules += [script[at] for at in names if script[at - 1] in ("import", ",")]
        elif not line.indent and script[line.first] == "from":
            modules.append(next((script[at] for at in range(line.first + 1, line.last) if script[at] != "."), "import"))
    if found := _some([f"`{module[:40]}`" for module in modules if module not in available and module != "import"]):
        return [f"A bot cannot count on importing {found}. An import that fails is skipped, unless the bot needs it."]
    return []


def _some(names: list[str]) -> str:
    return ", ".join(list(dict.fromkeys(names))[:_MOST_NAMED])
