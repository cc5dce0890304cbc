"""Unused: routes read `judge.contests.leaderboard.snapshot`."""

from judge.store.database import Database


class Boards:
    def __init__(self, database: Database) -> None: ...

    def close(self) -> None: ...
