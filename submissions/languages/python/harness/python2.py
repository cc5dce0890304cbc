"""Python 2's names and meanings, for a bot whose syntax the dialect has rewritten. Runs inside the sandbox."""

from __future__ import annotations

import ast
import builtins
import functools
import io
import itertools
import json
import math
import pickle
import queue
import string
import sys
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

_HELPERS = "_python2"
_RENAMED = {"has_key": "__contains__", "viewitems": "items", "viewkeys": "keys", "viewvalues": "values"}
_LAZY: tuple[Any, ...] = (range, zip, type({}.keys()), type({}.values()), type({}.items()))


def has_template(tree: ast.Module) -> bool:
    """Whether a class names `object` as its base, as in LeetCode's Python 2 template."""
    bases = (base for node in ast.walk(tree) if isinstance(node, ast.ClassDef) for base in node.bases)
    return any(getattr(base, "id", "") == "object" for base in bases)


def could_be(tree: ast.Module) -> bool:
    """False if it has any of the usual syntax that Python 2 would not compile."""
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.JoinedStr | ast.NamedExpr | ast.Nonlocal | ast.YieldFrom | ast.Match)
            or getattr(node, "annotation", None)
            or getattr(node, "returns", None)
            or any(isinstance(element, ast.Starred) for element in getattr(node, "elts", ()))
        ):
            return False
    return True


def is_plain(settings: str) -> bool:
    return bool(json.loads(settings).get("plainly"))


def adapt(tree: ast.Module, names: dict[str, Any], settings: str, plainly: bool = False) -> None:
    """Changes the bot's `tree`, and the `names` that it starts with. `settings` is the JSON that the dialect wrote."""
    plainly = plainly or is_plain(settings)
    names[_HELPERS] = sys.modules[__name__]
    _restore_names(names)
    if plainly:
        names.update(filter=old_filter, map=old_map, round=old_round, reduce=functools.reduce)
    translate(tree, plainly, json.loads(settings).get("patterns", {}))


def translate(tree: ast.AST, plainly: bool, patterns: dict[str, str]) -> None:
    _Translator(tree, plainly, patterns).visit(tree)
    ast.fix_missing_locations(tree)


def _restore_names(names: dict[str, Any]) -> None:
    iterators = {"izip": zip, "imap": map, "ifilter": filter}
    iterators |= {"ifilterfalse": itertools.filterfalse, "izip_longest": itertools.zip_longest}
    vars(itertools).update(iterators)
    vars(sys).update(maxint=sys.maxsize)
    vars(string).update(
        letters=string.ascii_letters, lowercase=string.ascii_lowercase, uppercase=string.ascii_uppercase
    )
    sets = ModuleType("sets")
    vars(sets).update(Set=set, ImmutableSet=frozenset)
    sys.modules.update(Queue=queue, StringIO=io, cStringIO=io, cPickle=pickle, sets=sets, __builtin__=builtins)
    names.update(iterators, xrange=range, raw_input=input, unichr=chr, unicode=str, basestring=str, long=int, cmp=cmp)


class _Translator(ast.NodeTransformer):
    def __init__(self, tree: ast.AST, plainly: bool, patterns: dict[str, str]) -> None:
        self._plainly, self._patterns = plainly, patterns
        nodes = list(ast.walk(tree))
        imports = (node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "__future__")
        self._floors = plainly and not any(alias.name == "division" for node in imports for alias in node.names)
        self._own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        # These are read once and at once, so a list would only be slower.
        self._consumed = {node.iter for node in nodes if isinstance(node, ast.comprehension)}
        self._consumed |= {node.iter for node in nodes if isinstance(node, ast.For) and _callee(node.iter) == "range"}
        empty = (node for node in nodes if isinstance(node, ast.Assign) and _may_be_none(node.value))
        self._nullable = {ast.unparse(part) for node in empty for target in node.targets for part in _elements(target)}

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _helper("divide", node, node.left, node.right) if self._floors and isinstance(node.op, ast.Div) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if self._floors and isinstance(node.op, ast.Div):
            node.value = _helper("Divisor", node.value, node.value)  # The target is still evaluated only once.
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if self._plainly and all(isinstance(one, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for one in node.ops):
            node.left, *node.comparators = (
                _helper("ordered", side, side)
                if isinstance(side, ast.Name | ast.Attribute) and ast.unparse(side) in self._nullable
                else side
                for side in (node.left, *node.comparators)
            )
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = _callee(node)
        if name in self._own and name != "next":
            return node
        if isinstance(node.func, ast.Attribute):
            node.func.attr = _RENAMED.get(name, name)
            if name in ("iteritems", "iterkeys", "itervalues") and not node.args:
                node.func.attr = name.removeprefix("iter")
                return _helper("iterate", node, node)
            if name == "next" and self._plainly and not node.args:
                return _helper("advance", node, node.func.value)
        if name in ("sort", "sorted"):
            _compare_by_key(node, int(name == "sorted"))
        lists = self._plainly and name in ("range", "zip", "keys", "values", "items") and node not in self._consumed
        return _helper("listed", node, node) if lists else node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        self.generic_visit(node)
        if self._plainly:
            node.decorator_list.append(_helper("with_new_methods", node).func)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        self.generic_visit(node)
        for pattern, name in self._tuples(node.args):
            node.body.insert(0, ast.copy_location(ast.Assign([pattern], name), node))
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        self.generic_visit(node)
        for pattern, name in self._tuples(node.args):
            once = ast.ListComp(node.body, [ast.comprehension(pattern, ast.Tuple([name], ast.Load()), [], 0)])
            node.body = ast.copy_location(ast.Subscript(once, ast.Constant(0), ast.Load()), node.body)
        return node

    def _tuples(self, parameters: ast.arguments) -> Iterable[tuple[ast.expr, ast.expr]]:
        for parameter in parameters.args:
            if text := self._patterns.get(parameter.arg):
                assignment: Any = ast.parse(f"{text} = {parameter.arg}").body[0]
                for node in ast.walk(assignment):
                    ast.copy_location(node, parameter)
                yield assignment.targets[0], assignment.value


def _callee(node: ast.expr) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "id", "") or getattr(function, "attr", "")


