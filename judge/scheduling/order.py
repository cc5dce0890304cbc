"""Which batch a worker plays next, and which one gives up its slot.

A worker has SPARE_SLOTS more processes than slots. They are for shares that have nothing in play, so that a long batch
holds up nobody's first result. When they are taken too, a batch of a much heavier share is preempted: it goes back to
the queue and is later played from its first case, so its outcomes are those of an undisturbed run. After that a batch
gives way only to another preempted one of a much lighter share, and only if it is a user's. So finals always finish.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, func, or_, select, tuple_
from sqlalchemy.orm import Session, aliased

from judge.scheduling.shares import LEASE_CHARGE, Priority, clear_at, is_users_share, recent_seconds
from judge.settings import SPARE_SLOTS
from judge.store.database import database_now
from judge.store.models import Batch, BatchState, Share, Worker

PREEMPT_AFTER = timedelta(seconds=5)
"""How long the one batch must have played, and the other's evaluation have waited. Most end sooner by themselves."""
PREEMPT_RATIO = 2
"""How many times the seconds of the waiting share the playing one must have had."""
_AFTER_EVERY_TURN = 2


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

    @property
    def is_full_of_preempted(self) -> bool:
        return self.slots is not None and sum(each.preempted for each in self.held) >= self.slots


def read_load(session: Session, worker: str, *, lock: bool = False) -> Load:
    """With `lock` a worker's processes take turns, or two would each find the last slot free."""
    own = select(Worker.slots).where(Worker.name == worker)
    slots = session.scalar(own.with_for_update(key_share=True) if lock else own)
    held = select(Batch.id, Batch.priority, Batch.attempts, Batch.preempted, Batch.leased_at, Share.clear_at)
    held = held.join(Share, Share.name == Batch.share).where(Batch.state == BatchState.LEASED, Batch.worker == worker)
    return Load(slots, [Held._make(row) for row in session.execute(held)])


def _candidates(languages: Collection[str], load: Load) -> tuple[Select[str], Select[Batch]]:
    """The shares that a worker with this load may serve, in order, and the next batch of the one in `Share`."""
    shares = select(Share.name).order_by(Share.clear_at, Share.name)
    waiting = select(Batch).where(Batch.state == BatchState.WAITING, Batch.share == Share.name)
    waiting = waiting.where(Batch.language.in_(languages)).order_by(Batch.turn, Batch.id).limit(1)
    # Preempted batches give way to no newcomer, so they may not fill a worker, and a share has one at a time.
    waiting = waiting.where(~Batch.preempted if load.is_full_of_preempted else _is_only_preempted_one())
    if load.is_on_spare:
        # A contest's own work gets it only if a user who is playing here has had more.
        heavier = [Share.clear_at < each.clear_at for each in load.held if each.priority == Priority.ENTRANT]
        shares, waiting = shares.where(or_(is_users_share(), *heavier)), waiting.where(_has_nothing_in_play())
    # As a value and not as EXISTS, so that no planner joins the whole queue to find its front.
    return shares.where(waiting.with_only_columns(Batch.id).correlate(Share).scalar_subquery().is_not(None)), waiting


@cache
def _has_nothing_in_play() -> ColumnElement[bool]:
    """A share's hidden sets do not count against its practice set, so a try need not wait for them."""
    other = aliased(Batch)
    first = select(func.coalesce(func.min(other.turn), _AFTER_EVERY_TURN))
    first = first.where(other.state == BatchState.LEASED, other.share == Share.name)
    return Batch.turn < first.correlate(Share).scalar_subquery()


@cache
def _is_only_preempted_one() -> ColumnElement[bool]:
    other = aliased(Batch)
    playing = select(other.share).where(other.state == BatchState.LEASED, other.preempted)
    return or_(~Batch.preempted, Batch.share.not_in(playing))


def next_batch(session: Session, languages: Collection[str], load: Load, max_attempts: int) -> Batch | None:
    """Locks the first allowed batch of the share that has had the fewest seconds."""
    shares, waiting = _candidates(languages, load)
    while name := session.scalar(shares.limit(1)):
        if batch := session.scalar(waiting.where(Share.name == name).with_for_update(skip_locked=True, of=Batch)):
            # A batch that kills its worker takes its neighbours with it. So a last attempt has its worker to itself.
            attempts = [each.attempts for each in load.held]
            return None if attempts and max(*attempts, batch.attempts + 1) >= max_attempts > 1 else batch
        shares = shares.where(Share.name != name)  # Others are taking its last batches.
    return None


def batch_to_preempt(session: Session, worker: str, languages: Collection[str], max_attempts: int) -> int | None:
    """The batch that keeps a much lighter share waiting, and should make room. The newest loses the least work."""
    load = read_load(session, worker, lock=True)
    slots, held = load
    if slots is None:
        return None
    now = database_now(session)
    is_busy = len(held) >= slots + SPARE_SLOTS
    for playing in sorted(held, key=lambda each: (each.leased_at or now, each.id), reverse=True):
        is_users = playing.priority == Priority.ENTRANT
        in_the_way = (load.is_full_of_preempted and is_users) if playing.preempted else is_busy
        if not in_the_way or now - (playing.leased_at or now) < PREEMPT_AFTER:
            continue
        rest = Load(slots, [each for each in held if each is not playing])
        waiting = next_batch(session, languages, rest, max_attempts)
        if waiting is None or waiting.preempted != playing.preempted:
            continue
        if now - waiting.evaluation.created_at < PREEMPT_AFTER:
            continue
        waiter = session.get_one(Share, waiting.share)
        if recent_seconds(playing.clear_at, now) > PREEMPT_RATIO * recent_seconds(waiter.clear_at, now):
            return playing.id
    return None


def has_work(session: Session, language: str, load: Load) -> bool:
    return session.scalar(_candidates([language], load)[0].limit(1)) is not None


# Built once: every upload and every poll runs these, and building one takes longer than running it.
_IS_WAITING, _OWN = Batch.state == BatchState.WAITING, bindparam("share", type_=Batch.share.type)
_OWN_EARLIER = select(func.count(), func.count(Batch.evaluation_id.distinct())).where(
    _IS_WAITING, Batch.share == _OWN, tuple_(Batch.turn, Batch.id) < tuple_(bindparam("turn"), bindparam("id"))
)
_OTHERS = (
    select(Share.name, Share.clear_at, func.count())
    .join(Batch, Batch.share == Share.name)
    .where(_IS_WAITING, Share.name != _OWN, Share.clear_at < bindparam("before"))
    .group_by(Share.name, Share.clear_at, Batch.turn, Batch.evaluation_id)
    .order_by(Batch.turn, Batch.evaluation_id)
)


def evaluations_ahead(session: Session, batch: Batch) -> int:
    """How many would begin a batch before this one, if each batch cost its share the least that one can."""
    now, own = database_now(session), session.get_one(Share, batch.share)
    batches, ahead = session.execute(_OWN_EARLIER, {"share": own.name, "turn": batch.turn, "id": batch.id}).one()
    due = recent_seconds(own.clear_at, now) + batches * LEASE_CHARGE
    seconds: dict[str, float] = {}
    for name, at, count in session.execute(_OTHERS, {"share": own.name, "before": clear_at(due, now)}):
        ahead += seconds.setdefault(name, recent_seconds(at, now)) < due
        seconds[name] += count * LEASE_CHARGE
    return int(ahead)
