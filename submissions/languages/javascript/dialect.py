"""Makes a pasted JavaScript bot run as a script, and outlines it for the harness."""

import json
from collections import Counter
from dataclasses import replace

from submissions.languages import ENTRY_POINT, MOST_REPAIRED, Project, Repaired, get_language
from submissions.languages.javascript.repairs import modules, reachability
from submissions.languages.javascript.repairs.statements import VARIABLES, Statement, split
from submissions.languages.tokens import Code, is_name, untouched_template

MODULES_NOTE = "`import` and `export` were rewritten, since the bot is run as a script."


def check(text: str, style: str) -> Code:
    code = Code(text, get_language("javascript").syntax)
    if style == "function":
        _refuse_template(code)
    return code


def repair(text: str, style: str) -> Repaired:
    return _repair(text, style, is_alone=True)


def repair_project(text: str, style: str, project: Project) -> Repaired:
    repaired = _repair(text, style, is_alone=False)
    glue = dict(repaired.glue)
    for path, other in project.sources(".js", ".mjs").items():
        if len(other) <= MOST_REPAIRED:
            code = Code(other, get_language("javascript").syntax)
            if modules.rewrite(code, split(code), is_alone=False):
                glue[path] = code.text()
        else:  # A table.
            glue[path] = modules.rewrite_table(other)
    return replace(repaired, glue=glue)


def _repair(text: str, style: str, is_alone: bool) -> Repaired:
    code = check(text, style)
    statements = split(code)
    notes = []
    is_rewritten = modules.rewrite(code, statements, is_alone)
    if is_rewritten and is_alone:
        notes.append(MODULES_NOTE)
    if _allow_redeclarations(code, statements):
        notes.append("A name is declared more than once. The last declaration counts.")
    if style != "function":
        return Repaired(code.text(), tuple(notes))
    if notes or is_rewritten:
        code = Code(code.text(), get_language("javascript").syntax)
        statements = split(code)
    outline = {"owners": _owners(code, statements), "guarded": _guarded(code, statements)}
    return Repaired(code.original, tuple(notes), {"outline.json": json.dumps(outline)})


def _allow_redeclarations(code: Code, statements: list[Statement]) -> bool:
    """Several solutions in one file tend to share names, which only `var` and `function` may."""
    counts = Counter(name for statement in statements for name in statement.declares)
    clashing = [
        statement
        for statement in statements
        if code[statement.keyword] in ("let", "const", "class") and any(counts[name] > 1 for name in statement.declares)
    ]
    for statement in clashing:
        _to_var(code, statement)
    return bool(clashing)


def _to_var(code: Code, statement: Statement) -> None:
    if code[statement.keyword] in VARIABLES:
        code.replace(statement.keyword, statement.keyword, "var")
    elif code[statement.keyword] == "class" and statement.declares:
        first = statement.keyword - (code[statement.keyword - 1] == "abstract")
        code.replace(first, statement.keyword, f"var {statement.declares[0]} = class")
        code.insert_after(statement.last, ";")


def _refuse_template(code: Code) -> None:
    empty = []
    for name in reachability.entry_points(code):
        # The first bracket after the name holds the parameters, and the body follows it.
        opener = next((index for index in range(name + 1, name + 6) if code[index] == "("), name)
        body = code.partner.get(opener, opener) + 1
        body += 2 * (code[body] == ":")  # TypeScript's `: void`.
        body += code[body] == "=>"
        empty.append(code[body] == "{" and code[body + 1] == "}")
    if empty and all(empty):
        raise untouched_template()


def _owners(code: Code, statements: list[Statement]) -> list[str]:
    """The classes and objects that may have the entry point: `Solution`, and then the others from the last."""
    names = []
    for number in reversed(reachability.defining(code, statements)):
        statement = statements[number]
        if statement.declares:
            names.append(statement.declares[0])
        elif is_name(code[statement.first]) and code[statement.first + 1] in (".", "="):
            names.append(code[statement.first])
    return sorted((name for name in dict.fromkeys(names) if name != ENTRY_POINT), key=lambda name: name != "Solution")


def _guarded(code: Code, statements: list[Statement]) -> str | None:
    """The text with a `try` around each statement that the bot can do without. None if there is no such statement."""
    dispensable = reachability.dispensable(code, statements)
    line, counted = 1, 0
    for statement in dispensable:
        start = code.tokens[statement.first].start
        line, counted = line + code.original.count("\n", counted, start), start
        code.edit(start, start, ";try{")
        _to_var(code, statement)  # Otherwise its names would end with the `try`.
        code.insert_after(statement.last, f"}}catch(error){{__forgive(error,{line})}}")
    return code.text() if dispensable else None
