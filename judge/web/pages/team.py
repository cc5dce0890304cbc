"""A contest's Team tab."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.participants import membership, teams
from judge.errors import BadInput
from judge.store.models import Contest, utc_now
from judge.web.deadline_retries import retried_near_deadline
from judge.web.forms import Text, require_unchanged
from judge.web.forms.idempotency import EarlyResponse
from judge.web.ratelimit.decorators import limit_code_attempts
from judge.web.rendering import SignedInRequest, UserPage, see_other
from judge.web.views.layout import entry_values, layout_values

router = APIRouter(prefix="/contests/{slug}/team")


@router.get("")
def team(slug: str, page: UserPage) -> Response:
    with page.backend.database.read() as session:
        contest = access.visible_contest(session, page.user, slug)
        entrant = membership.entrant_of(session, contest, page.user)
        entry_refusal = membership.entry_refusal(contest, entrant, utc_now())
        values = layout_values(session, contest, page.user) | entry_values(session, contest, page.user)
        submitted = entrant is not None and teams.has_submitted(session, entrant.id)
    fixed = entry_refusal and (
        "You are disqualified." if entry_refusal.code == "disqualified" else "The deadline has passed."
    )
    return page.render("people/team.html", name="", code="", submitted=submitted, fixed=fixed, **values)


@router.post("")
@retried_near_deadline
def name_team(slug: str, page: UserPage, name: Text = "", seen: Text = "") -> Response:
    with _change(page, slug, seen, name=name) as (session, contest):
        teams.name_team(session, page.user, contest, name)
    return see_other(f"/contests/{slug}/team", "Your team is saved.")


@router.post("/join")
@retried_near_deadline
def join_team(slug: str, page: UserPage, code: Text = "", seen: Text = "") -> Response:
    with _change(page, slug, seen, code=code) as (session, contest), limit_code_attempts(page.request, page.user):
        teams.join_team(session, page.user, contest, code)
    return see_other(f"/contests/{slug}/team", "You are in the team.")


@router.post("/leave")
@retried_near_deadline
def leave_team(slug: str, page: UserPage, seen: Text = "") -> Response:
    with _change(page, slug, seen) as (session, contest):
        teams.leave_team(session, page.user, contest)
    return see_other(f"/contests/{slug}/team", "You now take part on your own.")


@contextmanager
def _change(page: SignedInRequest, slug: str, seen: str, **typed: str) -> Iterator[tuple[Session, Contest]]:
    """A refusal rolls it back, and ends the request with the Team tab, which shows why."""
    try:
        with page.backend.database.write() as session:
            contest = access.visible_contest(session, page.user, slug, "exclusive")
            entrant = membership.entrant_of(session, contest, page.user)
            require_unchanged(seen, entrant and entrant.team, "Your team changed")
            yield session, contest
    except BadInput as error:
        raise EarlyResponse(team(slug, page.showing(refusal=error, **typed))) from None
