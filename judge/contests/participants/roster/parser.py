"""A class roster, as a spreadsheet saves it -> its people, or an error that names each bad row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from judge.contests.participants.roster.table import Table, bad_roster, read_table
from judge.errors import BadInput
from judge.store.models import name_key

MAX_BYTES = 512 * 1024
MAX_ROWS = 1_000
MAX_CELL = 100
SHOWN_ROWS = 10

_LABELS = {
    "name": "name",
    "roster_id": "id",
    "username": "username",
    "display_name": "display name",
    "team": "team",
}
# With the marks that reverse the direction of text, which could make one name read as another.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)
_FAILED_FORMULA = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)")


@dataclass(frozen=True)
class RosterRow:
    """One person. What the file does not give is ""."""

    line: int
    """The row's number as a spreadsheet shows it."""
    name: str
    roster_id: str
    username: str
    display_name: str
    team: str


def bad_row(row: RosterRow, message: str) -> BadInput:
    return bad_roster(f"Row {row.line}: {message} Nothing was imported.", "file")


def read_roster(data: bytes) -> list[RosterRow]:
    """Everyone in the file, or BadInput and no one."""
    if len(data) > MAX_BYTES:
        raise bad_roster(f"The roster is over {MAX_BYTES // 1024} KiB. Remove the columns that are not needed.")
    table = read_table(data)
    rows = list(islice(table.rows, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise bad_roster(f"Row {rows[-1][0]}: a roster holds at most {MAX_ROWS:,} people. Split it into several files.")
    if not rows:
        raise bad_roster("The roster has no people in it.")

    people = [_person(line, cells, table) for line, cells in rows]
    overflow = "it has more cells than the header. Put quotes around a cell that holds a comma"
    faults = {line: overflow for line, cells in rows if _overflows(cells, table)}
    for line, fault in (*(found for person in people for found in _faults(person)), *_repeats(people)):
        faults.setdefault(line, fault)
    if faults:
        lines = [f"Row {line}: {faults[line]}." for line in sorted(faults)[:SHOWN_ROWS]]
        if len(faults) > SHOWN_ROWS:
            lines.append(f"There are {len(faults):,} bad rows in all.")
        raise bad_roster("\n".join(lines))
    return people


def _overflows(cells: list[str], table: Table) -> bool:
    """An unquoted comma in a name would move each later cell to the wrong field."""
    return any(cells[table.width :])


def _person(line: int, cells: list[str], table: Table) -> RosterRow:
    given = {field: cells[column] for field, column in table.columns.items() if column < len(cells)}
    first, last = given.pop("first", ""), given.pop("last", "")
    if given.get("name") and "first" not in table.columns and last and last not in given["name"]:
        first = given.pop("name")  # Beside `surname` alone, `name` is the first name.
    elif given.get("name") and "last" not in table.columns and first and first not in given["name"]:
        last = given.pop("name")
    given["name"] = given.get("name") or f"{first} {last}".strip()
    return RosterRow(line, **{field: given.get(field, "") for field in _LABELS})


def _faults(person: RosterRow) -> Iterator[tuple[int, str]]:
    if not person.name and not person.username:
        yield person.line, "it has no name and no username"
    for field, label in _LABELS.items():
        cell = getattr(person, field)
        if control := _CONTROL.search(cell):
            found = "a line break" if control[0] == "\n" else f"a control character (U+{ord(control[0]):04X})"
            yield person.line, f"the {label} holds {found}"
        elif len(cell) > MAX_CELL:
            yield person.line, f"the {label} is over {MAX_CELL} characters"
        elif "\ufffd" in cell:
            yield person.line, f"the {label} holds a character that cannot be read. Save the file as CSV UTF-8"
        elif _FAILED_FORMULA.fullmatch(cell):
            yield person.line, f"the {label} is {cell}, the result of a formula that failed"
        elif field in ("roster_id", "username") and _ROUNDED.fullmatch(cell):
            advice = "Format the column as text, enter it again, and save"
            yield person.line, f"the {label} {cell} is a long number that a spreadsheet has rounded. {advice}"


def _repeats(people: list[RosterRow]) -> Iterator[tuple[int, str]]:
    for field in ("roster_id", "username"):
        seen: dict[str, int] = {}
        for person in people:
            cell = getattr(person, field)
            if cell and (first := seen.setdefault(name_key(cell), person.line)) != person.line:
                yield person.line, f"the {_LABELS[field]} {cell!r} is also in row {first}"
    namesakes: dict[str, list[RosterRow]] = {}
    for person in people:
        namesakes.setdefault(name_key(person.name), []).append(person)
    for head, *others in namesakes.values():
        # An id on the namesake alone is not enough: the bare row may be the same person again.
        for person, other in (*((person, head) for person in others), *((head, other) for other in others[:1])):
            if not _is_identified(person) and (person is not head or _is_identified(other)):
                yield person.line, f"the name {person.name!r} is also in row {other.line}. Add an id or a username"


def _is_identified(person: RosterRow) -> bool:
    return bool(person.roster_id or person.username)
