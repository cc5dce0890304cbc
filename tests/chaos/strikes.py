"""Each fault strikes during a change of round, with uploads before it, during it and after it. The audit follows."""

import time
from collections import Counter
from contextlib import closing, suppress
from random import Random

from sqlalchemy import func, select
from sqlalchemy.exc import OperationalError

from judge.scheduling.shares import Priority
from judge.store.models import Batch, BatchState, Evaluation, Submission, utc_now
from tests.chaos.audit import audit, result_of
from tests.chaos.changeover import Changeover
from tests.chaos.faults import held_by, is_settled
from tests.chaos.traffic import BOTS, Traffic
from tests.support.waiting import wait_for

MOST_STRIKES = 6


def strike_all(rig, faults, seed, submissions):
    """Yields each fault with what the audit found."""
    with closing(Traffic(rig, Random(f"{seed} {rig.name}"))) as traffic:
        traffic.send(len(BOTS), BOTS)
        wait_for(lambda: is_settled(rig, traffic.acknowledged()))
        with rig.database.read() as session:
            undisturbed = {
                upload.bot: result_of(session, session.get_one(Submission, upload.id))
                for upload in traffic.acknowledged()
            }
        changeover = Changeover(rig, traffic)
        for fault in faults:
            traffic.forget()
            chance, times = Random(f"{seed} {rig.name} {fault.name}"), []
            in_rounds = Counter({"met a changeover": 0})
            for _ in range(MOST_STRIKES):  # One can fall between two batches.
                times.append(_strike(rig, traffic, changeover, fault, chance, submissions))
                in_rounds.update(changeover.audit())
                uploads = traffic.acknowledged()
                found = audit(rig.database, uploads, undisturbed)
                found.update(in_rounds)
                if found["met a changeover"] and (found["replayed"] or not fault.interrupts):
                    break
            resumed = None if None in times else max(times)
            errors = sum(status not in (0, 503) for status in traffic.refusals)
            yield fault, dict(found) | {"uploads": len(uploads), "resumed": resumed, "errors": errors}


def _strike(rig, traffic, changeover, fault, chance, submissions):
    """The seconds from the fault's end until what it interrupted was stored and the struck worker was at work again.

    None if that never happened.
    """
    third = max(1, submissions // 3)
    changeover.begin()
    traffic.send(third)
    _feed_until(rig, traffic, lambda: _batches(rig, Batch.id, *held_by(rig.worker())))
    time.sleep(chance.uniform(0, 0.2))
    interrupted = _batches(rig, Batch.id, Batch.state == BatchState.LEASED)
    changeover.note_strike()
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
        urgent = Batch.priority != int(Priority.ROUND)  # A round's batches wait for all the others.
        stored = _batches(rig, ended, Batch.id.in_(interrupted) | (Batch.attempts > 1), ended > over, urgent)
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
