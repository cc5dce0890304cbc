"""Filling one column of the gradebook that Canvas or Moodle exported, for import back into it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from judge.contests.grading.gradebook.file import bad_gradebook, read_gradebook
from judge.contests.grading.gradebook.matching import Person, Student, match_people
from judge.contests.participants.roster.headings import fields_in, header_score, key_of_heading
from judge.contests.participants.roster.table import HEADER_ROWS, Row, cell_at
from judge.store.models import name_key

MOST_COLUMNS_LISTED = 60
MOST_ROWS_LISTED = 10

_IDENTITY = ("name", "first", "last", "roster_id", "username", "email")
# Canvas writes `Essay (123)`, and Moodle `Assignment: Essay (Real)`.
_SUFFIX = re.compile(r" \((?:\d+|real)\)$")
_NUMBER = re.compile(r"-?\d{1,9}(?:([.,])\d{1,9})?")
_CANVAS_TEST_LOGIN = re.compile("[0-9a-f]{40}")
_POINTS = "points possible"
_KEPT = ("EX", "N/A")  # Canvas's cells for a student who is excused, or was not given the assignment.


@dataclass(frozen=True)
class Filled:
    content: bytes
    filled: int
    """How many cells now hold a student's mark."""
    not_in_contest: list[str]
    """The people in the file who match no student."""
    not_in_file: list[str]
    """The students who match no row."""
    notes: list[str]


def fill_gradebook(data: bytes, filename: str, column: str, students: Sequence[Student]) -> Filled:
    """The file with the students' marks in `column`, and every other byte as it was. Raises BadInput."""
    file = read_gradebook(data, filename)
    top, header = max(file.rows[:HEADER_ROWS], key=lambda row: header_score(row[1]), default=(0, []))
    body = {line: cells for line, cells in file.rows if line > top}
    points = next((cells for cells in body.values() if name_key(cells[0]) == _POINTS), [])
    target = _find_column(header, column, points)
    people = {person.line: person for person in _people(header, body.items())}
    if not people:
        raise bad_gradebook("The gradebook has no students: no row has a name, an id, a login or an e-mail address.")
    matches, doubts = match_people(list(people.values()), students)
    marks = {line: mark for line, index in matches.items() if (mark := students[index].mark) is not None}
    old = {line: cell_at(body[line], target) for line in marks}
    kept = [line for line in marks if old[line].upper() in _KEPT]
    new = {line: round(mark, 2) for line, mark in marks.items() if old[line].upper() not in _KEPT}
    changed = [line for line, mark in new.items() if _number(old[line]) != mark]
    if shifted := [line for line in changed if any(body[line][len(header) :])]:
        raise bad_gradebook(f"Row {shifted[0]} has more cells than the header. Export the gradebook again.")
    decimal = _decimal_mark(body.values())
    written = {line: f"{new[line]:.2f}".rstrip("0").rstrip(".").replace(".", decimal) for line in changed}
    # Moodle's offline grading worksheet has the maximum in each row.
    maximum = next((at for at, heading in enumerate(header) if key_of_heading(heading) == "maximumgrade"), None)
    most = {line: cell_at(points, target) if maximum is None else cell_at(body[line], maximum) for line in new}
    above = [line for line, mark in new.items() if (limit := _number(most[line])) is not None and mark > limit]

    def note(text: str, details: dict[int, str]) -> list[str]:
        rows = [f"{_label(people[line])}{detail}" for line, detail in details.items()]
        more = f"; and {len(rows) - MOST_ROWS_LISTED:,} more" * (len(rows) > MOST_ROWS_LISTED)
        return [f"{text}: {'; '.join(rows[:MOST_ROWS_LISTED])}{more}."] if rows else []

    notes = [
        *file.notes,
        *note("Not matched", {line: f", since {why}" for line, why in sorted(doubts.items())}),
        *note("Overwritten", {line: f" had {old[line][:20]}" for line in changed if old[line] not in ("", "-")}),
        *note("Above the points possible", {line: f" has {new[line]:g} of {most[line]}" for line in above}),
        *note("Excused or not assigned, so left as it was", {line: f" has {old[line]}" for line in kept}),
        *note("No mark, so left as it was", {line: "" for line in matches if line not in marks}),
    ]
    found = set(matches.values())
    return Filled(
        content=file.replace(target, written),
        filled=len(new),
        not_in_contest=[_label(person) for line, person in people.items() if line not in matches],
        not_in_file=[_student_label(each) for index, each in enumerate(students) if index not in found],
        notes=notes,
    )


