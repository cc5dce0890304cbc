"""What every page of a contest shows around its own content: see templates/contest/layout.html."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from judge.contests import access, messages
from judge.contests.config.descriptions import describe_contest
from judge.contests.extensions import extension_in, schedule_of, seconds_until
from judge.contests.freeze import is_frozen
from judge.contests.games import installed_game
from judge.contests.participants.membership import describe_entry, entrant_of
from judge.contests.state import deadline_of, state_at
from judge.store.models import Contest, utc_now


class _EntrySummary(NamedTuple):
    """As much of an `EntryInfo` as the layout itself shows."""

    entrant: int | None
    ends_at: datetime | None
    disqualified: str | None


def layout_values(session: Session, contest: Contest, viewer: access.Viewer) -> dict[str, Any]:
    entry = _entry(session, contest, viewer)
    return {
        "contest": describe_contest(contest, viewer),
        "game": installed_game(contest),
        "extension": extension_in(session, contest, viewer),
        "due_in": seconds_until(*schedule_of(contest), entry.ends_at if entry else None),
        "entry": entry,
    }


def entry_values(session: Session, contest: Contest, viewer: access.Viewer) -> dict[str, Any]:
    """Added to the layout's on the pages about the viewer's own entry: the whole entry, and the latest announcement."""
    entry = describe_entry(session, contest, viewer) if viewer else None
    return {"entry": entry, "latest_news": messages.latest_announcement(session, contest)}


def layout_state(session: Session, slug: str, viewer: access.Viewer) -> object:
    """For a live page to poll: it changes when the layout does, and is refused once the viewer is shut out."""
    contest, now = access.visible_contest(session, viewer, slug), utc_now()
    news = messages.latest_announcement(session, contest)
    return (
        (contest.title, contest.statement if access.sees_task(viewer, contest) else "", schedule_of(contest)),
        (contest.round, state_at(contest, now), is_frozen(contest, now), extension_in(session, contest, viewer)),
        (_entry(session, contest, viewer), news and news.id, contest.archived_at, access.cases_are_open(contest)),
    )


def _entry(session: Session, contest: Contest, viewer: access.Viewer) -> _EntrySummary | None:
    if viewer is None:
        return None
    own = entrant_of(session, contest, viewer)
    return _EntrySummary(own.id if own else None, deadline_of(contest, own), own.disqualified if own else None)
