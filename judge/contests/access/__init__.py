"""Who may see and do what. Nothing outside this package decides that.

This module has the roles, and the rules for a contest. docs/organisers/contests.md has the same rules as a table.
"""

from typing import Literal

from sqlalchemy import ColumnElement, Select, and_, bindparam, false, or_, select, true
from sqlalchemy.orm import Session

from judge.contests.leaderboard.selection import View
from judge.contests.state import in_utc, is_published, state_at
from judge.schemas.contests import ContestState
from judge.schemas.fields import MAX_SLUG
from judge.schemas.refusals import Conflict, Forbidden, NotFound, NotSignedIn
from judge.store.models import (
    AuditEvent,
    Board,
    Contest,
    Entrant,
    Member,
    Question,
    Role,
    Round,
    Staff,
    User,
    utc_now,
)
from judge.store.models.contests import manages

Viewer = User | None
Lock = Literal["shared", "exclusive"] | None
"""Uploads share a contest's lock. What changes its rules, times or teams takes it exclusively. It is taken first."""


# Built once: most requests ask it, and building it takes longer than running it.
_CONTEST = select(Contest).where(Contest.slug == bindparam("slug"))


def require_admin(user: User) -> None:
    if user.role is not Role.ADMIN:
        raise Forbidden("admin_only", "Only an admin may do this.")


def may_organise(viewer: Viewer) -> bool:
    return viewer is not None and viewer.role in (Role.ADMIN, Role.ORGANISER)


def require_organiser(user: User) -> None:
    if not may_organise(user):
        raise Forbidden("organiser_only", "Only an organiser or an admin may do this.")


def owns(viewer: Viewer, contest: Contest) -> bool:
    """Its organiser, and any admin. They may change it."""
    return viewer is not None and manages(viewer, contest)


def runs(viewer: Viewer, contest: Contest) -> bool:
    """Those, and its staff. They see all that its organiser does, and answer, extend and grade."""
    return viewer is not None and (manages(viewer, contest) or viewer.id in contest.staff_ids)


def contest_audit_events(contest: Contest) -> ColumnElement[bool]:
    """A contest's log, with the resets of its members' passwords. Those by other organisers were for other contests."""
    members = select(Member.user_id).where(Member.contest_id == contest.id)
    staff = select(User.id).where((User.role == Role.ADMIN) | (User.id == contest.organiser_id))
    resets = and_(
        AuditEvent.kind == "password_reset", AuditEvent.subject_id.in_(members), AuditEvent.actor_id.in_(staff)
    )
    return (AuditEvent.contest_id == contest.id) | (resets & (AuditEvent.created_at >= contest.created_at))


def visible_audit_events(viewer: User) -> ColumnElement[bool]:
    """The condition on `AuditEvent` for what the viewer sees of the whole site's audit log."""
    require_organiser(viewer)
    return true() if viewer.role is Role.ADMIN else AuditEvent.actor_id == viewer.id


def visible_failures(viewer: User) -> ColumnElement[bool]:
    """The condition on `Contest` for those whose failures they see."""
    require_organiser(viewer)
    return and_(manages(viewer, Contest))


def sees_hosts(viewer: User) -> bool:
    """The names of workers, and the causes of failures, which can also quote a hidden case."""
    return viewer.role is Role.ADMIN


def find_contest(session: Session, slug: str, lock: Lock = None) -> Contest:
    """For the site's own use, and for those who bring an invitation. Routes ask `visible_contest`."""
    query = _CONTEST
    if lock:
        query = query.with_for_update(read=lock == "shared", key_share=lock == "exclusive")
    contest = session.scalar(query, {"slug": slug}, execution_options={"populate_existing": bool(lock)})
    if contest is None:
        raise NotFound("unknown_contest", f"There is no contest called {slug[:MAX_SLUG]!r}.")
    return contest


def visible_contests(session: Session, viewer: Viewer, *, archived: bool = False) -> list[Contest]:
    """Those that are not archived, or else those that are."""
    which = Contest.archived_at.is_not(None) if archived else Contest.archived_at.is_(None)
    return list(session.scalars(select(Contest).where(_shown_to(viewer), which).order_by(Contest.id)))


def sees_archived_contests(session: Session, viewer: Viewer) -> bool:
    return bool(session.scalar(select(Contest.id).where(_shown_to(viewer), Contest.archived_at.is_not(None)).limit(1)))


def archived_refusal(contest: Contest) -> Conflict | None:
    return Conflict("archived", f"{contest.title} is archived, and can only be read.") if contest.archived_at else None


def require_not_archived(contest: Contest) -> None:
    if refusal := archived_refusal(contest):
        raise refusal


def is_public(contest: Contest) -> bool:
    return contest.invitation is None


def visible_contest(session: Session, viewer: Viewer, slug: str, lock: Lock = None) -> Contest:
    contest = find_contest(session, slug, lock)
    if may_see(session, viewer, contest):
        return contest
    if viewer is None:
        raise NotSignedIn("no_token", "This contest is by invitation. Sign in to see it.")
    raise Forbidden("invitation_needed", f"This contest is by invitation. Join it with: tenguess join {slug} CODE")


def managed_contest(session: Session, user: User, slug: str, lock: Lock = None) -> Contest:
    contest = find_contest(session, slug, lock)
    if not owns(user, contest):
        raise Forbidden("organiser_only", "Only this contest's organiser or an admin may do this.")
    return contest


def staffed_contest(session: Session, user: User, slug: str, lock: Lock = None) -> Contest:
    contest = find_contest(session, slug, lock)
    require_staff(user, contest, "do this")
    return contest


