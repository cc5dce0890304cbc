"""What an organiser has decided about the rows of a roster, as the API and the commands take it."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from judge.errors import BadInput

Kind = Literal["same", "different", "skip"]
ALL = 0
"""In place of a row number: every conflict that has no choice of its own."""


class Choice(NamedTuple):
    kind: Kind
    username: str = ""
    """With `same`: who the row is, where it could be several people."""


Choices = dict[int, Choice]


def read_choices(rows: Collection[int], same: str = "", different: str = "", skip: str = "") -> Choices:
    """Each text is `all`, or row numbers with commas between them. In `same`, one can be `ROW=USERNAME`."""
    choices: Choices = {}
    for row, choice in (*_read("same", same), *_read("different", different), *_read("skip", skip)):
        if row != ALL and row not in rows:
            raise BadInput("bad_field", f"{choice.kind}: row {row} of the file is not a person.", choice.kind)
        if choices.setdefault(row, choice) != choice:
            twice = f"row {row}" if row else "`all`"
            raise BadInput("bad_field", f"{choice.kind}: {twice} is given two answers.", choice.kind)
    return choices


def _read(kind: Kind, text: str) -> Iterator[tuple[int, Choice]]:
    for item in filter(None, map(str.strip, text.split(","))):
        row, _, username = map(str.strip, item.partition("="))
        if item == "all":
            yield ALL, Choice(kind)
        elif row.isdecimal() and len(row) < 10 and int(row) and (kind == "same" or not username):
            yield int(row), Choice(kind, username)
        else:
            raise BadInput("bad_field", f"{kind}: {item[:60]!r} is not a row number. Write 3,5 or all.", kind)


def choice_for(choices: Choices, row: int, *, is_conflict: bool) -> Choice | None:
    return choices.get(row) or (choices.get(ALL) if is_conflict else None)


def write_choices(choices: Choices, kind: Kind) -> str:
    own = ((row, choice.username) for row, choice in choices.items() if choice.kind == kind)
    return ",".join(f"{row or 'all'}{'=' * bool(username)}{username}" for row, username in own)
