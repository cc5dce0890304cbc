"""The top of many public boards at once, from totals alone, in at most three queries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, case, func, or_, select
from sqlalchemy.orm import Session, joinedload

from judge.contests.leaderboard.memo import Memo
from judge.contests.leaderboard.selection import View, has_organiser, preference
from judge.games import CaseSet
from judge.ranking.places import places
from judge.store.models import Contest, Entrant, Evaluation, Status, Submission, TieBreak

LEADERS = 3


@dataclass(frozen=True)
class Leader:
    entrant: int
    rank: int | None
    cost: float
    name: str = ""
    organiser: bool = False


@dataclass(frozen=True)
class Podium:
    entrants: int
    """How many are on the board."""
    leaders: tuple[Leader, ...]
    baseline: Leader | None
    """The best of them."""

    @property
    def everyone(self) -> tuple[Leader, ...]:
        return (*self.leaders, self.baseline) if self.baseline else self.leaders


_podiums: Memo[int, Podium] = Memo(1_000)


def podiums(session: Session, contests: Sequence[Contest]) -> dict[int, Podium]:
    """By the contest's id. They agree with `leaderboard` on the public view."""
    views = {contest.id: View.public(contest) for contest in contests}
    found = _podiums.get(
        _versions(session, views), lambda stale: _work_out(session, {key: views[key] for key in stale})
    )
    # Names are not kept, since they change without any result changing.
    shown = Entrant.id.in_([leader.entrant for podium in found.values() for leader in podium.everyone])
    entrants = session.execute(select(Entrant, has_organiser(views)).where(shown).options(joinedload(Entrant.user)))
    names = {entrant.id: (entrant.name, organiser) for entrant, organiser in entrants}

    def named(leader: Leader) -> Leader:
        name, organiser = names[leader.entrant]
        return replace(leader, name=name, organiser=organiser)

    return {
        key: Podium(podium.entrants, tuple(map(named, podium.leaders)), podium.baseline and named(podium.baseline))
        for key, podium in found.items()
    }


def _frozen(views: Mapping[int, View]) -> ColumnElement[bool]:
    return Entrant.contest_id.in_([key for key, view in views.items() if view.frozen_at])


def _pinned(views: Mapping[int, View]) -> ColumnElement[bool]:
    return case((_frozen(views), Submission.pinned_in_public), else_=Submission.pinned)


def _results(views: Mapping[int, View], *columns: Any) -> Select[*tuple[Any, ...]]:
    """Of the judged evaluations that these boards may draw on."""
    query = select(*columns).select_from(Evaluation).join(Submission).join(Entrant).join(Contest)
    return query.where(
        Contest.id.in_(views),
        Evaluation.live,
        Evaluation.status == Status.JUDGED,
        Evaluation.case_set != CaseSet.PRACTICE,
        Submission.status != Status.CANCELLED,
        Entrant.is_listed,
        or_(~_frozen(views), Submission.created_at < Contest.freeze_at, Entrant.baseline.is_not(None)),
    )


def _versions(session: Session, views: Mapping[int, View]) -> dict[int, object]:
    """For each contest, something that changes when its podium may have. No result is read for it."""
    pins = func.sum(
        case((_pinned(views), Submission.id * Submission.id), else_=0)
    )  # Squared, so two moves rarely cancel.
    owners = func.sum(Entrant.id)  # Two entries can merge.
    totals = _results(views, Contest.id, func.sum(Evaluation.id), func.max(Evaluation.finished_at), pins, owners)
    found = {key: rest for key, *rest in session.execute(totals.group_by(Contest.id))}
    return {
        key: (view.contest.created_at, view.contest.tie_break, view.case_set, found.get(key))
        for key, view in views.items()
    }


def _work_out(session: Session, views: Mapping[int, View]) -> dict[int, Podium]:
    age = func.row_number().over(partition_by=Entrant.id, order_by=preference(_pinned(views))).label("age")
    aged = _results(views, Submission.id, age).where(Evaluation.case_set == CaseSet.PROVISIONAL).subquery()
    final = Entrant.contest_id.in_([key for key, view in views.items() if view.case_set is CaseSet.FINAL])
    scoring = and_(
        Evaluation.submission_id == Submission.id,
        Evaluation.live,
        Evaluation.status == Status.JUDGED,
        Evaluation.case_set == case((final, CaseSet.FINAL.value), else_=CaseSet.PROVISIONAL.value),
    )
    query = select(Entrant.contest_id, Entrant.id, Entrant.baseline, Submission.source_bytes, Evaluation.tally)
    query = query.select_from(aged).join(Submission, Submission.id == aged.c.id).join(Entrant)
    query = query.outerjoin(Evaluation, scoring).where(aged.c.age == 1).order_by(Submission.created_at, Submission.id)
    entrants: defaultdict[int, set[int]] = defaultdict(set)
    scores: defaultdict[tuple[int, bool], dict[int, tuple[float, int]]] = defaultdict(dict)
    for key, entrant, baseline, size, tally in session.execute(query):
        if baseline is None:
            entrants[key].add(entrant)
        if tally is not None:
            tie_break = size if views[key].contest.tie_break is TieBreak.BYTES else 0
            scores[key, baseline is not None][entrant] = tally.cost, tie_break
    return {key: _podium(len(entrants[key]), scores[key, False], scores[key, True]) for key in views}


def _podium(
    count: int, entrants: Mapping[int, tuple[float, int]], baselines: Mapping[int, tuple[float, int]]
) -> Podium:
    best = sorted(entrants, key=entrants.__getitem__)[:LEADERS]
    ranks = places([entrants[entrant] for entrant in best])
    leaders = tuple(Leader(entrant, rank, entrants[entrant][0]) for entrant, rank in zip(best, ranks, strict=True))
    baseline = min(baselines, key=baselines.__getitem__, default=None)
    return Podium(count, leaders, None if baseline is None else Leader(baseline, None, baselines[baseline][0]))