def _elements(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]


def _may_be_none(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Constant) and part.value is None for part in _elements(node))


def _helper(name: str, place: ast.AST, *arguments: ast.expr) -> ast.Call:
    function = ast.copy_location(ast.Attribute(ast.Name(_HELPERS, ast.Load()), name, ast.Load()), place)
    return ast.copy_location(ast.Call(function, list(arguments), []), place)


def _compare_by_key(call: ast.Call, position: int) -> None:
    """Turns a sort's comparison function into a key. Only a lambda or a name counts: numpy's `sort` takes an axis."""
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    is_method = isinstance(call.func, ast.Attribute) and getattr(call.func.value, "id", "") not in ("np", "numpy")
    by_position = len(call.args) == position + 1 and is_method != bool(position)
    if by_position and isinstance(call.args[-1], ast.Lambda | ast.Name | ast.Attribute):
        given["cmp"] = call.args.pop()
    if "cmp" in given:
        given["key"] = _helper("as_key", call, given.pop("cmp"), given.get("key", ast.Constant(None)))
        call.keywords = [ast.keyword(name, value) for name, value in given.items()]


# What the translated bot calls.

iterate = iter


def cmp(a: Any, b: Any) -> int:
    return 0 if a == b else -1 if ordered(a) < ordered(b) else 1


def as_key(compare: Callable[[Any, Any], int], key: Callable[[Any], Any] | None) -> Callable[[Any], Any]:
    wrap = functools.cmp_to_key(compare)
    return (lambda item: wrap(key(item))) if key else wrap


def divide(a: Any, b: Any) -> Any:
    return a // b if isinstance(a, int) and isinstance(b, int) else a / b


class Divisor:
    """The right side of `/=`."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def __rtruediv__(self, other: Any) -> Any:
        return divide(other, self._value)

    def __array__(self, *_: object, **__: object) -> Any:
        return sys.modules["numpy"].asarray(self._value)


@functools.total_ordering
class _Lowest:
    def __lt__(self, other: object) -> bool:
        return other is not self


_LOWEST = _Lowest()


def ordered(value: Any) -> Any:
    """None was less than everything."""
    return _LOWEST if value is None else value


def listed(value: Any) -> Any:
    return list(value) if isinstance(value, _LAZY) else value


def advance(iterator: Any) -> Any:
    return iterator.next() if hasattr(iterator, "next") else next(iterator)


def old_filter(keep: Any, items: Any) -> Any:
    kept = list(filter(keep, items))
    return "".join(kept) if isinstance(items, str) else tuple(kept) if isinstance(items, tuple) else kept


def old_map(function: Any, *columns: Any) -> list[Any]:
    if len(columns) == 1:
        return list(map(function, *columns) if function else columns[0])
    rows = itertools.zip_longest(*columns)
    return list(itertools.starmap(function, rows) if function else rows)


def old_round(number: float, digits: int = 0) -> float:
    """Halves went away from zero, and the result was a float."""
    if not digits and abs(number) % 1 == 0.5:
        return math.copysign(abs(number) + 0.5, number)
    return float(round(number, digits))


def with_new_methods(owner: Any) -> Any:
    own = vars(owner)
    for old, new in (("next", "__next__"), ("__nonzero__", "__bool__"), ("__div__", "__truediv__")):
        if old in own and new not in own:
            setattr(owner, new, own[old])
    if "__cmp__" in own and "__lt__" not in own:
        owner.__lt__ = lambda self, other: self.__cmp__(other) < 0
        owner.__le__ = lambda self, other: self.__cmp__(other) <= 0
    return owner
