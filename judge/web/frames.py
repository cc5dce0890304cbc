"""What every page of a contest shows around its own content: see templates/contest/frame.html."""

from typing import Any

from sqlalchemy.orm import Session

from judge.contests import access, messages
from judge.contests.descriptions import describe_contest
from judge.contests.games import installed_game
from judge.contests.membership import describe_entry
from judge.store.models import Contest


def contest_frame(session: Session, contest: Contest, viewer: access.Viewer) -> dict[str, Any]:
    return {
        "contest": describe_contest(contest, viewer),
        "game": installed_game(contest),
        "entry": describe_entry(session, contest, viewer) if viewer else None,
        "latest_news": messages.latest_announcement(session, contest),
    }
