"""Deleting an account. templates/account/delete.html tells its owner what goes and what stays: keep the two in step."""

from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import ColumnElement, case, delete, select, update
from sqlalchemy.orm import Session

from judge.accounts import self_service
from judge.accounts.administration import require_other_admin
from judge.accounts.audit import record
from judge.accounts.codes import new_code
from judge.accounts.users import is_named, unknown_user
from judge.contests.privacy.contest_deletion import delete_archives
from judge.outcomes import Outcome
from judge.scheduling.completion import cancel_evaluations
from judge.scheduling.sweep import delete_trials
from judge.schemas.refusals import Conflict, NotSignedIn
from judge.store.database import Database
from judge.store.files import delete_unused_files
from judge.store.models import (
    AuditEvent,
    Batch,
    BatchState,
    Contest,
    Entrant,
    Evaluation,
    FilePiece,
    Member,
    Program,
    Question,
    Rejudge,
    RejudgeState,
    SavedDraft,
    Submission,
    User,
)
from judge.store.packing import Packed, pack, unpack
from submissions.languages import extension_of

REMOVED = "Removed when the account was deleted."
_ABOUT_A_PERSON = ("disqualified", "member_placed", "mark_set")
"""The audit events whose detail is an organiser's own words about someone, or the name of their team."""


def delete_account(database: Database, user: User, password: str, name: str, archives: Path) -> None:
    """`archives` is the folder in which the archives of finished contests are kept."""
    self_service.confirm_deletion(user, password, name)
    _delete(database, user, user, archives)


def delete_other_account(database: Database, admin: User, user: User, confirm: str, archives: Path) -> None:
    if user.id == admin.id:
        raise Conflict("own_account", "Delete your own account on your account page, which asks for your password.")
    if not is_named(user, confirm):
        raise Conflict("not_confirmed", f"To delete this account, confirm with its name, {user.name}.", "confirm")
    try:
        _delete(database, admin, user, archives)
    except NotSignedIn:  # It is the other account that has gone meanwhile, and not the admin's.
        raise unknown_user(user.name) from None


def _delete(database: Database, actor: User, user: User, archives: Path) -> None:
    with database.write() as session:
        _lock_contests(session, user)
        require_other_admin(session, user)
        slugs, emptied = _erase(session, actor, user)
    for slug in slugs:
        delete_archives(archives, slug)
    for submission_id in emptied:
        with database.write() as session:  # One at a time, as on SQLite every other writer waits meanwhile.
            _erase_logs(session, submission_id)


def delete_again(session: Session, user_id: int) -> None:
    """For an account that a restore has brought back, in the restore's transaction."""
    user = session.get_one(User, user_id)
    for submission_id in _erase(session, user, user)[1]:
        _erase_logs(session, submission_id)


def _erase(session: Session, actor: User, user: User) -> tuple[Sequence[str], list[int]]:
    """Returns the slugs of their contests, and the ids of the submissions that have lost their sources."""
    user = self_service.lock_account(session, user)
    slugs = _lock_contests(session, user)  # They may have entered another before their account was locked.
    delete_trials(session, _cancel_work(session, (Submission.user_id == user.id) & Submission.entrant_id.is_(None)))
    _erase_filenames(session, Submission.user_id == user.id)  # Also of what they sent for a team that goes on.
    members = session.scalars(select(Member).where(Member.user_id == user.id)).all()
    emptied = [number for member in members for number in _withdraw(session, member)]
    session.execute(delete(Question).where(Question.user_id == user.id))
    session.execute(delete(SavedDraft).where(SavedDraft.user_id == user.id))
    session.execute(
        update(AuditEvent)
        .where(AuditEvent.subject_id == user.id, AuditEvent.kind.in_(_ABOUT_A_PERSON))
        .values(detail="")
    )
    session.execute(update(Contest).where(Contest.organiser_id == user.id).values(organiser_id=None))
    self_service.erase_account(session, user)
    delete_unused_files(session)
    record(session, actor, None, "account_deleted", subject=None if actor.id == user.id else user)
    return slugs, emptied


