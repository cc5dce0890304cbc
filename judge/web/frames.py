"""What every page of a contest shows around its own content: see templates/contest/frame.html."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy.orm import Session

from judge.contests import access, messages
from judge.contests.descriptions import describe_contest
from judge.contests.games import installed_game
from judge.contests.membership import describe_entry, entrant_of
from judge.contests.states import deadline_of
from judge.store.models import Contest


class _Entry(NamedTuple):
    """As much of an `EntryInfo` as the frame itself shows."""

    entrant: int | None
    ends_at: datetime | None
    disqualified: str | None


def contest_frame(session: Session, contest: Contest, viewer: access.Viewer) -> dict[str, Any]:
    return {
        "contest": describe_contest(contest, viewer),
        "game": installed_game(contest),
        "entry": describe_entry(session, contest, viewer) if viewer else None,
        "latest_news": messages.latest_announcement(session, contest),
    }


def bare_frame(session: Session, contest: Contest, viewer: access.Viewer) -> dict[str, Any]:
    """For a page that shows no news and no more of the viewer's entry. It takes one query in place of six."""
    own = entrant_of(session, contest, viewer) if viewer else None
    entry = _Entry(own.id if own else None, deadline_of(contest, own), own.disqualified if own else None)
    return {
        "contest": describe_contest(contest, viewer),
        "game": installed_game(contest),
        "entry": entry if viewer else None,
        "latest_news": None,
    }
