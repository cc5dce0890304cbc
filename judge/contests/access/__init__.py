"""Who may see and do what. Nothing else decides that. docs/organisers/contests.md has the same rules as a table."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, Select, and_, bindparam, false, or_, select, true
from sqlalchemy.orm import Session, joinedload

from judge.accounts.self_service import lock_account
from judge.accounts.users import find_user, require_own_password, unknown_user
from judge.contests.leaderboard.selection import View, counted_id
from judge.contests.state import in_utc, is_published, state_at
from judge.games import CaseSet
from judge.scheduling.results import round_evaluation, rounds_played
from judge.schemas.contests import ContestState
from judge.schemas.fields import MAX_ID, MAX_SLUG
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
    Submission,
    Trial,
    User,
    utc_now,
)
from judge.store.models.contests import manages

Viewer = User | None
Lock = Literal["shared", "exclusive"] | None
"""Uploads share a contest's lock. What changes its rules, times or teams takes it exclusively. It is taken first."""

_EVERY_SET = frozenset(CaseSet)
_PRACTICE = frozenset({CaseSet.PRACTICE})

# Built once: most requests ask one of these, and building it takes longer than running it.
_CONTEST = select(Contest).where(Contest.slug == bindparam("slug"))
_SUBMISSION = (
    select(Submission)
    .where(Submission.id == bindparam("id"), Submission.entrant_id.is_not(None))
    .options(joinedload(Submission.entrant).options(joinedload(Entrant.contest), joinedload(Entrant.user)))
)
_MEMBER = select(Member.id).where(Member.entrant_id == bindparam("entrant"), Member.user_id == bindparam("user"))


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


def resettable_user(session: Session, actor: User, name: str) -> User:
    require_organiser(actor)
    user = find_user(session, name)
    if user is None:
        raise unknown_user(name) if actor.role is Role.ADMIN else _not_their_account()
    user = lock_account(session, user)  # So that it enters no contest between the check and the reset.
    if refusal := reset_refusal(session, actor, user):
        raise refusal
    return user


def reset_refusal(session: Session, actor: User, user: User) -> Forbidden | None:
    """Whoever resets a password can sign in with it, so that must open no other organiser's contest to them."""
    if actor.role is Role.ADMIN:
        return None
    if user.made_by_id != actor.id or user.role is not Role.ENTRANT:
        return _not_their_account()
    entered = session.scalars(select(Contest).join(Member).where(Member.user_id == user.id))
    served = session.scalars(select(Contest.organiser_id).join(Staff).where(Staff.user_id == user.id))
    if any(_is_foreign(contest, user) for contest in entered) or any(owner != actor.id for owner in served):
        message = f"{user.name} is also in another organiser's contest, so only an admin can reset this password."
        return Forbidden("not_your_account", message)
    return None


def require_may_enter(session: Session, user: User, contest: Contest) -> None:
    """A roster's account enters another organiser's contest only once its own organiser can no longer sign in as it."""
    if _is_foreign(contest, user):
        require_own_password(session, user, "enter this contest")


def require_may_assist(session: Session, user: User, contest: Contest) -> None:
    if contest.organiser_id != user.made_by_id:
        require_own_password(session, user, "be on this contest's staff")


def _is_foreign(contest: Contest, user: User) -> bool:
    """Whether it is not the contest of the organiser who made the account. The site's own public ones are nobody's."""
    return contest.organiser_id != user.made_by_id and (contest.organiser_id is not None or not is_public(contest))


def is_roster_account(user: User, contest: Contest, actor: User) -> bool:
    """Whether the actor's or the organiser's roster made the account, so that a reset of the class covers it."""
    return (
        user.role is Role.ENTRANT
        and user.made_by_id is not None
        and user.made_by_id in (actor.id, contest.organiser_id)
    )


def _not_their_account() -> Forbidden:
    return Forbidden("not_your_account", "An organiser can reset only the accounts that their rosters made.")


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
    return session.get_one(Round, (contest.id, number)) if _is_past(contest, number) else None


def _is_past(contest: Contest, number: int | None) -> bool:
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


def owned_by(user: User) -> ColumnElement[bool]:
    """The condition on `Entrant` for those that this user is, or is a member of."""
    return Entrant.id.in_(select(Member.entrant_id).where(Member.user_id == user.id))


