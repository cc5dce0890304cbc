"""The lines of a board's table. Each is drawn once for all the readers to whom it looks alike."""

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from judge.schemas.standings import Row
from judge.store.models import TieBreak
from judge.web.pages.board.cache import ShownBoard
from judge.web.pages.board.pagination import Sheet

_Look = tuple[bool, bool, str | None, str, bool]
"""The arguments of the macro, after the row."""


class Reader(NamedTuple):
    """All that makes a table differ between those who read the same sheet."""

    entrant: int | None
    link: Callable[[Row], str | None]
    own_url: str
    """Of the page that has their row."""
    searching: bool


def lines(
    board: ShownBoard, sheet: Sheet, tie_break: TieBreak, reader: Reader | None, draw: Callable[..., str]
) -> Markup:
    """`draw` is the macro `line` of templates/board/rows.html. The projector has no reader."""
    rows = sheet.rows
    looks: list[_Look] = [(False, False, None, "", False)] * len(rows)
    if reader:
        own, link = reader.entrant, reader.link
        # One's own row sticks to the window's edge, so a link to its true place aims at the row before it.
        looks = [
            (True, row.entrant == own, link(row), "", following is not None and following.entrant == own)
            for row, following in zip_longest(rows, rows[1:])
        ]
    alike = (sheet.scale and (sheet.scale.low, sheet.scale.high)), tie_break.value

    def line(row: Row, look: _Look) -> str:
        return board.html((row.entrant, alike, look), lambda: draw(row, *look))

    html = board.html((alike, *(row.entrant for row in rows), *looks), lambda: "".join(map(line, rows, looks)))
    if reader and sheet.own:
        apart = line(sheet.own, (True, True, reader.link(sheet.own), reader.own_url, False))
        is_above = sheet.own_page < sheet.number and not reader.searching
        html = "".join((apart, html) if is_above else (html, apart))
    return Markup(html)
