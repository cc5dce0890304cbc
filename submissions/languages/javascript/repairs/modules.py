"""Rewrites `import` and `export` for a file that is run as CommonJS. scripts.js has what the result calls."""

import re

from submissions.languages.javascript.repairs.statements import TYPE_BLOCKS, VARIABLES, Statement
from submissions.languages.tokens import STRING, Code, is_name

_TABLE_EXPORT = re.compile(r"^export (?:default\b|((?:const|let|var) ([\w$]++)) *+=)", re.MULTILINE)


def rewrite(code: Code, statements: list[Statement], is_alone: bool) -> bool:
    """Edits `code`. Returns whether there was anything to edit. A file that is alone has nobody to export to."""
    found = False
    exports: dict[str, str] = {}
    for statement in statements:
        if code[statement.first] == "export":
            found |= _export(code, statement, exports)
        elif code[statement.first] == "import" and code[statement.first + 1] not in ("(", "."):
            found |= _import(code, statement, is_alone)
    if not is_alone:
        for index in code.find("import", "("):
            if code[index - 1] != "." and code[code.partner.get(index + 1, index) + 1] != "{":
                code.replace(index, index, "require.later")
                found = True
    if not found:
        return False
    for index in code.find("import", ".", "meta"):
        code.replace(index, index + 2, "module.meta")
    for statement in statements:
        if statement.declares[:1] == ("require",):  # From createRequire. It would hide the one that imports now need.
            code.replace(statement.keyword + 1, statement.keyword + 1, "ownRequire")
    if exports and not is_alone:
        getters = ", ".join(f'"{name}": () => {value}' for name, value in exports.items())
        code.insert_before(0, f"module.export({{ {getters} }});")
    return True


def rewrite_table(text: str) -> str:
    """For a file that is too long to be split into statements."""
    return _TABLE_EXPORT.sub(
        lambda found: f"{found[1]} = exports.{found[2]} =" if found[1] else "module.export({}).default =", text
    )


def _export(code: Code, statement: Statement, exports: dict[str, str]) -> bool:
    first, keyword = statement.first, code[statement.keyword]
    is_default = code[first + 1] == "default"
    if keyword == "type" and code[first + 2] in ("{", "*"):
        code.replace(first, statement.last, ";")
    elif statement.declares or keyword in (*VARIABLES, *TYPE_BLOCKS, "type"):
        code.replace(first, first + is_default, ";")
        exports.update(("default" if is_default else name, name) for name in statement.declares)
    elif is_default:
        code.replace(first, first + 1, "module.export({}).default =")
        code.insert_after(statement.last, ";")
    elif keyword in ("{", "*"):
        source = _source(code, statement)
        origin = f"require({code.spelling(source)})" if source else ""
        if keyword == "{":
            exports.update(
                (outer, f"{origin}.{inner}" if origin else inner) for inner, outer in _names(code, first + 1)
            )
        elif code[first + 2] == "as":
            exports[code[first + 3]] = origin
        is_whole = keyword == "*" and code[first + 2] != "as"
        code.replace(first, statement.last, f"module.exportAll({origin});" if is_whole else ";")
    else:
        return False
    return True


def _import(code: Code, statement: Statement, is_alone: bool) -> bool:
    source, first = _source(code, statement), statement.first + 1
    if source is None:
        return False
    literal = code.spelling(source)
    targets = {}
    if first < source and is_name(code[first]):
        targets[code[first]] = f"require.default({literal})"
    for index in code.level(first, source - 1):
        if code[index] == "*":
            targets[code[index + 2]] = f"require({literal})"
        elif code[index] == "{" and (names := _names(code, index)):
            pattern = ", ".join(inner if inner == outer else f"{inner} : {outer}" for inner, outer in names)
            targets[f"{{ {pattern} }}"] = f"require({literal})"
    is_type = code[first] == "type" and code[first + 1] not in ("from", ",")
    # In TypeScript a solution may import the type of its parameter from a file that was left behind.
    is_master = is_alone and list(targets) in (["Master"], ["{ Master }"])
    declarations = ", ".join(f"{target} = {value}" for target, value in targets.items())
    call = f"var {declarations};" if targets else f"require({literal});"
    code.replace(statement.first, statement.last, ";" if is_type or is_master else call)
    return True


def _source(code: Code, statement: Statement) -> int | None:
    """The string that names the module."""
    strings = (index for index in range(statement.first, statement.last + 1) if code[index] == STRING)
    source = next(strings, None)
    return None if source is None or "\n" in code.spelling(source) else source


def _names(code: Code, brace: int) -> list[tuple[str, str]]:
    """Both names of each `a as b` in the braces. TypeScript's `type a` is left out."""
    clauses = " ".join(code[index] for index in range(brace + 1, code.partner.get(brace, brace))).split(",")
    return [(words[0], words[-1]) for words in map(str.split, clauses) if len(words) in (1, 3)]
