"""Which top-level statements a bot needs in order to play. Runs inside the sandbox, and only after one has failed.

It goes by names alone. That errs towards "needed", which at worst reports an error that the file really has.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Reachability:
    def __init__(self, tree: ast.Module, entry: str) -> None:
        self._entry = entry
        self._top: dict[str, list[ast.stmt]] = {}
        for statement in tree.body:
            for name in binds(statement):
                self._top.setdefault(name, []).append(statement)
        self._variables = {
            name
            for name, statements in self._top.items()
            if not all(isinstance(one, (*_FUNCTIONS, ast.Import, ast.ImportFrom)) for one in statements)
        }
        self._variables |= {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}
        self._classes = {statement.name for statement in tree.body if isinstance(statement, ast.ClassDef)}
        players = [name for name, statements in self._top.items() if any(map(self.defines_entry_point, statements))]
        start = "Solution" if "Solution" in players or not players else players[-1]
        seeds: list[ast.AST] = [ast.Name(start, ast.Load()), ast.Attribute(ast.Constant(None), entry, ast.Load())]
        self.names = {name for part in self._reached(seeds) for name in _globals(part)}
        """The global names that playing may use."""

    def defines_entry_point(self, statement: ast.stmt) -> bool:
        body = statement.body if isinstance(statement, ast.ClassDef) else [statement]
        nested = (inner for inner in body if isinstance(inner, ast.ClassDef))
        return any(self._entry in binds(inner) for inner in body) or any(map(self.defines_entry_point, nested))

    def is_needed(self, statement: ast.stmt) -> bool:
        if self.names & binds(statement):
            return True
        if isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
            return False
        parts = self._reached([statement])
        if any(self._entry in (*_attributes(part), *_globals(part)) for part in parts):
            return False  # It plays the bot, so it is a test, whatever tables the bot fills on the way.
        return any(self.names & self._variables & _globals(part) & set(_changed(part, self._classes)) for part in parts)

    def _reached(self, start: list[ast.AST]) -> list[ast.AST]:
        """`start`, and the functions, methods and assignments that it leads to."""
        parts, seen = list(start), set(start)
        names: set[str] = set()
        attributes: set[str] = set()
        methods: list[ast.FunctionDef | ast.AsyncFunctionDef] = []
        for part in parts:
            attributes.update(_attributes(part))
            found: list[ast.AST] = []
            for name in _globals(part) - names:
                names.add(name)
                for statement in self._top.get(name, ()):
                    if isinstance(statement, ast.ClassDef):
                        methods += [node for node in statement.body if isinstance(node, _FUNCTIONS)]
                        found += [node for node in statement.body if not isinstance(node, _FUNCTIONS)]
                        found += statement.decorator_list
                        # The methods of a base count if the file has it. One from a missing module is done without.
                        found += [base for base in statement.bases if self._is_own_class(base)]
                    else:
                        found.append(statement)
            found += [method for method in methods if method.name in attributes or method.name.startswith("__")]
            for node in found:
                if node not in seen:
                    seen.add(node)
                    parts.append(node)
        return parts

    def _is_own_class(self, base: ast.expr) -> bool:
        return any(isinstance(one, ast.ClassDef) for one in self._top.get(getattr(base, "id", ""), ()))


def binds(statement: ast.AST) -> set[str]:
    """The names that a statement sets in its own scope."""
    if isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, ast.alias):
        return {(statement.asname or statement.name).partition(".")[0]}
    if isinstance(statement, ast.Name):
        return {statement.id} if isinstance(statement.ctx, ast.Store) else set()
    if isinstance(statement, ast.Lambda | ast.comprehension):
        return set()
    return {name for child in ast.iter_child_nodes(statement) for name in binds(child)}


def _walk(part: ast.AST) -> Iterator[ast.AST]:
    """Every node but those of annotations."""
    nodes = [part]
    for node in nodes:
        yield node
        skipped = (getattr(node, "annotation", None), getattr(node, "returns", None))
        nodes += [child for child in ast.iter_child_nodes(node) if child not in skipped]


def _attributes(part: ast.AST) -> Iterable[str]:
    return (node.attr for node in _walk(part) if isinstance(node, ast.Attribute))


def _globals(part: ast.AST) -> set[str]:
    nodes = list(_walk(part))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if isinstance(part, _FUNCTIONS):
        local |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        local -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        if not part.col_offset:  # A method that was pasted without its class calls its fellows as `self.name`.
            names |= {
                node.attr
                for node in nodes
                if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self"
            }
    elif isinstance(part, ast.Assign):
        names = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    return names - local


def _changed(part: ast.AST, classes: set[str]) -> Iterator[str]:
    """The names whose values it may change: by assignment, by a method, or by passing them to a function."""
    for node in _walk(part):
        targets: list[ast.AST] = []
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            targets = [node]
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            arguments = [argument for argument in call.args if getattr(argument, "id", "") not in classes]
            targets = [] if getattr(call.func, "id", "") == "print" else [call.func, *arguments]
        for target in targets:
            while isinstance(target, ast.Attribute | ast.Subscript | ast.Call):
                if isinstance(target, ast.Call) and isinstance(target.func, ast.Name):
                    break  # `Solution().method()` changes only a new object.
                target = target.func if isinstance(target, ast.Call) else target.value
            if isinstance(target, ast.Name):
                yield target.id