def _lock_contests(session: Session, user: User) -> Sequence[str]:
    entered = Contest.id.in_(select(Member.contest_id).where(Member.user_id == user.id))
    slugs = select(Contest.slug).where(entered | (Contest.organiser_id == user.id))
    return session.scalars(slugs.order_by(Contest.id).with_for_update(key_share=True)).all()


def _cancel_work(session: Session, which: ColumnElement[bool]) -> Sequence[int]:
    """Locks those submissions and cancels their running evaluations. Returns their ids."""
    chosen = select(Submission.id).where(which)
    found = session.scalars(chosen.order_by(Submission.id).with_for_update(key_share=True)).all()
    cancel_evaluations(session, Evaluation.submission_id.in_(chosen), REMOVED)
    session.flush()
    return found


def _erase_filenames(session: Session, which: ColumnElement[bool]) -> None:
    for submission in session.scalars(select(Submission).where(which).order_by(Submission.id)).all():
        submission.filename = f"bot{extension_of(submission.language)}"
        submission.idempotency_key = None
    session.flush()


def _withdraw(session: Session, member: Member) -> Sequence[int]:
    """Returns the ids of the submissions that have lost their sources."""
    entrant = member.entrant
    if len(entrant.members) > 1:
        entrant.team_code = new_code()  # With the old one they could come back under another name.
        session.delete(member)
        return []
    if entrant.team:
        events = (
            AuditEvent.contest_id == entrant.contest_id,
            AuditEvent.detail.contains(f" team {entrant.team}.", autoescape=True),
        )
        session.execute(update(AuditEvent).where(*events, AuditEvent.kind != "announced").values(detail=""))
    emptied = _erase_sources(session, entrant)
    if not emptied:
        session.delete(member)
        session.delete(entrant)
        return []
    member.roster_name = member.roster_id = member.section = member.email = ""
    member.mark = member.mark_reason = None
    alone = {"user_id": member.user_id, "team": None, "team_key": None, "team_code": None}
    session.execute(
        update(Entrant).where(Entrant.id == entrant.id).values(**alone, disqualified=entrant.disqualified and REMOVED)
    )
    return emptied


def _erase_sources(session: Session, entrant: Entrant) -> Sequence[int]:
    """With all that can quote them. `source_bytes` stays, since it may break a tie."""
    theirs = Submission.entrant_id == entrant.id
    found = _cancel_work(session, theirs)
    _erase_filenames(session, theirs)
    session.execute(delete(Program).where(Program.submission_id.in_(found)))
    session.execute(delete(FilePiece).where(FilePiece.submission_id.in_(found)))
    message, cleared = (
        case((Submission.message != "", REMOVED)),
        dict.fromkeys(("fingerprint", "entry", "upload_digest")),
    )
    session.execute(update(Submission).where(theirs).values(source=b"", notes=[], message=message, **cleared))
    evaluations = update(Evaluation).where(Evaluation.submission_id.in_(select(Submission.id).where(theirs)))
    session.execute(evaluations.where(Evaluation.message != "").values(message=REMOVED))
    # Left in a rejudge, its half-played evaluations would replace the results when that is applied.
    under_way = select(Rejudge.id).where(Rejudge.state == RejudgeState.OPEN)
    session.execute(evaluations.where(Evaluation.rejudge_id.in_(under_way)).values(rejudge_id=None))
    return found


def _erase_logs(session: Session, submission_id: int) -> None:
    """What a bot printed or raised. Its moves stay, or its contest could no longer be verified."""
    for batch in session.scalars(select(Batch).join(Evaluation).where(Evaluation.submission_id == submission_id)).all():
        batch.error = None
        if batch.state is BatchState.DONE:
            outcomes = unpack(Packed._make((batch.format, batch.costs, batch.outcomes)))
            if any(each.log or each.detail for each in outcomes):
                silent = [Outcome(each.verdict, each.cost, each.moves, luck=each.luck) for each in outcomes]
                batch.format, batch.costs, batch.outcomes = pack(silent)
