"""A contest's past rounds."""

from fastapi import APIRouter, Response

from judge.contests import access
from judge.contests.config.descriptions import past_rounds
from judge.web.api.common import Before
from judge.web.rendering import Page, see_other
from judge.web.views.layout import layout_values

router = APIRouter(prefix="/contests/{slug}/rounds")


@router.get("")
def rounds(slug: str, page: Page, before: Before = None) -> Response:
    with page.backend.database.read() as session:
        contest = access.visible_contest(session, page.user, slug)
        layout, found = layout_values(session, contest, page.user), past_rounds(session, contest, before)
    return page.render("board/rounds.html", **layout, rounds=found)


@router.get("/{number}")
def one_round(slug: str, number: int, page: Page) -> Response:
    """The address that `tenguess verify` takes, which a shell need not quote."""
    with page.backend.database.read() as session:
        access.past_round(session, access.visible_contest(session, page.user, slug), number)
    return see_other(f"/contests/{slug}/leaderboard?round={number}")
