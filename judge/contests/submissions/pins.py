"""Pins: a submission that counts in place of the latest. Lock the entrant to change one."""

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from judge.contests.freeze import is_frozen
from judge.contests.leaderboard.selection import View, counted_id, note_choice, select_chosen
from judge.contests.request_time import request_time
from judge.contests.state import is_late
from judge.contests.submissions.quotas import PENDING
from judge.schemas.refusals import Conflict
from judge.store.models import Entrant, Status, Submission

# Built once: every page of a contest asks one, and building it takes longer than running it.
_OWN = Submission.entrant_id == bindparam("entrant")
_PINNED = select(Submission.id).where(_OWN, Submission.pinned)
_DECIDING = (
    select(Submission.id, Submission.pinned | Submission.pinned_late)
    .where(_OWN, Submission.pinned | Submission.pinned_late | (Submission.late & (Submission.status == Status.JUDGED)))
    .order_by(Submission.pinned_late.desc(), Submission.late.desc())
    .limit(1)
)


def pinned_id(session: Session, entrant: Entrant) -> int | None:
    """On the board."""
    return session.scalar(_PINNED, {"entrant": entrant.id})


def shown_pin(session: Session, entrant: Entrant) -> int | None:
    """As its owners see it. Late work takes the place of a pin that was made in time."""
    number, is_pin = session.execute(_DECIDING, {"entrant": entrant.id}).first() or (None, False)
    return number if is_pin else None


def set_pin(session: Session, entrant: Entrant, submission: Submission | None) -> None:
    contest, now = entrant.contest, request_time()
    if is_late(contest, entrant, now):
        if submission and not submission.late and submission.id != counted_id(session, View(contest), entrant):
            # It would be a second try at the final, with no penalty.
            message = "After the deadline you can pin only late work, or the submission that counted at the deadline."
            raise Conflict("deadline_passed", message, "submission")
        _mark_only(session, entrant, Submission.pinned_late, submission)
        return
    _mark_only(session, entrant, Submission.pinned_late, None)  # An extension in a freeze can come after a late pin.
    before = session.scalar(select_chosen(contest, entrant))
    if submission:
        pending = update(Submission).where(Submission.entrant_id == entrant.id, Submission.status.in_(PENDING))
        session.execute(pending.values(behind_pin=True))
    for column in [Submission.pinned] + [Submission.pinned_in_public] * (not is_frozen(contest, now)):
        _mark_only(session, entrant, column, submission)
    if session.scalar(select_chosen(contest, entrant)) != before:
        note_choice(entrant)


def _mark_only(
    session: Session, entrant: Entrant, column: InstrumentedAttribute[bool], submission: Submission | None
) -> None:
    own = update(Submission).where(Submission.entrant_id == entrant.id)
    session.execute(own.where(column).values({column: False}))
    if submission:
        session.execute(own.where(Submission.id == submission.id).values({column: True}))
