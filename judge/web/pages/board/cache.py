"""What pages derive from a snapshot. It is cached by the content that it was made from, so it is never outdated."""

import threading
from collections.abc import Callable, Hashable

from cachetools import LRUCache, cached

from judge.contests.leaderboard.snapshot import CACHED_ROWS, Snapshot
from judge.web.pages.board.pagination import RankChanges, overview_of

CACHED_CHARACTERS = 20_000_000


class CachedBoard:
    def __init__(self, snapshot: Snapshot, at_freeze: Snapshot | None) -> None:
        """`at_freeze` is the last board that the public saw before the final one, if that was a frozen board."""
        rows = snapshot.rows
        self.snapshot, self.overview = snapshot, overview_of(rows)
        self.key = snapshot.digest, at_freeze and at_freeze.digest
        if at_freeze:
            self.rank_changes = RankChanges(rows, {row.entrant: row.rank for row in at_freeze.rows}, frozen=True)
        else:
            self.rank_changes = RankChanges(rows, {row.entrant: row.provisional_rank for row in rows}, frozen=False)

    def html(self, key: Hashable, render: Callable[[], str]) -> str:
        """`key` must hold all that the result depends on besides the snapshots."""
        return _html((self.key, key), render)


@cached(
    LRUCache(CACHED_ROWS, lambda board: 50 + len(board.snapshot.rows)),
    key=lambda snapshot, at_freeze: (snapshot.digest, at_freeze and at_freeze.digest),
    lock=threading.Lock(),
)
def cached_board(snapshot: Snapshot, at_freeze: Snapshot | None) -> CachedBoard:
    return CachedBoard(snapshot, at_freeze)


@cached(LRUCache(CACHED_CHARACTERS, lambda html: 500 + len(html)), lambda key, _: key, condition=threading.Condition())
def _html(key: Hashable, render: Callable[[], str]) -> str:
    return render()
