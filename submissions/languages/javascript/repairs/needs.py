"""Which top-level statements a bot can play without. It goes by names alone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from submissions.languages import ENTRY_POINT
from submissions.languages.javascript.repairs.statements import VARIABLES, Statement, is_name, outer_names
from submissions.languages.tokens import Code

_Graph = Mapping[int | str, Iterable[int | str]]
"""Statements, by number, and names."""


def entry_points(code: Code) -> list[int]:
    """The tokens that name the entry point where it is being defined."""
    found = []
    for index in code.find(ENTRY_POINT):
        assigned = code[index + 1] == ":" or (code[index + 1] == "=" and code[index + 2] != "=")
        if assigned or (code[index + 1] == "(" and code[code.partner.get(index + 1, index) + 1] == "{"):
            found.append(index)
    return found


def defining(code: Code, statements: list[Statement]) -> list[int]:
    """The numbers of the statements that define the entry point."""
    tokens = set(entry_points(code))
    return [number for number, one in enumerate(statements) if not tokens.isdisjoint(range(one.first, one.last + 1))]


def dispensable(code: Code, statements: list[Statement]) -> list[Statement]:
    """The test code, and the `require` calls and classes before it, whose results play no part."""
    players = defining(code, statements)
    if not players:
        return []
    uses: dict[int | str, list[int | str]] = defaultdict(list)
    used_by: dict[int | str, list[int | str]] = defaultdict(list)
    data: list[int | str] = []
    for number, statement in enumerate(statements):
        for name in outer_names(code, statement):
            uses[number].append(name)
            used_by[name].append(number)
        for name in _sets(code, statement):
            uses[name].append(number)
            used_by[number].append(name)
            if _holds_data(code, statement):
                data.append(name)
    needed = _reached(uses, players)
    plays = _reached(used_by, [*players, ENTRY_POINT])
    # Whatever touches a table that the bot reads may be filling it, unless it does so by playing the bot.
    fills = _reached(used_by, [name for name in data if name in needed]) - plays
    # Functions are hoisted, so tests may come before the entry point.
    first_test = min(number for number in plays if isinstance(number, int))
    return [
        statement
        for number, statement in enumerate(statements)
        if number not in needed
        and number not in fills
        and code[statement.keyword] not in ("function", "throw", ";")
        and (number >= first_test or "require" in uses[number] or code[statement.keyword] == "class")
    ]


def _sets(code: Code, statement: Statement) -> tuple[str, ...]:
    """What it declares, or the global that it starts by assigning to: `TABLE = ...`, `Solution.prototype.x = ...`."""
    index = statement.first + 1
    while code[index] == "." and index < statement.last:
        index += 2
    assigns = is_name(code[statement.first]) and code[index] == "=" and code[statement.first] != "module"
    return (code[statement.first],) if assigns else statement.declares


def _holds_data(code: Code, statement: Statement) -> bool:
    if code[statement.keyword] in ("function", "class"):
        return False
    value = statement.keyword + 2 + (code[statement.keyword] in VARIABLES)
    is_arrow = code[code.partner.get(value, value) + 1] == "=>"
    return not is_arrow and code[value] not in ("function", "class", "async", "require")


def _reached(graph: _Graph, start: Iterable[int | str]) -> set[int | str]:
    seen = set(start)
    waiting = list(seen)
    while waiting:
        for node in graph.get(waiting.pop(), ()):
            if node not in seen:
                seen.add(node)
                waiting.append(node)
    return seen
