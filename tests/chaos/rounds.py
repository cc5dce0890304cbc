"""One round for each fault: uploads before it, during it and after it, and then the audit."""

import time
from contextlib import closing, suppress
from random import Random

from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from judge.store.models import Batch, BatchState, Evaluation, Submission, utc_now
from tests.chaos.audit import audit, result_of
from tests.chaos.faults import held_by, is_settled
from tests.chaos.traffic import BOTS, Traffic
from tests.support.waiting import wait_for

MOST_STRIKES = 6


def play_rounds(rig, faults, seed, submissions):
    """Yields each fault with what the audit found."""
    with closing(Traffic(rig, Random(f"{seed} {rig.name}"))) as traffic:
        traffic.send(len(BOTS), BOTS)
        wait_for(lambda: is_settled(rig, traffic.acknowledged()))
        with rig.database.read() as session:
            undisturbed = {
                upload.bot: result_of(session, session.get_one(Submission, upload.id))
                for upload in traffic.acknowledged()
            }
        for fault in faults:
            traffic.forget()
            chance, times = Random(f"{seed} {rig.name} {fault.name}"), []
            for _ in range(MOST_STRIKES):  # One can fall between two batches.
                times.append(_round(rig, traffic, fault, chance, submissions))
                uploads = traffic.acknowledged()
                found = dict(audit(rig.database, uploads, undisturbed))
                if found["replayed"] or not fault.interrupts:
                    break
            resumed = None if None in times else max(times)
            errors = sum(status not in (0, 503) for status in traffic.refusals)
            yield fault, found | {"uploads": len(uploads), "resumed": resumed, "errors": errors}


def _round(rig, traffic, fault, chance, submissions):
    """The seconds from the fault's end until what it interrupted was stored and the struck worker was at work again.

    None if that never happened.
    """
    third = max(1, submissions // 3)
    traffic.send(third)
    _feed_until(rig, traffic, lambda: _batches(rig, Batch.id, *held_by(rig.worker())))
    time.sleep(chance.uniform(0, 0.2))
    interrupted = _batches(rig, Batch.id, Batch.state == BatchState.LEASED)
    with fault.strike(rig, traffic, chance):
        traffic.send(third)
    over = utc_now()
    traffic.send(max(0, submissions - 2 * third))
    with suppress(AssertionError):  # The audit says what is stuck.
        back = _feed_until(rig, traffic, lambda: _first_stored(rig, over))
        wait_for(lambda: is_settled(rig, traffic.acknowledged()))
        # A batch whose bot does not load is dropped, and has no time of its own.
        evaluations = select(Evaluation.finished_at).where(Evaluation.id == Batch.evaluation_id).scalar_subquery()
        ended = func.coalesce(Batch.finished_at, evaluations)
        stored = _batches(rig, ended, Batch.id.in_(interrupted) | (Batch.attempts > 1), ended > over)
        return (max([back, *stored]) - over).total_seconds()
    return None


def _first_stored(rig, since):
    own = Batch.worker.contains(f":{rig.worker().pid}:")
    return _batches(rig, func.min(Batch.finished_at), own, Batch.finished_at > since)[0]


def _feed_until(rig, traffic, condition):
    """The other worker may take all the work, so there must always be some."""

    def look():
        with suppress(OperationalError):  # The database may still be recovering.
            if (
                not (found := condition())
                and traffic.is_quiet()
                and not _batches(rig, Batch.id, Batch.state == BatchState.WAITING)
            ):
                traffic.send(1)
            return found
        return None

    return wait_for(look)


def _batches(rig, column, *conditions):
    with rig.database.read() as session:
        return session.scalars(select(column).where(*conditions)).all()
