"""Joining a contest that is by invitation, with its code or its link."""

from fastapi import APIRouter, Request, Response

from judge.accounts.administration import is_signup_open
from judge.contests import access
from judge.contests.participants import membership
from judge.schemas.refusals import Conflict, Forbidden, TooMany
from judge.web.auth.sessions import SignedIn, TheVisitor, Visitor
from judge.web.backend import TheBackend, backend_of
from judge.web.forms import Text
from judge.web.ratelimit.decorators import trying_a_code
from judge.web.rendering import page, see_other

router = APIRouter(prefix="/contests/{slug}/join")


@router.get("")
def code_form(slug: str, request: Request, visitor: TheVisitor, _: SignedIn) -> Response:
    return _door(request, visitor, slug, None)


@router.get("/{code}")
def invitation(slug: str, code: str, request: Request, visitor: TheVisitor) -> Response:
    """It only asks, since a link is also opened by previews, and can be planted."""
    return _door(request, visitor, slug, code)


@router.post("")
def join(
    slug: str, request: Request, visitor: TheVisitor, user: SignedIn, backend: TheBackend, code: Text = ""
) -> Response:
    try:
        with trying_a_code(request, user), backend.database.write() as session:
            contest = membership.join(session, user, slug, code.rstrip("/ ").rpartition("/")[2])  # It may be the link.
    except (Conflict, Forbidden, TooMany) as error:
        return page(request, visitor, "people/join.html", refusal=error, slug=slug, code=code, title=None)
    teams = " To take part with others, start or join a team." * (contest.team_size > 1)
    return see_other(f"/contests/{contest.slug}", f"You have joined {contest.title}.{teams}")


def _door(request: Request, visitor: Visitor, slug: str, code: str | None) -> Response:
    with backend_of(request).database.read() as session:
        contest = access.find_contest(session, slug)
        if not access.is_shut_out(session, visitor.user, contest):
            return see_other(f"/contests/{contest.slug}")
        signup_open = is_signup_open(session)
    title, refusal = None, None
    if code is not None:
        try:
            with trying_a_code(request, visitor.user):
                membership.require_invitation(contest, code)
            title = contest.title
        except (Forbidden, TooMany) as error:
            refusal = error
    return page(
        request,
        visitor,
        "people/join.html",
        refusal=refusal,
        slug=contest.slug,
        code=code or "",
        title=title,
        signup_open=signup_open,
    )