def _find_column(header: list[str], column: str, points: list[str]) -> int:
    wanted = _heading_key(column)
    keys = {at: _heading_key(heading) for at, heading in enumerate(header) if heading}
    titles = {at: _SUFFIX.sub("", key) for at, key in keys.items()}
    found = (
        [at for at in keys if header[at] == column]
        or [at for at, key in keys.items() if key == wanted]
        or [at for at, title in titles.items() if wanted and wanted in (title, title.partition(": ")[2])]
    )
    if not found:
        problem = f"The gradebook has no column {column[:100]!r}. Its columns are {_headings(header, list(keys))}"
        raise bad_gradebook(f"{problem}. To add one, create the assignment and export again.", "column")
    if len(found) > 1:
        raise bad_gradebook(f"{column[:100]!r} could be {_headings(header, found)}. Give one whole heading.", "column")
    heading = header[found[0]][:100]
    if fields_in([heading, "-"]).keys() & {*_IDENTITY, "section"}:
        raise bad_gradebook(f"The column {heading!r} says who the students are. Choose an assignment's.", "column")
    if cell_at(points, found[0]).startswith("("):  # `(read only)`, in the teacher's language.
        raise bad_gradebook(f"The column {heading!r} is read only: Canvas would not import it.", "column")
    return found[0]


def _heading_key(heading: str) -> str:
    return name_key(heading[:500])


def _headings(header: list[str], columns: list[int]) -> str:
    more = f" and {len(columns) - MOST_COLUMNS_LISTED:,} more" * (len(columns) > MOST_COLUMNS_LISTED)
    return ", ".join(repr(header[at][:100]) for at in columns[:MOST_COLUMNS_LISTED]) + more


def _people(header: list[str], rows: Iterable[Row]) -> Iterator[Person]:
    """Without Canvas's rows for points and for manual posting, and its test student."""
    columns = {field: [at for _, at in places] for field, places in fields_in(header).items()}
    is_canvas = "section" in columns
    internal = [at for at in columns.get("roster_id", []) if is_canvas and key_of_heading(header[at]) == "id"]
    columns |= {"internal": internal, "roster_id": [at for at in columns.get("roster_id", []) if at not in internal]}
    for line, cells in rows:
        name, first, last, roster_id, login, email, internal_id = (
            next(filter(None, (cell_at(cells, at)[:300] for at in columns.get(field, []))), "")
            for field in (*_IDENTITY, "internal")
        )
        name = f"{first} {last}".strip() if (first and last) or not name else f"{first or last} {name}".strip()
        if "email" not in columns and "username" not in columns:  # The headings may be in another language.
            email = next((cell[:300] for cell in cells if "@" in cell and " " not in cell), "")
        is_test = _CANVAS_TEST_LOGIN.fullmatch(login) or (not login and name in ("Student, Test", "Test Student"))
        if any((name, roster_id, login, email)) and name_key(name) != _POINTS and not (is_canvas and is_test):
            yield Person(line, name, roster_id, internal_id, login, email)


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _decimal_mark(rows: Iterable[list[str]]) -> str:
    """As most of the file's own numbers have it."""
    used = Counter(number[1] for cells in rows for cell in cells if (number := _NUMBER.fullmatch(cell)))
    return "," if used[","] > used["."] else "."


def _label(person: Person) -> str:
    return f"{(person.name or person.email or person.login or person.roster_id)[:100]} (row {person.line})"


def _student_label(student: Student) -> str:
    known_by = student.roster_id or student.email or student.username
    return (
        f"{student.name} ({known_by})"
        if student.name and known_by not in ("", student.name)
        else student.name or known_by
    )
