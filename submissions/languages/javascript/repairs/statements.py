"""JavaScript's top-level statements, and the names that each declares and uses."""

from collections.abc import Iterator
from dataclasses import dataclass

from submissions.languages.tokens import STRING, Code, is_name

VARIABLES = ("var", "let", "const")
TYPE_BLOCKS = ("enum", "interface", "namespace")
"""TypeScript's. In JavaScript no name can follow one of these."""
_BEFORE_TYPE = (":", "<", "|", "&", ",", "=>")
_CONTROL = ("if", "for", "while", "switch", "with")
_CONTINUES = frozenset(("in", "of", "instanceof", "else", "catch", "finally", "extends", "from", "as"))
_UNFINISHED = frozenset(
    (
        *VARIABLES,
        *_CONTINUES,
        "new",
        "typeof",
        "void",
        "delete",
        "await",
        "do",
        "try",
        "function",
        "class",
        "import",
        "export",
        "default",
        "async",
    )
)


@dataclass(frozen=True)
class Statement:
    first: int
    last: int
    keyword: int
    """Its first token after any `export`, `default`, `async` and the like."""
    declares: tuple[str, ...]


def split(code: Code) -> list[Statement]:
    """Where it is unsure whether a line end ends a statement, it takes the two as one."""
    statements = []
    first = 0
    while first < len(code.tokens):
        keyword = first
        for prefix in ("export", "default", "async"):
            keyword += code[keyword] == prefix
        keyword += code[keyword] in ("declare", "abstract") and is_name(code[keyword + 1])
        keyword += (code[keyword], code[keyword + 1]) == ("const", "enum")
        is_block = code[keyword] in ("function", "class") or (
            code[keyword] in TYPE_BLOCKS and is_name(code[keyword + 1])
        )
        for index in code.level(first, len(code.tokens) - 1):
            last = max(index, code.partner.get(index, index))
            if (is_block and code[last] == "}" and code[index - 1] not in _BEFORE_TYPE) or _ends(code, first, last):
                break
        statements.append(Statement(first, last, keyword, tuple(_declared(code, keyword, last))))
        first = last + 1
    return statements


def _ends(code: Code, first: int, last: int) -> bool:
    word, following = code[last], code[last + 1]
    if following in _CONTINUES or (following == "while" and code[first] == "do"):
        return False
    if word == ";" or not following:
        return True
    if not is_name(following) or word in _UNFINISHED:
        return False
    if word == ")" and code[code.partner.get(last, 0) - 1] in _CONTROL and code[first] != "do":
        return False
    ends_value = (
        word in (")", "]", STRING) or word[0].isalnum() or is_name(word) or code[last - 1] + word in ("++", "--")
    )
    return word == "}" or (ends_value and "\n" in code.original[code.tokens[last].end : code.tokens[last + 1].start])


def _declared(code: Code, keyword: int, last: int) -> Iterator[str]:
    if code[keyword] in ("function", "class", "enum", "namespace"):
        name = code[keyword + 1 + (code[keyword + 1] == "*")]
        if is_name(name) and name != "extends":
            yield name
    elif code[keyword] in VARIABLES:
        for index in code.level(keyword + 1, last):
            is_type_argument = is_name(code[index]) and code[index + 1] in (">", "[", "<", "|")
            if (code[index - 1] == "," and not is_type_argument) or index == keyword + 1:
                pattern = range(index, max(index, code.partner.get(index, index)) + 1)
                yield from (
                    code[at] for at in pattern if is_name(code[at]) and code[at + 1] != ":" and code[at - 1] != "="
                )


def outer_names(code: Code, statement: Statement) -> set[str]:
    """The names that it mentions, but for properties, and for its own parameters and inner variables."""
    names: set[str] = set()
    local: set[str] = set()
    declaring: dict[int, bool] = {}  # By opening bracket: whether it holds parameters or a pattern.
    for index in range(statement.first, statement.last + 1):
        word, before, parent = code[index], code[index - 1], code.tokens[index].parent
        if word in ("(", "[", "{"):
            after = code[code.partner.get(index, index) + 1]
            parameters = word == "(" and (after == "=>" or (after == "{" and before not in _CONTROL))
            pattern = word != "(" and (before in VARIABLES or (declaring.get(parent, False) and before != "="))
            declaring[index] = parameters or (pattern and (parent >= 0))
        elif is_name(word) and (before != "." or code[index - 2] == "."):
            inner = parent >= 0 and (before in VARIABLES or (declaring.get(parent, False) and before != "="))
            (local if inner or code[index + 1] == "=>" else names).add(word)
    return names - local
