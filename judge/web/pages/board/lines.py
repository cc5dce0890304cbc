"""The lines of a board's table. Each is drawn once for all the readers to whom it looks alike."""

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from judge.schemas import Row
from judge.store.models import TieBreak
from judge.web.boards import Edition
from judge.web.pages.board.sheets import Sheet

_Look = tuple[bool, bool, str | None, str, bool]
"""The arguments of the macro, after the row."""


class Reader(NamedTuple):
    """All that makes a table differ between those who read the same sheet."""

    entrant: int | None
    link: Callable[[Row], str | None]
    own_address: str
    """Of the page that has their row."""
    searching: bool


def lines(
    edition: Edition, sheet: Sheet, tie_break: TieBreak, reader: Reader | None, draw: Callable[..., str]
) -> Markup:
    """`draw` is the macro `line` of templates/board/rows.html. The projector has no reader."""
    shown = list(sheet.rows)
    looks: list[_Look]
    if reader is None:
        looks = [(False, False, None, "", False)] * len(shown)
    else:
        own, link = reader.entrant, reader.link
        # One's own row sticks to the window's edge, so a link to its true place aims at the row before it.
        looks = [
            (True, row.entrant == own, link(row), "", following is not None and following.entrant == own)
            for row, following in zip_longest(shown, shown[1:])
        ]
        if sheet.own:
            at = 0 if sheet.own_page < sheet.number and not reader.searching else len(shown)
            shown.insert(at, sheet.own)
            looks.insert(at, (True, True, link(sheet.own), reader.own_address, False))
    alike = (sheet.scale and (sheet.scale.low, sheet.scale.high)), tie_break.value
    rows = {(row.entrant, alike, look): row for row, look in zip(shown, looks, strict=True)}
    return Markup("".join(edition.pieces(list(rows), lambda key: draw(rows[key], *key[-1]))))
