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

    Being final opens the last standings, so a freeze holds it back.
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
    return contest.next_key is not None and not is_late(contest, None, time)


def start_period(contest: Contest, time: datetime) -> None:
    contest.round_ends_at = max(time, contest.starts_at or time) + timedelta(hours=contest.round_hours)


def deadline_of(contest: Contest, entrant: Entrant | None) -> datetime | None:
    if contest.ends_at and entrant and entrant.ends_at:
        return max(contest.ends_at, entrant.ends_at)
    return contest.ends_at


def closing_of(contest: Contest, entrant: Entrant | None) -> datetime | None:
    """The end of their uploads: their deadline, or the end of the late window if that is later."""
    return max(filter(None, (deadline_of(contest, entrant), contest.late_until)), default=None)


def is_late(contest: Contest, entrant: Entrant | None, time: datetime) -> bool:
    """Whether it is too late to change the board. An extension counts only during a freeze, when it holds nobody up."""
    deadline = deadline_of(contest, entrant if is_frozen(contest, time) else None)
    return contest.decided_at is not None or (deadline is not None and time >= deadline)


def is_closed(contest: Contest) -> bool:
    """Whether it is decided, and no upload can come any more."""
    return contest.decided_at is not None and not contest.takes_late_work


def is_over_for(contest: Contest, entrant: Entrant | None, time: datetime) -> bool:
    closing = closing_of(contest, entrant)
    return is_closed(contest) or (closing is not None and time >= closing)


def is_published(contest: Contest, time: datetime) -> bool:
    """Whether its key, its hidden cases and its open sources are public."""
    return state_at(contest, time) is ContestState.FINAL and is_closed(contest)


def in_utc(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC" if time else "never"