def require_not_own(actor: User, entrant: Entrant) -> None:
    if not owns(actor, entrant.contest) and any(member.user_id == actor.id for member in entrant.members):
        raise Forbidden("own_entry", "Staff cannot mark or extend their own entry. Ask the organiser.")


def require_staff(viewer: Viewer, contest: Contest, action: str) -> None:
    if not runs(viewer, contest):
        raise Forbidden("organiser_only", f"Only this contest's organiser, its staff or an admin may {action}.")


def _shown_to(viewer: Viewer) -> ColumnElement[bool]:
    if viewer is None:
        return Contest.invitation.is_(None)
    served = Contest.id.in_(select(Staff.contest_id).where(Staff.user_id == viewer.id))
    return or_(Contest.invitation.is_(None), manages(viewer, Contest), served, Contest.id.in_(_entered(viewer)))


def _entered(user: User) -> Select[int]:
    return select(Member.contest_id).join(Entrant).where(Member.user_id == user.id, Entrant.removed_at.is_(None))


def may_see(session: Session, viewer: Viewer, contest: Contest) -> bool:
    if is_public(contest):
        return True
    return session.scalar(select(Contest.id).where(Contest.id == contest.id, _shown_to(viewer))) is not None


def sees_board(session: Session, viewer: Viewer, contest: Contest) -> bool:
    """Of a contest that they can see. The others' rows may be anonymous."""
    if contest.board is Board.PUBLIC or runs(viewer, contest):
        return True
    return viewer is not None and session.scalar(_entered(viewer).where(Member.contest_id == contest.id)) is not None


def sees_names(session: Session, viewer: Viewer, contest: Contest) -> bool:
    """Whose the rows are, and with that their submissions."""
    return not is_anonymous(viewer, contest) and sees_board(session, viewer, contest)


def is_anonymous(viewer: Viewer, contest: Contest) -> bool:
    """Whether the rows of other entrants are, to them."""
    return contest.board is Board.OWN_ROW and not runs(viewer, contest)


def board_contest(session: Session, viewer: Viewer, slug: str) -> Contest:
    """`visible_contest`, for a route that shows a board."""
    contest = visible_contest(session, viewer, slug)
    if sees_board(session, viewer, contest):
        return contest
    if viewer is None:
        raise NotSignedIn("no_token", "This leaderboard is for the contest's members. Sign in to see it.")
    raise Forbidden("members_only", "This leaderboard is for the contest's members. You see it once you have entered.")


def sees_task(viewer: Viewer, contest: Contest) -> bool:
    """The statement, the lists and the practice cases: with these early, one would have a head start."""
    return runs(viewer, contest) or state_at(contest, utc_now()) is not ContestState.UPCOMING


def require_task(viewer: Viewer, contest: Contest) -> None:
    if not sees_task(viewer, contest):
        raise not_yet_open(contest)


def not_yet_open(contest: Contest) -> Conflict:
    return Conflict("contest_not_open", f"{contest.title} opens at {in_utc(contest.starts_at)}.", "starts_at")


def is_final(contest: Contest) -> bool:
    return state_at(contest, utc_now()) is ContestState.FINAL


def visible_key(contest: Contest) -> str | None:
    """Not even for the organiser, who could make every hidden case from it."""
    return contest.key.hex() if cases_are_open(contest) else None


def cases_are_open(contest: Contest) -> bool:
    """Not to anyone while anyone can still submit, since a guest or a friend could pass them on."""
    return is_published(contest, utc_now())


def sources_are_open(contest: Contest) -> bool:
    return contest.open_sources and cases_are_open(contest)


def require_open_cases(contest: Contest) -> None:
    if not cases_are_open(contest):
        state = "is not final yet" if contest.ends_at else f"is still in round {contest.round}"
        state = "still takes late work" if is_final(contest) else state
        raise Conflict("not_final", f"{contest.title} {state}, so its key and moves are still hidden.")


def past_round(session: Session, contest: Contest, number: int | None) -> Round | None:
    """None for the current one. Whoever sees a contest sees all of its past rounds."""
    return session.get_one(Round, (contest.id, number)) if is_past_round(contest, number) else None


def is_past_round(contest: Contest, number: int | None) -> bool:
    if number is not None and not 0 < number <= contest.round:
        raise NotFound("unknown_round", f"{contest.title} has no such round: it is in round {contest.round}.", "round")
    return number not in (None, contest.round)


def archived_round(session: Session, viewer: Viewer, contest: Contest, number: int | None) -> Round | None:
    """Whose archive is meant: by default the final's, which is None, and until then the last past round's."""
    if not sees_names(session, viewer, contest):
        raise Forbidden("private_board", "The archive names every entrant, and this contest's leaderboard is private.")
    if number is None and contest.round > 1 and not cases_are_open(contest):
        number = contest.round - 1
    if (past := past_round(session, contest, number)) is None:
        require_open_cases(contest)
    return past


def visible_view(viewer: Viewer, contest: Contest, live: bool = False, past: Round | None = None) -> View:
    """The organiser too gets the frozen board unless they ask, since their screen may be shown to the room."""
    if live:
        require_staff(viewer, contest, "look behind a freeze")
    return View(contest, past=past) if live or past else View.public(contest)


def visible_questions(viewer: Viewer, contest: Contest) -> ColumnElement[bool]:
    if runs(viewer, contest):
        return true()
    return or_(Question.public, Question.user_id == viewer.id if viewer else false())


def sees_asker(viewer: Viewer, contest: Contest, question: Question) -> bool:
    return viewer is not None and (question.user_id == viewer.id or runs(viewer, contest))
