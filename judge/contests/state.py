"""A contest's state, deadlines and rounds at a given time."""

import re
from datetime import datetime, timedelta

from judge.contests.freeze import is_frozen
from judge.schemas.contests import ContestState
from judge.store.models import Contest, Entrant

UTC_TIME = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d) UTC")
"""What `in_utc` gives. Pages show it in their reader's zone."""


def state_at(contest: Contest, time: datetime) -> ContestState:
    """A contest is open from `starts_at`, and up to but not at `ends_at`.

    Being final opens the key, the moves and the last standings, so a freeze holds it back.
    """
    if contest.decided_at and not is_frozen(contest, time):
        return ContestState.FINAL
    if contest.starts_at and time < contest.starts_at:
        return ContestState.UPCOMING
    if contest.ends_at and time >= contest.ends_at:
        return ContestState.JUDGING
    return ContestState.OPEN


def runs_rounds(contest: Contest, time: datetime) -> bool:
    """A freeze holds them up, since a new round would show what it hides."""
    return contest.ends_at is None and contest.archived_at is None and not is_frozen(contest, time)


def is_changing_round(contest: Contest, time: datetime) -> bool:
    """A changeover that is under way when a deadline is set may finish before it."""
    return contest.next_key is not None and not is_over_for(contest, None, time)


def start_period(contest: Contest, time: datetime) -> None:
    contest.round_ends_at = max(time, contest.starts_at or time) + timedelta(hours=contest.round_hours)


def deadline_of(contest: Contest, entrant: Entrant | None) -> datetime | None:
    if contest.ends_at and entrant and entrant.ends_at:
        return max(contest.ends_at, entrant.ends_at)
    return contest.ends_at


def is_over_for(contest: Contest, entrant: Entrant | None, time: datetime) -> bool:
    deadline = deadline_of(contest, entrant)
    return contest.decided_at is not None or (deadline is not None and time >= deadline)


def in_utc(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC" if time else "never"
