"""Which top-level statements a bot can play without. It goes by names alone."""

from collections import defaultdict

from submissions.languages import ENTRY_POINT
from submissions.languages.javascript.repairs.statements import TYPE_BLOCKS, VARIABLES, Statement, outer_names
from submissions.languages.tokens import Code, is_name, reachable

_Node = int | str
"""A statement's number, or a name."""


def entry_points(code: Code) -> list[int]:
    """The tokens that name the entry point where it is being defined."""
    found = []
    for index in code.find(ENTRY_POINT):
        assigned = code[index + 1] == ":" or (code[index + 1] == "=" and code[index + 2] != "=")
        after = code[code.partner.get(index + 1, index) + 1] if code[index + 1] == "(" else ""
        has_return_type = after == ":" and code[index - 1] not in ("?", ".")
        if assigned or after == "{" or has_return_type:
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
    uses: dict[_Node, list[_Node]] = defaultdict(list)
    used_by: dict[_Node, list[_Node]] = defaultdict(list)
    data: list[_Node] = []
    for number, statement in enumerate(statements):
        for name in outer_names(code, statement):
            uses[number].append(name)
            used_by[name].append(number)
        for name in _sets(code, statement):
            uses[name].append(number)
            used_by[number].append(name)
            if _holds_data(code, statement):
                data.append(name)
    needed: set[_Node] = reachable(players, uses.__getitem__)
    plays: set[_Node] = reachable([*players, ENTRY_POINT], used_by.__getitem__)
    # Whatever touches a table that the bot reads may be filling it, unless it does so by playing the bot.
    fills = reachable(needed.intersection(data), used_by.__getitem__) - plays
    # Functions are hoisted, so tests may come before the entry point.
    first_test = min(number for number in plays if isinstance(number, int))
    return [
        statement
        for number, statement in enumerate(statements)
        if number not in needed
        and number not in fills
        and code[statement.keyword] not in ("function", "throw", ";", *TYPE_BLOCKS)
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
