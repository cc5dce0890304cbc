"""Rewrites the syntax that only Python 2 has."""

import re
from collections.abc import Iterator

from submissions.languages.python.repairs.lines import Script
from submissions.languages.tokens import STRING

_OLD_NUMBER = re.compile(r"(0x[\da-f]++|\d++)l|(0\d++)", re.IGNORECASE | re.ASCII)
_NUMBER = re.compile(r"0x[\da-f]++l?|\d++(?:e\d++|[jl])?", re.IGNORECASE | re.ASCII)
_PRINTS = "print statements"
_STARTS_A_VALUE = frozenset((STRING, "{", "`", "~", "not", "lambda", "None", "True", "False"))


def rewrite(script: Script, patterns: dict[str, str]) -> list[str]:
    """Edits `script`, and names the kinds of thing that it found. Adds to `patterns` for each tuple parameter."""
    kinds = [*_backticks(script), *_expressions(script), *_bare_tuples(script)]
    kinds += _tuple_parameters(script, patterns)
    kinds += _statements(script, is_certain(script, kinds))
    if _rewrite_prints(script, certain=bool(kinds)):
        kinds.insert(0, _PRINTS)
    return list(dict.fromkeys(kinds))


def is_certain(script: Script, kinds: list[str]) -> bool:
    """Whether any of what `rewrite` found is a syntax error in Python 3. `print[1][0]` is not."""
    prints = (first for first, _ in script.statements if script[first] == "print")
    return bool(set(kinds) - {_PRINTS}) or any(_value_follows(script, first) for first in prints)


def _rewrite_prints(script: Script, certain: bool) -> bool:
    prints = [(first, last) for first, last in script.statements if script[first] == "print"]
    statements = [(first, last) for first, last in prints if _is_print_statement(script, first)]
    if (statements or certain) and "print" not in script.bound and "print_function" not in script.bound:
        # `print` alone and `print(x),` are also Python 3, with another meaning.
        statements = [
            (first, last) for first, last in prints if script.partner.get(first + 1) != last or script[last] != ")"
        ]
    for first, last in statements:
        end = 'end=" "' if script[last] == "," else ""
        if script[first + 1] == script[first + 2] == ">":
            script.replace(first + 1, first + 2, "(file=")
            comma = next((index for index in script.level(first, last) if script[index] == ","), None)
            if comma:
                script.insert_after(comma, " *[")
            script.insert_after(last, f"], {end})" if comma else ")")
        else:
            script.insert_after(first, "(")
            script.insert_after(last, f"{end})")
    return bool(statements)


def _value_follows(script: Script, index: int) -> bool:
    after = index + 1 + (script[index + 1] == "\\")
    is_value = script.is_name(after) or script[after] in _STARTS_A_VALUE or script[after][:1].isdigit()
    return is_value and not script.starts_line(after)


def _is_print_statement(script: Script, index: int) -> bool:
    """Whether this `print` would be an error in Python 3."""
    after = index + 1 + (script[index + 1] == "\\")
    if script.starts_line(after):
        return False
    if _value_follows(script, index):
        return True
    if script[after] == "(":
        after = script.partner.get(after, after) + 1
        return (
            script[after] in ("%", "+", "*", "/", "-", ".", "[")
            and not script.starts_line(after)
            and "print" not in script.bound
        )
    return script[after] in (">", "[", "-") and "print" not in script.bound


def _statements(script: Script, certain: bool) -> Iterator[str]:
    for first, last in script.statements:
        if script[first] not in ("except", "raise", "exec"):
            continue
        commas = [index for index in script.level(first, last) if script[index] == ","]
        # Python 3.14 reads `except A, B` as two classes.
        if script[first] == "except" and commas == [last - 1] and not script[last][:1].isupper():
            script.replace(last - 1, last - 1, " as ")
            yield "`except E, e`"
        elif script[first] == "raise" and len(commas) == 1:
            script.replace(commas[0], commas[0], "(")
            script.insert_after(last, ")")
            yield "`raise E, text`"
        elif script[first] == "exec" and _is_exec_statement(script, first, last, certain):
            script.insert_after(first, "(")
            if scope := next((index for index in script.level(first, last) if script[index] == "in"), None):
                script.replace(scope, scope, ",")
            script.insert_after(last, ")")
            yield "exec statements"


