"""The names that people choose for the board, which must not pass for anyone else's."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.users import DELETED, checked_display_name, find_user, visible
from judge.games import all_games
from judge.schemas.refusals import Conflict
from judge.store.models import Entrant, User, name_key


def set_display_name(session: Session, user: User, name: str) -> User:
    user = session.get_one(User, user.id, with_for_update={"key_share": True})
    name = checked_display_name(name)
    if name != user.display_name and user.deleted_at is None:
        require_unreserved(session, name, "display_name")
        if find_user(session, visible(name)) not in (None, user):
            raise Conflict("name_taken", f"Someone else signs in as {name!r}. Choose another name.", "display_name")
        user.display_name = name
    return user


def require_unreserved(session: Session, name: str, field: str) -> None:
    """Whatever the case, spaces and signs. A contest keeps its baselines when its game is gone, so both are asked."""
    entered = session.scalars(select(Entrant.baseline).where(Entrant.baseline.is_not(None)).distinct())
    shipped = (baseline.name for game in all_games() for baseline in game.baselines)
    letters = _letters(name)
    if "baseline" in letters or letters in {_letters(each) for each in (*entered, *shipped) if each}:
        message = f"On a leaderboard, {name!r} would pass for one of the site's own bots. Choose another name."
        raise Conflict("name_taken", message, field)
    if letters.startswith(_letters(DELETED)):
        raise Conflict("name_taken", f"{name!r} would pass for a deleted account. Choose another name.", field)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name_key(visible(name))))
