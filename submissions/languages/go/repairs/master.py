"""The entrant's own Master. Its type stays, so that test code compiles, but its methods become the judge's."""

from collections.abc import Collection

from submissions.languages.go.repairs.outline import functions
from submissions.languages.tokens import Code

_METHODS = {
    "Guess": "(word string) tenguess.Reply { return tenguess.Master{}.Guess(word) }",
    "Allowed": "() []string { return tenguess.Master{}.Allowed() }",
    "Limit": "() int { return tenguess.Master{}.Limit() }",
    "Clue": "() string { return tenguess.Master{}.Clue() }",
}


def join_master(package: Collection[Code], declared: Collection[str]) -> tuple[str, str]:
    """Edits the files of the main package. Returns the glue's declarations, and a pointer to pass as the Master."""
    if "Master" not in declared:
        return "type Master = tenguess.Master\n", "new(Master)"
    if any(any(code.find("Master", "interface")) for code in package):
        return "", "new(tenguess.Master)"
    names = {name for name in _METHODS for code in package if any(code.find(".", name, "("))}
    for code in package:
        for method in functions(code):
            name, body = code[method.name_at], code.body(method.name_at)
            if method.receiver == "Master" and (name in _METHODS or name == "guess") and body:
                names.add(name)
                if code[body + 1] == "}":  # As in LeetCode's comment, which does not compile.
                    code.replace(method.first, body + 1)
                else:  # It stays as a blank method, or the imports that it uses would be errors.
                    code.replace(method.name_at, method.name_at, "_")
    return "".join(f"func (Master) {name}{_METHODS[name.title()]}\n" for name in sorted(names)), "new(Master)"
