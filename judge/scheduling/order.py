"""Which batch a worker plays next, and which one gives up its slot.

A worker has SPARE_SLOTS more processes than slots. They are for shares that have nothing in play, so that a long batch
holds up nobody's first result. When they are taken too, a batch of a much heavier share is preempted: it goes back to
the queue and is later played from its first case, so its outcomes are those of an undisturbed run. That happens to a
batch at most once, so every batch finishes.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, or_, select, tuple_
from sqlalchemy.orm import Session, aliased

from judge.scheduling.shares import Priority, recent_seconds
from judge.settings import SPARE_SLOTS
from judge.store.database import database_now
from judge.store.models import Batch, BatchState, Share, Worker

PREEMPT_AFTER = timedelta(seconds=5)
"""How long the one batch must have played, and the other's evaluation have waited. Most end sooner by themselves."""
PREEMPT_RATIO = 2
"""How many times the seconds of the waiting share the playing one must have had."""


class Held(NamedTuple):
    """A batch that a worker is playing."""

    id: int
    priority: int
    attempts: int
    preempted: bool
    leased_at: datetime | None
    clear_at: datetime


class Load(NamedTuple):
    slots: int | None
    """None for a worker that has not reported."""
    held: Sequence[Held]

    @property
    def is_on_spare(self) -> bool:
        return self.slots is not None and len(self.held) >= self.slots


def read_load(session: Session, worker: str, *, lock: bool = False) -> Load:
    """With `lock` a worker's processes take turns, or two would each find the last slot free."""
    own = select(Worker.slots).where(Worker.name == worker)
    slots = session.scalar(own.with_for_update(key_share=True) if lock else own)
    held = select(Batch.id, Batch.priority, Batch.attempts, Batch.preempted, Batch.leased_at, Share.clear_at)
    held = held.join(Share, Share.name == Batch.share).where(Batch.state == BatchState.LEASED, Batch.worker == worker)
    return Load(slots, [Held._make(row) for row in session.execute(held)])


def allowed(load: Load) -> list[ColumnElement[bool]]:
    """The conditions on a waiting `Batch` and its `Share` for a worker with this load to take it."""
    conditions = [_is_only_preempted_one()]
    # These cannot be preempted again, so they may not fill the worker.
    if load.slots is not None and sum(each.preempted for each in load.held) >= load.slots:
        conditions = [~Batch.preempted]
    if load.is_on_spare:
        conditions += [_has_nothing_in_play(), _deserves_spare(load)]
    return conditions


def _deserves_spare(load: Load) -> ColumnElement[bool]:
    """A user's work does. A contest's own does only if a user in play here has had more."""
    users = [each.clear_at for each in load.held if each.priority == Priority.ENTRANT]
    return or_(Batch.priority == int(Priority.ENTRANT), *[Share.clear_at < max(users)] if users else [])


@cache
def _has_nothing_in_play() -> ColumnElement[bool]:
    """A share's hidden sets do not count against its practice set, so a try need not wait for them."""
    return _is_alone(preempted=False)


@cache
def _is_only_preempted_one() -> ColumnElement[bool]:
    return or_(~Batch.preempted, _is_alone(preempted=True))


def _is_alone(*, preempted: bool) -> ColumnElement[bool]:
    other = aliased(Batch)
    rivals = select(other.id).where(other.state == BatchState.LEASED, other.share == Share.name)
    rivals = rivals.where(other.preempted if preempted else other.turn <= Batch.turn)
    return ~rivals.correlate(Batch, Share).exists()


def next_batch(session: Session, languages: Collection[str], load: Load, max_attempts: int) -> Batch | None:
    """Locks the first allowed batch of the share that has had the fewest seconds."""
    waiting = select(Batch).where(Batch.state == BatchState.WAITING, Batch.share == Share.name)
    waiting = waiting.where(Batch.language.in_(languages), *allowed(load)).order_by(Batch.turn, Batch.id).limit(1)
    # As a value and not as EXISTS, so that no planner joins the whole queue to find its front.
    has_work = waiting.with_only_columns(Batch.id).correlate(Share).scalar_subquery().is_not(None)
    shares = select(Share.name).where(has_work).order_by(Share.clear_at, Share.name).limit(1)
    while name := session.scalar(shares):
        if batch := session.scalar(waiting.where(Share.name == name).with_for_update(skip_locked=True, of=Batch)):
            # A batch that kills its worker takes its neighbours with it. So a last attempt has its worker to itself.
            attempts = [each.attempts for each in load.held]
            return None if attempts and max(*attempts, batch.attempts + 1) >= max_attempts > 1 else batch
        shares = shares.where(Share.name != name)  # Others are taking its last batches.
    return None


def batch_to_preempt(session: Session, worker: str, languages: Collection[str], max_attempts: int) -> int | None:
    """Of a worker whose every process is busy, the batch that should make room. The newest loses the least work."""
    slots, held = read_load(session, worker, lock=True)
    if slots is None or len(held) < slots + SPARE_SLOTS:
        return None
    now = database_now(session)
    for playing in sorted(held, key=lambda each: (each.leased_at or now, each.id), reverse=True):
        if playing.preempted or now - (playing.leased_at or now) < PREEMPT_AFTER:
            continue
        rest = Load(slots, [each for each in held if each is not playing])
        waiting = next_batch(session, languages, rest, max_attempts)
        if waiting is None or waiting.preempted or now - waiting.evaluation.created_at < PREEMPT_AFTER:
            continue
        waiter = session.get_one(Share, waiting.share)
        if recent_seconds(playing.clear_at, now) > PREEMPT_RATIO * recent_seconds(waiter.clear_at, now):
            return playing.id
    return None


def count_allowed(session: Session, language: str, load: Load, most: int) -> int:
    """How many waiting batches a worker with this load could take, up to `most`."""
    waiting = select(Batch.id).join(Share, Share.name == Batch.share)
    waiting = waiting.where(Batch.state == BatchState.WAITING, Batch.language == language, *allowed(load))
    return session.execute(select(func.count()).select_from(waiting.limit(most).subquery())).scalar_one()


def evaluations_ahead(session: Session, batch: Batch) -> int:
    """Those that have a batch waiting in front of this one, as the shares stand now."""
    share = session.get_one(Share, batch.share)
    place = share.clear_at, share.name, batch.turn, batch.id
    in_front = tuple_(Share.clear_at, Share.name, Batch.turn, Batch.id) < place
    waiting = select(func.count(Batch.evaluation_id.distinct())).join(Share, Share.name == Batch.share)
    return session.execute(waiting.where(Batch.state == BatchState.WAITING, in_front)).scalar_one()