def _is_exec_statement(script: Script, first: int, last: int, certain: bool) -> bool:
    """`exec(a+b)*2` and `exec[a,b][c]` also compile as Python 3, so they count only beside other Python 2."""
    operand = script[first + 1] in ("(", "[") and script.partner.get(first + 1, last) < last
    return _value_follows(script, first) or (certain and operand and "exec" not in script.bound)


def _backticks(script: Script) -> Iterator[str]:
    """They nest, and one closes a pair only where a value has just ended."""
    depth, closed = 0, -2
    for index in script.find("`"):
        if script[index - 1] == script[index + 1] == "`" and not depth:
            return  # Three in a row are what is left of a Markdown fence.
        before = script[index - 1]
        is_value = script.ends_value(index - 1) or before in ("None", "True", "False", ".") or closed == index - 1
        if depth and (is_value or _NUMBER.fullmatch(before)):
            script.replace(index, index, "))")
            depth, closed = depth - 1, index
        else:
            script.replace(index, index, " repr((" if script.touches_next(index - 1) else "repr((")
            depth += 1
        yield "backticks"


def _bare_tuples(script: Script) -> Iterator[str]:
    """`[x for x in 1, 2]`."""
    loops: dict[int, int] = {}  # By bracket: the `for` that is being read, and then its `in`.
    bare: set[int] = set()
    for index, token in enumerate(script.tokens):
        bracket = script.partner.get(index, -1) if token.text == "]" else token.parent
        if script[bracket] != "[":
            continue
        word, loop = token.text.lstrip("0123456789"), loops.get(bracket, -1)
        if word in ("for", "if", "]", "lambda"):
            if loop in bare and word == token.text:
                script.insert_after(loop, "(")
                script.insert_before(index, ")")
                yield "a loop over a tuple without brackets"
            loops[bracket] = index if word == "for" else -1
        elif word == "in" and script[loop].endswith("for"):
            loops[bracket] = index
        elif word == "," and script[loop] == "in":
            bare.add(loop)


def _expressions(script: Script) -> Iterator[str]:
    for index, token in enumerate(script.tokens):
        word = token.text
        if word == "<" and script[index + 1] == ">":
            script.replace(index, index + 1, "!=")
            yield "`<>`"
        elif word.lower() == "ur" and script[index + 1] == STRING and script.touches_next(index):
            script.replace(index, index, '""r')  # An edit cannot shorten a line, and `r` must touch its quote.
            yield "`ur` strings"
        elif (number := _OLD_NUMBER.fullmatch(word)) and not _in_float(script, index):
            digits = number[1] or number[2]
            new = f"0o{digits[1:]}" if re.fullmatch(r"0+[1-7][0-7]*", digits) else digits
            if new != word:
                script.replace(index, index, new)
                yield "long and octal numbers"


def _in_float(script: Script, index: int) -> bool:
    exponent = script[index - 1] in ("-", "+") and re.fullmatch(r"[\d_]*+[eE]", script[index - 2]) is not None
    return exponent or "." in (script[index - 1], script[index + 1])


def _tuple_parameters(script: Script, patterns: dict[str, str]) -> Iterator[str]:
    """Each becomes a plain parameter, which the harness unpacks: there is no room here for a new line."""
    in_lambda: dict[int, bool] = {}  # By the enclosing bracket: whether a lambda's parameters are being read.
    for index, token in enumerate(script.tokens):
        if token.text in ("lambda", ":"):
            in_lambda[token.parent] = token.text == "lambda"
        is_parameter = in_lambda.get(token.parent) or script[token.parent - 2] == "def"
        if is_parameter and token.text == "(" and script[index - 1] in ("(", ",", "lambda"):
            end, closer = index + 1, script.partner.get(index, index)
            while end < closer and (script[end] in ("(", ",", ")") or script.is_name(end)):
                end += 1
            if end == closer:
                name = f"_tuple{len(patterns)}"
                patterns[name] = " ".join(script[inner] for inner in range(index, end + 1))
                script.replace(index, end, f" {name}")
                yield "tuple parameters"
