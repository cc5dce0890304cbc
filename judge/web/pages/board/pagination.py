"""Which rows of a board one page shows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest

from judge.contests.participants.search import matches, plain
from judge.schemas.standings import Row
from judge.web.pages.board.scales import Scale

PAGE_SIZE = 50
MAX_SEARCH = 100
MOST_RANK_CHANGES = 8


@dataclass(frozen=True)
class BoardPage:
    rows: Sequence[Row]
    found: int
    number: int
    pages: int
    own: Row | None
    """The reader's row, if it is not among `rows`."""
    own_page: int
    """Where that is when nothing is searched for."""
    scale: Scale | None
    """None if no row has a score."""


@dataclass(frozen=True)
class Overview:
    """What takes a pass over all the rows, and is the same on every page."""

    entrants: int
    leader: Row | None
    baselines: list[Row]
    indexes: dict[int | None, int]
    """Each entrant's index among the rows."""


@dataclass(frozen=True)
class RankChanges:
    """How the final changed the last board that the public saw."""

    rows: Sequence[Row]
    before: Mapping[int, int | None]
    """Each entrant's rank on that board."""
    frozen: bool
    """Whether that was the frozen board."""

    def gained(self, row: Row) -> int:
        was = self.before.get(row.entrant)
        return was - row.rank if was and row.rank else 0

    @cached_property
    def count(self) -> int:
        return sum(map(bool, map(self.gained, self.rows)))

    @cached_property
    def largest(self) -> list[Row]:
        """In the board's order."""
        moved = [(index, row) for index, row in enumerate(self.rows) if self.gained(row)]
        return [row for _, row in sorted(nlargest(MOST_RANK_CHANGES, moved, lambda pair: abs(self.gained(pair[1]))))]


def overview_of(rows: Sequence[Row]) -> Overview:
    entrants = [row for row in rows if not row.baseline]
    return Overview(
        entrants=len(entrants),
        leader=next((row for row in entrants if row.score_interval), None),
        baselines=[row for row in rows if row.baseline],
        indexes={row.entrant: index for index, row in enumerate(rows)},
    )


def paginate(rows: Sequence[Row], search: str, number: int, own_index: int | None, size: int = PAGE_SIZE) -> BoardPage:
    """`own_index` is the index of the reader's row.

    A page past the last is the last, since a live board can shrink under its reader.
    """
    wanted = plain(search)
    found = [row for row in rows if matches(wanted, row.name)] if wanted else rows
    pages = max(1, math.ceil(len(found) / size))
    number = min(max(1, number), pages)
    shown = found[(number - 1) * size : number * size]
    own = None if own_index is None or any(row is rows[own_index] for row in shown) else rows[own_index]
    intervals = [row.score_interval for row in shown or filter(None, [own]) if row.score_interval]
    first = next((row.score_interval for row in shown if row.score_interval and not row.baseline), ())
    scale = Scale.of_intervals(intervals, first) if intervals else None
    return BoardPage(shown, len(found), number, pages, own, (own_index or 0) // size + 1, scale)