@dataclass(frozen=True)
class SubmissionAccess:
    """What one viewer may see of one submission."""

    submission: Submission
    viewer: Viewer
    round: int
    """What follows holds for the provisional set of this round alone."""
    owner: bool
    details: bool
    """Its status, file name, notes and messages, which can quote the source."""
    source: bool
    totals: frozenset[CaseSet]
    moves: frozenset[CaseSet]
    """The sets whose moves and secrets are shown."""
    logs: frozenset[CaseSet]

    def require_moves(self, case_set: CaseSet) -> None:
        if case_set not in self.moves:
            until = "until the contest is final and nobody can submit"
            if self.submission.entrant.contest.ends_at is None and case_set is not CaseSet.FINAL:
                is_practice = case_set is CaseSet.PRACTICE
                until = "from all but their owner" if is_practice else f"until round {self.round} has ended"
            until = "from all but staff" if self.submission.entrant.is_reference else until
            raise Forbidden("hidden_cases", f"These {case_set} cases are hidden {until}.")

    def require_source(self) -> None:
        if self.submission.entrant.is_orphaned:
            raise Forbidden("hidden_source", "This source went when its owner deleted their account.")
        if not self.source:
            message = "This source is its owner's. It opens after the final only if the organiser said so beforehand."
            if self.submission.entrant.baseline:
                message = "A baseline's source opens with the contest's key, and a reference's is for staff alone."
            raise Forbidden("hidden_source", message)


def submission_access(
    session: Session, viewer: Viewer, submission_id: int, number: int | None = None
) -> SubmissionAccess:
    """In the round with that number, or else in the last that it played.

    To those who neither own it nor run its contest, it exists only on the public board and on those of past rounds.
    """
    submission = session.scalar(_SUBMISSION, {"id": submission_id}) if 0 < submission_id <= MAX_ID else None
    if submission is None:
        raise _unknown_submission()
    contest = submission.entrant.contest
    member = viewer and session.scalar(_MEMBER, {"entrant": submission.entrant_id, "user": viewer.id})
    owner = member is not None
    kept = not submission.entrant.is_orphaned
    is_inside = owner or runs(viewer, contest)
    if not (is_inside or may_see(session, viewer, contest)):
        raise _unknown_submission()
    if number is None and is_inside and contest.round > 1:
        number = max(rounds_played(session, submission), default=None)
    entrant = submission.entrant
    if not (is_inside or entrant.baseline or sees_names(session, viewer, contest)):
        raise _unknown_submission()
    if not (is_inside or _on_the_board(session, submission, number or contest.round)):
        raise _unknown_submission()
    is_past, number = _is_past(contest, number), number or contest.round
    if runs(viewer, contest):
        return SubmissionAccess(submission, viewer, number, owner, True, kept, _EVERY_SET, _EVERY_SET, _EVERY_SET)
    final = is_final(contest)
    totals = _EVERY_SET if final else _EVERY_SET - {CaseSet.FINAL}
    if owner:
        opened = _EVERY_SET if cases_are_open(contest) else _EVERY_SET - {CaseSet.FINAL} if is_past else _PRACTICE
        return SubmissionAccess(submission, viewer, number, True, True, True, totals, opened, opened)
    moves = public_moves(viewer, contest, entrant.baseline is not None, is_past)
    source = kept and sources_are_open(contest) and not is_past
    if entrant.is_reference:
        source, moves = False, frozenset()
    elif entrant.baseline:
        source = cases_are_open(contest) if contest.ends_at else sees_task(viewer, contest)
    totals = totals - {CaseSet.FINAL} if is_past else totals
    return SubmissionAccess(submission, viewer, number, False, False, source, totals, moves, frozenset())


def public_moves(viewer: Viewer, contest: Contest, baseline: bool, is_past: bool = False) -> frozenset[CaseSet]:
    """The sets whose moves anyone may see, of a submission on the public board or on a past round's."""
    if cases_are_open(contest) and not is_past:
        return _EVERY_SET
    practice = _PRACTICE if baseline and sees_task(viewer, contest) else frozenset()
    return practice | {CaseSet.PROVISIONAL} if is_past else practice


def detailed_access(session: Session, viewer: User, submission_id: int) -> SubmissionAccess:
    allowed = submission_access(session, viewer, submission_id)
    if not allowed.details:
        raise _unknown_submission()
    return allowed


def own_submission(session: Session, viewer: User, submission_id: int) -> Submission:
    allowed = submission_access(session, viewer, submission_id)
    if not allowed.owner:
        raise _unknown_submission()
    return allowed.submission


def own_trial(session: Session, viewer: User, trial_id: int) -> Trial:
    """For its author alone: not for a teammate, an organiser or an admin."""
    own = select(Trial).join(Submission).where(Trial.submission_id == trial_id, Submission.user_id == viewer.id)
    trial = session.scalar(own) if 0 < trial_id <= MAX_ID else None
    if trial is None or not may_see(session, viewer, trial.contest):
        raise NotFound("unknown_trial", "You have no try with that id. A try is kept for an hour.")
    return trial


def _on_the_board(session: Session, submission: Submission, number: int) -> bool:
    entrant = submission.entrant
    if number != entrant.contest.round:
        evaluation = round_evaluation(session, submission, number)
        return evaluation is not None and evaluation.stood_for is not None
    return entrant.is_listed and counted_id(session, View.public(entrant.contest), entrant) == submission.id


def _unknown_submission() -> NotFound:
    return NotFound("unknown_submission", "There is no submission with that id among yours.")
