"""Loads a function-style bot as LeetCode would, and past the things that only its author's machine has.

Runs inside the sandbox.
"""

from __future__ import annotations

import ast
import datetime
import random
import sys
import time
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from types import FunctionType
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from reachability import Reachability

ENTRY_POINT, SNAKE_CASE = "findSecretWord", "find_secret_word"
# LeetCode's implicit imports. The order decides which `pow` or `bisect` a bot gets.
IMPLICIT_MODULES = (
    "string re datetime collections heapq bisect copy math random statistics itertools functools operator io sys json "
    "builtins"
)
# These two take a sixth of a load, so a bot gets them only if its text holds a part of one of their names.
USAGE_HINTS = {
    "statistics": "statistics Statistics Normal correlation kde linear_reg mean median mode quantiles stdev variance",
    "json": "json JSON dump load",
}
_DYNAMIC_ACCESS = "exec eval compile marshal globals locals vars getattr __dict__"  # A packed bot gets both.
_LOADER = "_loader"


def implicit_names(source: str) -> dict[str, Any]:
    _let_sample_take_sets()
    names: dict[str, Any] = {}
    modules = [module for module in IMPLICIT_MODULES.split() if _may_use(module, source)]
    exec("".join(f"from {module} import *\n" for module in modules) + f"import {', '.join(modules)}", names)
    exec("from typing import *", names)
    # typing's aliases of these do the same, only slower.
    exec("from collections import ChainMap, Counter, OrderedDict", names)
    return names


def _may_use(module: str, source: str) -> bool:
    hints = USAGE_HINTS.get(module)
    return hints is None or any(hint in source for hint in f"{hints} {_DYNAMIC_ACCESS}".split())


def _let_sample_take_sets() -> None:
    """As it did until Python 3.11."""
    original = random.Random.sample

    def sample(self: random.Random, population: Any, k: int, **options: Any) -> list[Any]:
        return original(self, tuple(population) if isinstance(population, Set) else population, k, **options)

    random.Random.sample = sample  # type: ignore[method-assign]
    random.sample = random._inst.sample


def _entry_name(nodes: list[ast.AST]) -> str:
    """Python's own spelling serves in a file that does not have LeetCode's."""
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    is_snake = SNAKE_CASE in defined and ENTRY_POINT not in defined
    assigned = (
        getattr(node, "id", getattr(node, "attr", ""))
        for node in nodes
        if isinstance(getattr(node, "ctx", None), ast.Store)
    )
    return SNAKE_CASE if is_snake and ENTRY_POINT not in assigned else ENTRY_POINT


def _meaning_of_time(nodes: list[ast.AST]) -> object:
    """The implicit imports make `time` datetime's class, but a bot that writes `time.time()` means the module."""
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "time"}
    members = {name: getattr(time, name) for name in used if hasattr(time, name) and not hasattr(datetime.time, name)}
    if not members:
        return datetime.time
    is_called = any(isinstance(node, ast.Call) and getattr(node.func, "id", "") == "time" for node in nodes)
    return type("time", (datetime.time,), members) if is_called else time


class Missing:
    """Stands for what a failed import would have given. A class may name it as a base; calling it fails."""

    def __init__(self, error: ImportError) -> None:
        self._error = error

    def __getattr__(self, name: str) -> Missing:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise self._error.with_traceback(None)

    def __mro_entries__(self, _bases: object) -> tuple[()]:
        return ()


