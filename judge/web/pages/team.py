"""A contest's Team tab."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Request, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.participants import membership, teams
from judge.errors import BadInput
from judge.store.models import Contest, User, utc_now
from judge.web.auth.sessions import SignedIn, TheVisitor, Visitor
from judge.web.backend import backend_of
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import Text, require_unchanged
from judge.web.ratelimit.decorators import trying_a_code
from judge.web.rendering import page, see_other
from judge.web.views.layout import contest_frame, entry_values

router = APIRouter(prefix="/contests/{slug}/team")

Change = Callable[[Session, User, Contest], None]


@router.get("")
def team(slug: str, request: Request, visitor: TheVisitor, user: SignedIn) -> Response:
    return _team_page(request, visitor, user, slug, None, {})


@router.post("")
@retried_near_deadline
def name_team(
    slug: str, request: Request, visitor: TheVisitor, user: SignedIn, name: Text = "", seen: Text = ""
) -> Response:
    change = partial(teams.name_team, name=name)
    return _make(request, visitor, user, slug, seen, change, "Your team is saved.", name=name)


@router.post("/join")
@retried_near_deadline
def join_team(
    slug: str, request: Request, visitor: TheVisitor, user: SignedIn, code: Text = "", seen: Text = ""
) -> Response:
    def join(session: Session, user: User, contest: Contest) -> None:
        with trying_a_code(request, user):
            teams.join_team(session, user, contest, code)

    return _make(request, visitor, user, slug, seen, join, "You are in the team.", code=code)


@router.post("/leave")
@retried_near_deadline
def leave_team(slug: str, request: Request, visitor: TheVisitor, user: SignedIn, seen: Text = "") -> Response:
    return _make(request, visitor, user, slug, seen, teams.leave_team, "You now take part on your own.")


def _make(
    request: Request, visitor: Visitor, user: User, slug: str, seen: str, change: Change, notice: str, **typed: str
) -> Response:
    try:
        with backend_of(request).database.write() as session:
            contest = access.visible_contest(session, user, slug, "exclusive")
            entrant = membership.entrant_of(session, contest, user)
            require_unchanged(seen, entrant and entrant.team, "Your team changed")
            change(session, user, contest)
    except BadInput as error:
        return _team_page(request, visitor, user, slug, error, typed)
    return see_other(f"/contests/{slug}/team", notice)


def _team_page(
    request: Request, visitor: Visitor, user: User, slug: str, refusal: BadInput | None, typed: dict[str, str]
) -> Response:
    with backend_of(request).database.read() as session:
        contest = access.visible_contest(session, user, slug)
        entrant = membership.entrant_of(session, contest, user)
        entry_refusal = membership.entry_refusal(contest, entrant, utc_now())
        values = contest_frame(session, contest, user) | entry_values(session, contest, user)
        values |= {"name": "", "code": ""} | typed
        values["submitted"] = entrant is not None and teams.has_submitted(session, entrant.id)
    fixed = entry_refusal and (
        "You are disqualified." if entry_refusal.code == "disqualified" else "The deadline has passed."
    )
    return page(request, visitor, "people/team.html", refusal=refusal, fixed=fixed, **values)
