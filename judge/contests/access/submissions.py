"""Who may see what of a submission or a trial."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, bindparam, select
from sqlalchemy.orm import Session, joinedload

from judge.contests.access import (
    Viewer,
    cases_are_open,
    is_final,
    is_past_round,
    may_see,
    runs,
    sees_names,
    sees_task,
    sources_are_open,
)
from judge.contests.leaderboard.selection import View, counted_id
from judge.games import CaseSet
from judge.scheduling.results import round_evaluation, rounds_played
from judge.schemas.fields import MAX_ID
from judge.schemas.refusals import Forbidden, NotFound
from judge.store.models import (
    Contest,
    Entrant,
    Member,
    Submission,
    Trial,
    User,
)

_EVERY_SET = frozenset(CaseSet)
_PRACTICE = frozenset({CaseSet.PRACTICE})

# Built once, since building them takes longer than running them.
_SUBMISSION = (
    select(Submission)
    .where(Submission.id == bindparam("id"), Submission.entrant_id.is_not(None))
    .options(joinedload(Submission.entrant).options(joinedload(Entrant.contest), joinedload(Entrant.user)))
)
_MEMBER = select(Member.id).where(Member.entrant_id == bindparam("entrant"), Member.user_id == bindparam("user"))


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
    is_past, number = is_past_round(contest, number), number or contest.round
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
