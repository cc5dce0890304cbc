"""Which column of a roster is which: by its header, or as the organiser says."""

from dataclasses import dataclass, replace

from judge.contests.participants.roster.headings import fields_in, header_score, key_of_heading
from judge.contests.participants.roster.table import HEADER_ROWS, Table, cell_at
from judge.errors import BadInput
from judge.schemas.rosters import RosterColumn

LABELS = {
    "name": "name",
    "first": "first name",
    "last": "last name",
    "roster_id": "id",
    "username": "username",
    "display_name": "display name",
    "team": "team",
    "section": "section",
    "email": "e-mail address",
}
MOST_SHOWN = 40
"""Of the columns that are not read. A gradebook has hundreds."""

_NAMES = {"name", "first", "last", "username"}
_ALIASES = {"id": "roster_id", "nickname": "display_name"}


@dataclass(frozen=True)
class Layout:
    columns: dict[str, int]
    """For each field that the file has, its column, from 0."""
    header: int
    """The number of the last row that is above the people, or 0."""
    question: str | None = None
    """Why the organiser has to say which column is which."""

    @property
    def written(self) -> str:
        """As `read_layout` takes it."""
        fields = (f"{field}={self.columns[field] + 1}" for field in LABELS if field in self.columns)
        return ",".join((*fields, f"header={self.header}"))


def read_layout(table: Table, given: str, *, teams: bool) -> Layout:
    """`given` is like `last=1,first=2,header=0`, or empty. In a contest without `teams`, a group is a section."""
    found = _detected(table, teams)
    if not given.strip():
        return found
    numbers = _numbers(given)
    header = numbers.pop("header", None)
    if header is None and not found.header:
        raise _bad_columns("add header=ROW for the row of headings, or header=0 if there is none")
    for field, number in numbers.items():
        if number - 1 not in table.filled:
            raise _bad_columns(f"the {LABELS[field]} cannot be in column {number}, which is empty")
    columns = {field: number - 1 for field, number in numbers.items()} or found.columns
    if not columns.keys() & _NAMES:
        raise _bad_columns("say which column holds the names or the usernames")
    return Layout(columns, found.header if header is None else header)


def describe_columns(table: Table, layout: Layout) -> list[RosterColumn]:
    header = next((cells for line, cells in table.rows if line == layout.header), [])
    body = [cells for _, cells in table.below(layout.header)]
    shown = sorted({*table.filled[:MOST_SHOWN], *layout.columns.values()})
    return [
        RosterColumn(
            number=column + 1,
            heading=cell_at(header, column)[:60],
            example=next((cell for cells in reversed(body[:HEADER_ROWS]) if (cell := cell_at(cells, column))), "")[:60],
            fields=[field for field in LABELS if layout.columns.get(field) == column],
        )
        for column in shown
    ]


def _bad_columns(problem: str) -> BadInput:
    return BadInput("bad_field", f"columns: {problem}.", "columns")


def _numbers(given: str) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for item in filter(str.strip, given.lower().split(",")):
        name, _, number = map(str.strip, item.partition("="))
        field = _ALIASES.get(name, name)
        if field not in (*LABELS, "header") or not (number.isdecimal() and len(number) < 10):
            raise _bad_columns(f"{item[:60]!r} is not FIELD=NUMBER. The fields are {', '.join(LABELS)} and header")
        if numbers.setdefault(field, int(number)) != int(number):
            raise _bad_columns(f"{name} is given twice")
    return numbers


def _detected(table: Table, teams: bool) -> Layout:
    """A title block such as `Name,Mr Smith` can look like the header, so another one below it raises a question."""
    top = table.rows[:HEADER_ROWS]
    line, header = max(top, key=lambda row: header_score(row[1]))
    layout = _headed_by(table, line, header, teams)
    named = _name_columns(layout.columns)
    for number, cells in top:
        if named and number > line and [*map(key_of_heading, cells)] != [*map(key_of_heading, header)]:
            found = fields_in(cells)
            if set(named) <= {column for field in _NAMES & found.keys() for _, column in found[field]}:
                question = f"Rows {line} and {number} could each be the row of headings."
                return replace(_headed_by(table, number, cells, teams), question=question)
    return layout


def _name_columns(columns: dict[str, int]) -> list[int]:
    return [columns[field] for field in ("name", "first", "last") if field in columns]


def _headed_by(table: Table, line: int, header: list[str], teams: bool) -> Layout:
    if not (found := fields_in(header)):
        if len(table.filled) == 1:
            return Layout({"name": table.filled[0]}, 0)
        several = next((number for number, cells in table.rows if sum(map(bool, cells)) > 1), line)
        advice = "In a plain list, put quotes around a name that holds a comma."
        return Layout({}, 0, f"Row {several}: there are several columns, but no header says which is which. {advice}")
    used = {column for _, cells in table.below(line) for column, cell in enumerate(cells) if cell}
    # Canvas exports `SIS User ID` even where it is empty, beside an `ID` that is filled.
    found = {field: [each for each in places if each[1] in used] or places for field, places in found.items()}
    if group := found.pop("group", None):
        found.setdefault("team" if teams else "section", group)
    columns = {field: places[0][1] for field, places in found.items()}
    for places in found.values():
        if len(places) > 1 and places[0][0] == places[1][0]:
            return Layout(columns, line, f"Row {line}: two columns are headed {header[places[0][1]][:40]!r}.")
    if not columns.keys() & _NAMES:
        return Layout(columns, line, f"Row {line}: no column holds names, going by the headings.")
    if not _name_columns(columns):
        for column in sorted(used - {column for places in found.values() for _, column in places}):
            if "name" in key_of_heading(heading := cell_at(header, column)):
                return Layout(columns, line, f"Row {line}: the column {heading[:40]!r} may hold the pupils' names.")
    if (other := _other_part_of_names(table, line, columns)) is not None:
        problem = f"each name is a single word, and the column {cell_at(header, other)[:40]!r} may hold the rest of it"
        return Layout(columns, line, f"Row {line}: {problem}.")
    return Layout(columns, line)


def _other_part_of_names(table: Table, header: int, columns: dict[str, int]) -> int | None:
    """An unknown column of capitalised words, mostly different ones, beside the only column of names."""
    named = _name_columns(columns)
    if len(named) != 1:
        return None
    rows = [cells for _, cells in table.below(header) if cell_at(cells, named[0])]
    if 2 * sum(" " in cells[named[0]] for cells in rows) >= len(rows):
        return None
    for other in sorted({named[0] - 1, named[0] + 1} - {-1, *columns.values()}):
        words = {cell for cells in rows if (cell := cell_at(cells, other))[:2].isalpha() and not cell.islower()}
        if len(words) > max(1, len(rows) // 2) and not any(map(str.isdigit, "".join(words))):
            return other
    return None
