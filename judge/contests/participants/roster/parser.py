"""A class roster, as a spreadsheet saves it -> its people, or an error that names each bad row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from judge.contests.participants.roster.columns import LABELS, Layout, describe_columns, read_layout
from judge.contests.participants.roster.headings import key_of_heading
from judge.contests.participants.roster.table import Table, bad_roster, cell_at, read_table, too_many_people
from judge.errors import BadInput
from judge.schemas.rosters import MAX_ROWS, RosterPlan
from judge.store.models import name_key

MAX_CELL = 100
MAX_LONG_CELL = 300
"""For an e-mail address, and for a section: Canvas lists all of a person's in one cell."""
SHOWN_ROWS = 10

_STORED = ("name", "roster_id", "username", "display_name", "team", "section", "email")
_EMAIL = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+")
_SUMMARY = re.compile(
    r"(?:(?:class|grand|overall|group) )?"
    r"(?:totals?|sum|average|avg|mean|median|count|minimum|maximum|highest|lowest|std\.? ?dev|standard deviation)"
    r"(?: (?:students|pupils|marks?|scores?))?(?:\W*\d.*|\W?)|(?:number of|\d+) (?:students|pupils)\b.*",
    re.IGNORECASE,
)
_NAME_OR_SUMMARY = re.compile(r"(?:min|max|date|points|max points|weight)\W?", re.IGNORECASE)
_CANVAS_TEST_LOGIN = re.compile("[0-9a-f]{40}")  # The login that Canvas gives a course's test student.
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
    section: str = ""
    email: str = ""


@dataclass(frozen=True)
class Roster:
    table: Table
    layout: Layout
    rows: list[RosterRow]
    """Empty while the layout has a question."""
    notes: list[str]

    def describe(self, plan: RosterPlan) -> RosterPlan:
        """`plan`, with how the file was read."""
        columns, layout = describe_columns(self.table, self.layout), self.layout
        read = {"columns": columns, "header": layout.header, "question": layout.question, "notes": self.notes}
        return plan.model_copy(update=read)


def bad_row(row: RosterRow, message: str) -> BadInput:
    return bad_roster(f"Row {row.line}: {message} Nothing was imported.", "file")


def read_roster(data: bytes, columns: str = "", *, teams: bool = True) -> Roster:
    """Everyone in the file, or BadInput and no one. `columns` and `teams` are as for `read_layout`."""
    table = read_table(data)
    layout = read_layout(table, columns, teams=teams)
    if layout.question:
        return Roster(table, layout, [], table.notes)
    header = next((cells for line, cells in table.rows if line == layout.header), None)
    people, notes = _people(table, layout, header or [])
    if len(people) > MAX_ROWS:
        raise too_many_people(people[MAX_ROWS].line)
    if not people:
        raise bad_roster("The roster has no people in it.")
    if not layout.header:
        notes.insert(0, f"No row was read as headings, so row {people[0].line}, {people[0].name[:60]!r}, is a person.")
    # An unquoted comma in a name would move each later cell to the wrong field. The header's empty cells count,
    # since a spreadsheet writes those above a column of remarks.
    overflow = "it has more cells than the header. Put quotes around a cell that holds a comma"
    faults = {line: overflow for line, cells in table.below(layout.header) if header and any(cells[len(header) :])}
    _check(people, faults)
    more = [f"{len(notes) - SHOWN_ROWS:,} more rows have such notes."] * (len(notes) > SHOWN_ROWS)
    return Roster(table, layout, people, [*table.notes, *notes[:SHOWN_ROWS], *more])


