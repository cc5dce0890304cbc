"""The corners of Python 2 that golfers use, beyond those in python2.py. Runs inside the sandbox, in the args style."""

from __future__ import annotations

import ast
import operator
import os
import re
import string
import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import Any

import python2

_HELPERS = "_golfed2"
_TOKEN = re.compile(r"""(?s)#[^\n]*|(\"\"\"|'''|"|')(?:\\.|.)*?\1|\d+(?=if|in|or|and|else|for)|\w+|<>|\\\n|.""")
_HEADERS = ("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class")
_OPERATORS = ("if", "else", "for", "in", "is", "not", "and", "or", "print", "exec")
_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_SUPPLIED = (_HELPERS, "_python2", "exec", "eval", "map", "filter", "range", "zip", "reduce", "xrange", "cmp")


def adapt(tree: ast.Module, names: dict[str, Any], settings: str, plainly: bool) -> None:
    """As python2.adapt."""
    python2.adapt(tree, names, settings, plainly)
    if not plainly and not python2.is_plain(settings):
        return
    ast.fix_missing_locations(_Translator().visit(tree))
    # The lists are for a program that shortens a name: `r=range`.
    names.update(range=lambda *bounds: list(range(*bounds)), zip=lambda *columns: list(zip(*columns, strict=False)))
    names.update({"file": open, "exec": _evaluator("exec"), "eval": _evaluator("eval"), _HELPERS: _THIS})
    vars(string)["__all__"] += ["letters", "lowercase", "uppercase"]
    write = os.write
    os.write = lambda descriptor, data: write(descriptor, data.encode() if isinstance(data, str) else data)


def rewrite(text: str) -> str:
    """Backticks, `<>`, `print` and `exec` as Python 3 has them, for the texts that the dialect cannot see or decide."""
    pieces: list[str] = []
    depth = ticks = lambdas = 0
    statement = previous = ""
    for match in _TOKEN.finditer(text + "\n"):
        word = new = match[0]
        if word[0] in "# \t\\" or (word == "\n" and depth):
            pieces.append("" if word[0] == "#" else word)
            continue
        lambdas += word == "lambda" and not depth
        if word in (";", "\n") or (word == ":" and not depth and not lambdas and statement in _HEADERS):
            new = {"print": "],end=' ')" if previous == "," else "])", "exec": ")"}.get(statement, "") + word
            statement = ""
        elif not statement:
            statement = word
            new = {"print": "print(*[", "exec": "exec("}.get(word, word)
        elif word == ":" and lambdas and not depth:
            lambdas -= 1
        elif word == "in" and statement == "exec" and not depth:
            new = ","
        if word == "`":
            closes = ticks and previous not in _OPERATORS and (previous[-1].isalnum() or previous[-1] in "_)]}'\"")
            word, new = (")", "))") if closes else ("(", f"{' ' * (previous in _OPERATORS)}repr((")
            ticks += -1 if closes else 1
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        pieces.append("!=" if word == "<>" else new)
        previous = word
    return "".join(pieces)


class _Translator(ast.NodeTransformer):
    def __init__(self) -> None:
        self._at_top = True

    def generic_visit(self, node: ast.AST) -> ast.AST:
        at_top = self._at_top
        scopes = (ast.FunctionDef, ast.Lambda, ast.ClassDef, ast.GeneratorExp, ast.SetComp, ast.DictComp)
        self._at_top = at_top and not isinstance(node, scopes)
        super().generic_visit(node)
        self._at_top = at_top
        return node

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        """Its variables outlived it."""
        self.generic_visit(node)
        if self._at_top:
            for loop in node.generators:
                loop.target = _as_global(loop.target)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        kinds = tuple(map(type, node.ops))
        if any(kind in _ORDERS for kind in kinds) and ast.Is not in kinds and ast.IsNot not in kinds:
            node.left, *node.comparators = (_helper("Ordered", side) for side in (node.left, *node.comparators))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        return _helper("translator", node.value) if node.attr == "translate" and type(node.ctx) is ast.Load else node


def _helper(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Attribute(ast.Name(_HELPERS, ast.Load()), name, ast.Load()), list(arguments), [])


def _as_global(target: ast.expr) -> ast.expr:
    if isinstance(target, ast.Tuple | ast.List):
        target.elts = [_as_global(element) for element in target.elts]
    elif isinstance(target, ast.Name):
        return ast.Subscript(_helper("own_globals"), ast.Constant(target.id), ast.Store())
    return target


def _evaluator(mode: str) -> Callable[..., Any]:
    def evaluate(source: Any, *scopes: Any) -> Any:
        caller = sys._getframe(1)
        if isinstance(source, tuple):
            source, *rest = source
            scopes = tuple(rest)
        scopes = scopes or (caller.f_globals, caller.f_locals)
        if scopes[0] is not caller.f_globals:
            for name in _SUPPLIED:
                scopes[0].setdefault(name, caller.f_globals[name])
        code = _compiled(source, mode) if isinstance(source, str) else source
        return eval(code, *scopes)

    return evaluate


@lru_cache(maxsize=256)
def _compiled(source: str, mode: str) -> CodeType:
    tree: Any = compile(rewrite(source.lstrip(" \t")), "<string>", mode, ast.PyCF_ONLY_AST, dont_inherit=True)
    python2.translate(tree, True, {})
    code: CodeType = compile(ast.fix_missing_locations(_Translator().visit(tree)), "<string>", mode, dont_inherit=True)
    return code


# What the translated program calls.

_THIS = sys.modules[__name__]
own_globals = globals


def _rank(value: Any) -> tuple[int, str]:
    return (0, "") if value is None else (1, "") if isinstance(value, int | float) else (2, type(value).__name__)


def _order(compare: Callable[[Any, Any], Any]) -> Callable[[Ordered, Ordered], Any]:
    def method(left: Ordered, right: Ordered) -> Any:
        try:
            return compare(left.value, right.value)
        except TypeError:
            return compare(_rank(left.value), _rank(right.value))

    return method


class Ordered:
    """An operand of a comparison. Unlike things had an order: None, then numbers, then by the name of the type."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    __lt__, __le__, __gt__, __ge__ = map(_order, (operator.lt, operator.le, operator.gt, operator.ge))

    def __eq__(self, other: Any) -> Any:
        return self.value == other.value

    def __contains__(self, other: Ordered) -> bool:
        return other.value in self.value


def translator(owner: Any) -> Any:
    """A string's `translate` took the characters to delete as a second argument."""
    if not isinstance(owner, str):
        return owner.translate
    return lambda table, deleted="": owner.translate(dict.fromkeys(map(ord, deleted))).translate(table or {})
