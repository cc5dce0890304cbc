"""The rows of a board's table. Each is rendered once for all the readers who see the same."""

from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from markupsafe import Markup

from judge.schemas.standings import Row
from judge.store.models import TieBreak
from judge.web.pages.board.cache import CachedBoard
from judge.web.pages.board.pagination import BoardPage

_Options = tuple[bool, bool, str | None, str, bool]
"""The arguments of the macro, after the row."""


class Reader(NamedTuple):
    """All that makes a table differ between those who read the same page."""

    entrant: int | None
    link: Callable[[Row], str | None]
    own_url: str
    """Of the page that has their row."""
    searching: bool


def render_rows(
    board: CachedBoard, page: BoardPage, tie_break: TieBreak, reader: Reader | None, macro: Callable[..., str]
) -> Markup:
    """`macro` is the macro `table_row` of templates/board/rows.html. The projector has no reader."""
    rows = page.rows
    options: list[_Options] = [(False, False, None, "", False)] * len(rows)
    if reader:
        own, link = reader.entrant, reader.link
        # One's own row sticks to the window's edge, so a link to its true place aims at the row before it.
        options = [
            (True, row.entrant == own, link(row), "", following is not None and following.entrant == own)
            for row, following in zip_longest(rows, rows[1:])
        ]
    shared = (page.scale and (page.scale.low, page.scale.high)), tie_break.value

    def render_row(row: Row, row_options: _Options) -> str:
        return board.html((row.entrant, shared, row_options), lambda: macro(row, *row_options))

    key = shared, *(row.entrant for row in rows), *options
    html = board.html(key, lambda: "".join(map(render_row, rows, options)))
    if reader and page.own:
        own_html = render_row(page.own, (True, True, reader.link(page.own), reader.own_url, False))
        is_above = page.own_page < page.number and not reader.searching
        html = "".join((own_html, html) if is_above else (html, own_html))
    return Markup(html)
