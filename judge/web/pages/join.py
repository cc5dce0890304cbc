"""Joining a contest that is by invitation, with its code or its link."""

from fastapi import APIRouter, Response

from judge.accounts.administration import is_signup_open
from judge.contests import access
from judge.contests.participants import membership
from judge.schemas.refusals import Conflict, Forbidden, TooMany
from judge.web.forms import Text
from judge.web.ratelimit.decorators import limit_code_attempts
from judge.web.rendering import Page, PageRequest, UserPage, see_other

router = APIRouter(prefix="/contests/{slug}/join")


@router.get("")
def code_form(slug: str, page: UserPage) -> Response:
    return _join_page(page, slug, None)


@router.get("/{code}")
def invitation(slug: str, code: str, page: Page) -> Response:
    """It only asks, since a link is also opened by previews, and can be planted."""
    return _join_page(page, slug, code)


@router.post("")
def join(slug: str, page: UserPage, code: Text = "") -> Response:
    try:
        with limit_code_attempts(page.request, page.user), page.backend.database.write() as session:
            # The whole link may have been pasted.
            contest = membership.join(session, page.user, slug, code.rstrip("/ ").rpartition("/")[2])
    except (Conflict, Forbidden, TooMany) as error:
        return page.render("people/join.html", refusal=error, slug=slug, code=code, title=None)
    teams = " To take part with others, start or join a team." * (contest.team_size > 1)
    return see_other(f"/contests/{contest.slug}", f"You have joined {contest.title}.{teams}")


def _join_page(page: PageRequest, slug: str, code: str | None) -> Response:
    with page.backend.database.read() as session:
        contest = access.find_contest(session, slug)
        if access.may_see(session, page.user, contest):
            return see_other(f"/contests/{contest.slug}")
        signup_open = is_signup_open(session)
    if code is not None:
        try:
            with limit_code_attempts(page.request, page.user):
                membership.require_invitation(contest, code)
            page = page.showing(title=contest.title)
        except (Forbidden, TooMany) as error:
            page = page.showing(refusal=error)
    return page.render("people/join.html", slug=contest.slug, code=code or "", title=None, signup_open=signup_open)