class Loader:
    """Runs each top-level statement under a guard, which lets loading go on if the bot can do without it."""

    def __init__(self, tree: ast.Module, names: dict[str, Any]) -> None:
        self._original = ast.Module(tree.body, [])
        self._names = names
        self._reachability: Reachability | None = None
        self._solutions: list[type] = []
        names[_LOADER] = self
        nodes = list(ast.walk(tree))
        self._entry = _entry_name(nodes)
        names["time"] = _meaning_of_time(nodes)
        futures = [node for node in tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
        if not any(alias.name == "annotations" for node in futures for alias in node.names):
            _guard_annotations(tree)
        # A docstring and `from __future__` lines have to come first, as they are.
        head = tree.body.index(futures[-1]) + 1 if futures else int(ast.get_docstring(tree) is not None)
        tree.body = [*tree.body[:head], *(_guarded(*numbered) for numbered in list(enumerate(tree.body))[head:])]

    def annotation(self, evaluate: Callable[[], object], text: str) -> object:
        try:
            return evaluate()
        except Exception:
            return text

    def ran(self) -> None:
        """Remembers each `Solution`: a file may go on to the solutions of other problems, under the same name."""
        if isinstance(solution := self._names.get("Solution"), type) and solution not in self._solutions[-1:]:
            self._solutions.append(solution)

    def may_skip(self, number: int) -> bool:
        """Whether loading may go on after the error that statement `number` has just raised."""
        import reachability

        error, body = sys.exc_info()[1], self._original.body
        statement = body[number]
        self._reachability = self._reachability or reachability.Reachability(self._original, self._entry)
        if isinstance(statement, ast.Import | ast.ImportFrom) and isinstance(error, ImportError):
            self._import_the_rest(statement)
            absent = reachability.binds(statement) - self._names.keys()
            if isinstance(statement, ast.ImportFrom) and _is_own_module(error):
                # LeetCode's `List` may stand in for theirs, but `re.match` is not their `match`.
                absent |= {name for name in reachability.binds(statement) if name.islower()}
            if absent & self._reachability.names:
                return False
            self._names.update(dict.fromkeys(absent, Missing(error)))
        else:
            # Only its author's machine has the module, the keyboard, the file or the arguments.
            is_local = isinstance(error, ImportError | EOFError | FileNotFoundError) or "argv" in ast.dump(statement)
            may_be_a_test = is_local or any(map(self._reachability.defines_entry_point, body[:number]))
            fatal = isinstance(statement, ast.Raise) or isinstance(error, MemoryError)
            if fatal or not may_be_a_test or self._reachability.is_needed(statement):
                return False
        reason = f"{type(error).__name__}: {error}"[:200]
        print(f"Line {statement.lineno} failed, but the bot does not need it ({reason}).", file=sys.__stderr__)
        return True

    def _import_the_rest(self, statement: ast.Import | ast.ImportFrom) -> None:
        for alias in statement.names:
            one = (
                ast.Import([alias])
                if isinstance(statement, ast.Import)
                else ast.ImportFrom(statement.module, [alias], statement.level)
            )
            with suppress(ImportError):
                exec(ast.unparse(one), self._names)

    def entry_point(self) -> Callable[[], Callable[..., object]]:
        """A way to get a fresh `findSecretWord` for each case."""
        names, entry = self._names, self._entry
        # `Solution` wins; after it, the class that was defined last.
        for owner in (*reversed(self._solutions), *reversed(names.values())):
            if isinstance(owner, type) and hasattr(owner, entry):
                if owner in self._solutions:
                    names["Solution"] = owner
                return _method_of(owner, entry)
        function = names.get(entry)
        if isinstance(function, staticmethod | classmethod) or _takes_self(function):
            kinds = (FunctionType, staticmethod, classmethod)
            own = {
                name: value
                for name, value in names.items()
                if isinstance(value, kinds) and value.__module__ == names["__name__"]
            }
            names["Solution"] = type("Solution", (), {**own, entry: function})
            return _method_of(names["Solution"], entry)
        if callable(function):
            return lambda: function
        nested = [owner for owner in _classes(names.values(), names["__name__"]) if hasattr(owner, entry)]
        if nested:
            return _method_of(max(reversed(nested), key=lambda owner: owner.__name__ == "Solution"), entry)
        sys.exit(f"{entry} must be a method of a class, or a top-level function. It cannot be inside a function.")


def _is_own_module(error: ImportError) -> bool:
    return (error.name or "").partition(".")[0] not in (*sys.stdlib_module_names, "six", "past", "future")


def _classes(values: Iterable[object], module: str) -> list[type]:
    """The module's own classes among `values`, and those inside them."""
    found: list[type] = []
    waiting = list(values)
    for value in waiting:
        if isinstance(value, type) and value.__module__ == module and value not in found:
            found.append(value)
            waiting += vars(value).values()
    return found


def _takes_self(function: object) -> bool:
    return isinstance(function, FunctionType) and function.__code__.co_varnames[:1] == ("self",)


def _method_of(owner: Any, entry: str) -> Callable[[], Callable[..., object]]:
    method = getattr(owner, entry)
    code = getattr(method, "__code__", None)
    if isinstance(method, FunctionType) and code and code.co_argcount == 2 and not _takes_self(method):
        return lambda: method  # A static method, whether or not it says so.
    blanks = _required_parameters(owner.__init__)
    if blanks:
        print(f"{owner.__name__}() is given None for: {', '.join(blanks)}.", file=sys.__stderr__)
    return lambda: getattr(owner(*[None] * len(blanks)), entry)


def _required_parameters(constructor: object) -> tuple[str, ...]:
    """Some solutions take their author's test data, such as the secret, in the constructor."""
    if not isinstance(constructor, FunctionType):
        return ()
    code = constructor.__code__
    return code.co_varnames[1 : max(1, code.co_argcount - len(constructor.__defaults__ or ()))]


def _guarded(number: int, statement: ast.stmt) -> ast.stmt:
    template = f"try: pass\nexcept:\n if not {_LOADER}.may_skip({number}): raise\nelse: {_LOADER}.ran()"
    guard: Any = _placed(ast.parse(template).body[0], statement)
    guard.body = [statement]
    return guard  # type: ignore[no-any-return]


def _placed(new: ast.AST, place: ast.AST) -> ast.AST:
    """On the first line of `place` alone, or a debugger's breakpoint on its last line would stop in `new`."""
    start: Any = ast.copy_location(ast.Pass(), place)
    start.end_lineno, start.end_col_offset = start.lineno, start.col_offset
    for node in ast.walk(new):
        ast.copy_location(node, start)
    return new


def _guard_annotations(tree: ast.Module) -> None:
    """An annotation that cannot be evaluated, such as the name of an unknown type, becomes a string."""
    nodes: list[Any] = [tree]
    for node in nodes:
        nodes += [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
        for field in ("annotation", "returns"):
            annotation = getattr(node, field, None)
            if annotation and not isinstance(annotation, ast.Constant | ast.Starred):
                text = ast.unparse(annotation)
                call = ast.parse(f"{_LOADER}.annotation(lambda: ({text}), {text!r})", mode="eval").body
                setattr(node, field, _placed(call, annotation))
