"""Rewrites `import` and `export` for a file that is run as a script."""

from submissions.languages.javascript.repairs.statements import VARIABLES, Statement
from submissions.languages.tokens import STRING, Code, is_name


def rewrite(code: Code, statements: list[Statement]) -> bool:
    """Edits `code`. Returns whether there was anything to edit."""
    found = False
    for statement in statements:
        if code[statement.first] == "export":
            found |= _export(code, statement)
        elif code[statement.first] == "import" and code[statement.first + 1] not in ("(", "."):
            found |= _import(code, statement)
    if found:
        for index in code.find("import", ".", "meta"):
            code.replace(
                index, index + 2, '({ url: "file://" + __dirname + "/bot.js", main: require.main === module })'
            )
    return found


def _export(code: Code, statement: Statement) -> bool:
    first = statement.first
    if statement.declares or code[statement.keyword] in VARIABLES:
        code.replace(first, first + (code[first + 1] == "default"), ";")
    elif code[first + 1] == "default":
        code.replace(first, first + 1, "module.exports =")
        code.insert_after(statement.last, ";")
    elif code[first + 1] in ("{", "*"):
        code.replace(first, statement.last, ";")
    else:
        return False
    return True


def _import(code: Code, statement: Statement) -> bool:
    source = next((index for index in range(statement.first, statement.last + 1) if code[index] == STRING), None)
    if source is None:
        return False
    literal = code.original[code.tokens[source].start : code.tokens[source].end]
    if "\n" in literal:
        return False
    clause = [code[index] for index in range(statement.first + 1, source - 1)]
    targets = []
    if clause and is_name(clause[0]):
        targets.append(clause[0])
    if "*" in clause:
        targets.append(clause[-1])
    if "{" in clause:
        targets.append(" ".join(":" if word == "as" else word for word in clause[clause.index("{") :]))
    call = f"require({literal})"
    declarations = ", ".join(f"{target} = {call}" for target in targets)
    code.replace(statement.first, statement.last, f"var {declarations};" if targets else f"{call};")
    return True