def _people(table: Table, layout: Layout, header: list[str]) -> tuple[list[RosterRow], list[str]]:
    people: list[RosterRow] = []
    notes, last_summary = [], -1
    headings = set(map(key_of_heading, header))
    is_canvas = "sisloginid" in headings or {"id", "section"} <= headings
    for line, cells in table.below(layout.header):
        person = _person(line, cells, layout)
        label = person.name or next(filter(None, cells))
        is_bare = not (person.username or person.email)
        is_doubtful = is_bare and _NAME_OR_SUMMARY.fullmatch(label)
        if all(cell_at(cells, at).lower() == cell_at(header, at).lower() != "" for at in layout.columns.values()):
            notes.append(f"Row {line} repeats the headings, and was left out.")
        elif is_canvas and (
            _CANVAS_TEST_LOGIN.fullmatch(person.username) or (is_bare and label in ("Student, Test", "Test Student"))
        ):
            notes.append(f"Row {line}, {label[:60]!r}, is Canvas's test student, and was left out.")
        elif _is_no_one(person, label) or (is_doubtful and people and last_summary == line - 1):
            last_summary = line if person.name else last_summary
            notes.append(f"Row {line}, {label[:60]!r}, is not a person, and was left out.")
        elif person.email and not _EMAIL.fullmatch(person.email):
            notes.append(f"Row {line}: {person.email[:60]!r} is not one e-mail address, and was left out.")
            people.append(replace(person, email=""))
        else:
            people.append(person)
            if is_doubtful or label == "Student, Test":
                notes.append(f"Row {line}, {label!r}, was read as a person. Skip the row if it is not one.")
    first: dict[str, int] = {}
    for person in people:
        if person.email and (other := first.setdefault(person.email.lower(), person.line)) != person.line:
            notes.append(f"Rows {other} and {person.line} have the same e-mail address, and were read as two people.")
    return people, notes


def _is_no_one(person: RosterRow, label: str) -> bool:
    if person.username or "@" in person.email:
        return False
    is_summary = _SUMMARY.fullmatch(label) or label.lower() == "points possible"
    return bool(is_summary) or not (person.name or person.roster_id or person.display_name)


def _check(people: list[RosterRow], faults: dict[int, str]) -> None:
    for line, fault in (*(found for person in people for found in _faults(person)), *_repeats(people)):
        faults.setdefault(line, fault)
    if faults:
        lines = [f"Row {line}: {faults[line]}." for line in sorted(faults)[:SHOWN_ROWS]]
        if len(faults) > SHOWN_ROWS:
            lines.append(f"There are {len(faults):,} bad rows in all.")
        raise bad_roster("\n".join(lines))


def _person(line: int, cells: list[str], layout: Layout) -> RosterRow:
    given = {field: cell_at(cells, column) for field, column in layout.columns.items()}
    given |= {field: "" for field in ("team", "section") if given.get(field) == "No groups"}  # Moodle's empty cell.
    name, first, last = (given.get(field, "") for field in ("name", "first", "last"))
    if name and "first" not in given and not _holds(name, last):
        name = f"{name} {last}"  # Beside `surname` alone, `name` is the first name.
    elif name and "last" not in given and not _holds(name, first):
        name = f"{first} {name}"
    given["name"] = name or f"{first} {last}".strip()
    if _EMAIL.fullmatch(login := given.get("username", "")):  # No username can hold an @.
        given |= {
            "username": "",
            "email": given.get("email") or login,
            "name": given["name"] or login.partition("@")[0],
        }
    return RosterRow(line, **{field: given.get(field, "") for field in _STORED})


def _holds(name: str, part: str) -> bool:
    words = set(re.findall(r"\w+", name.casefold()))
    # Chinese, Japanese and Korean names, which have no letter case, are written without a space.
    return words.issuperset(re.findall(r"\w+", part.casefold())) or (part.lower() == part.upper() and part in name)


def _faults(person: RosterRow) -> Iterator[tuple[int, str]]:
    if not person.name and not person.username:
        yield person.line, "it has no name and no username"
    for field in _STORED:
        cell, label = getattr(person, field), LABELS[field]
        most = MAX_LONG_CELL if field in ("section", "email") else MAX_CELL
        if control := _CONTROL.search(cell):
            found = "a line break" if control[0] == "\n" else f"a control character (U+{ord(control[0]):04X})"
            yield person.line, f"the {label} holds {found}"
        elif len(cell) > most:
            yield person.line, f"the {label} is over {most} characters"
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
                yield person.line, f"the {LABELS[field]} {cell!r} is also in row {first}"
    namesakes: dict[str, list[RosterRow]] = {}
    for person in people:
        namesakes.setdefault(name_key(person.name), []).append(person)
    for head, *others in namesakes.values():
        if len({each.email.lower() for each in (head, *others) if each.email}) > len(others):
            continue
        # An id on the namesake alone is not enough: the bare row may be the same person again.
        for person, other in (*((person, head) for person in others), *((head, other) for other in others[:1])):
            if not _is_identified(person) and (person is not head or _is_identified(other)):
                yield person.line, f"the name {person.name!r} is also in row {other.line}. Add an id or a username"


def _is_identified(person: RosterRow) -> bool:
    return bool(person.roster_id or person.username)
