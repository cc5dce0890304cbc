"""The front page."""

from dataclasses import dataclass
from datetime import datetime

from fastapi import APIRouter, Response

from judge.contests import access
from judge.contests.extensions import Extension, running_extensions, seconds_until
from judge.contests.freeze import is_frozen
from judge.contests.games import installed_game
from judge.contests.leaderboard.snapshot import Podium, podiums
from judge.contests.state import state_at
from judge.games import Game
from judge.schemas.contests import ContestState
from judge.store.models import Contest, utc_now
from judge.web.rendering import Page

router = APIRouter()


@dataclass(frozen=True)
class Listing:
    """Far less than `describe_contest` works out, since there may be hundreds."""

    slug: str
    title: str
    game: Game | None
    has_adversary: bool
    state: ContestState
    frozen: bool
    private: bool
    starts_at: datetime | None
    ends_at: datetime | None
    """The visitor's own, once the general one has passed."""
    extension: Extension | None
    podium: Podium
    unnamed: bool
    """Whether the visitor may not see who leads."""


@router.get("/")
def home(page: Page) -> Response:
    with page.backend.database.read() as session:
        contests = access.visible_contests(session, page.user)
        has_archived = access.sees_archived_contests(session, page.user)
        tops, extensions = podiums(session, contests), running_extensions(session, contests, page.user)
        named = {each.id: access.sees_names(session, page.user, each) for each in contests}
    listings = [
        _listing(each, tops[each.id], named[each.id], *extensions.get(each.id, (None, None))) for each in contests
    ]
    on_time = [each for each in listings if not each.extension]
    by_state = {state.value: [each for each in on_time if each.state is state] for state in ContestState}
    by_state["open"] += [each for each in listings if each.extension is Extension.OWN]
    lasting = [each for each in by_state["open"] if each.ends_at is None]
    closing = sorted((each for each in by_state["open"] if each.ends_at), key=lambda each: each.ends_at or utc_now())
    over = by_state["judging"] + by_state["final"]
    return page.render(
        "board/home.html",
        has_archived=has_archived,
        running=closing + lasting,
        extended=[each for each in listings if each.extension in (Extension.OTHERS, Extension.LATE)],
        due_in=seconds_until(*(time for each in listings for time in (each.starts_at, each.ends_at))),
        start=next(iter(lasting + closing), None),
        upcoming=sorted(by_state["upcoming"], key=lambda each: each.starts_at or utc_now()),
        finished=sorted(over, key=lambda each: each.ends_at or utc_now(), reverse=True),
    )


@router.get("/archived")
def archived(page: Page) -> Response:
    with page.backend.database.read() as session:
        contests = access.visible_contests(session, page.user, archived=True)
    return page.render("board/archived.html", contests=contests[::-1])


def _listing(
    contest: Contest, podium: Podium, named: bool, extension: Extension | None, own_deadline: datetime | None
) -> Listing:
    now = utc_now()
    return Listing(
        slug=contest.slug,
        title=contest.title,
        game=installed_game(contest),
        has_adversary=contest.rules.has_adversary,
        state=state_at(contest, now),
        frozen=is_frozen(contest, now),
        private=not access.is_public(contest),
        starts_at=contest.starts_at,
        ends_at=own_deadline if extension is Extension.OWN else contest.ends_at,
        extension=extension,
        podium=podium if named else podium.model_copy(update={"leaders": []}),
        unnamed=not named,
    )
