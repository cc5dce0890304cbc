"""Who may see and do what. Contests and their standings are public; everything else is decided here."""

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, contains_eager

from judge.games import CaseSet
from judge.outcomes import Outcome
from judge.scheduling import read_outcomes
from judge.schemas.fields import MAX_ID
from judge.schemas.refusals import Forbidden, NotFound
from judge.store.models import Entrant, Evaluation, Role, Submission, User


def require_admin(user: User) -> None:
    if user.role is not Role.ADMIN:
        raise Forbidden("admin_only", "Only an admin may do this.")


def owned_by(user: User) -> ColumnElement[bool]:
    """The condition on `Entrant` for the submissions that are this user's."""
    return Entrant.user_id == user.id


def visible_submission(session: Session, viewer: User, submission_id: int) -> Submission:
    """A submission, with its source, is for its owner and for admins. To others it does not exist."""
    entrant = contains_eager(Submission.entrant)
    query = (
        select(Submission)
        .join(Entrant)
        .where(Submission.id == submission_id)
        .options(entrant.joinedload(Entrant.contest), entrant.joinedload(Entrant.user))
    )
    if viewer.role is not Role.ADMIN:
        query = query.where(owned_by(viewer))
    submission = session.scalar(query) if 0 < submission_id <= MAX_ID else None
    if submission is None:
        raise NotFound("unknown_submission", "There is no submission with that id among yours.")
    return submission


def visible_outcomes(session: Session, evaluation: Evaluation) -> list[Outcome]:
    """Of a hidden set, none: a move, a log or an error message could give a secret away."""
    return read_outcomes(session, evaluation) if evaluation.case_set is CaseSet.PRACTICE else []
