"""Which submission counts for each entrant, and which of its evaluations. Nothing else decides that."""

import threading
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import ColumnElement, Select, and_, bindparam, false, func, or_, select, true
from sqlalchemy.orm import Session, aliased, contains_eager

from judge.contests.freeze import is_frozen, is_pinned, is_shown
from judge.contests.state import is_late
from judge.games import CaseSet
from judge.store.models import Contest, Entrant, Evaluation, Rejudge, Round, Scoring, Status, Submission, utc_now

_ALL = true()
_OWNERS = contains_eager(Evaluation.submission).contains_eager(Submission.entrant).joinedload(Entrant.user)


@dataclass(frozen=True)
class View:
    """The results as they are now, as they were at a freeze or a round's end, or as a rejudge would make them."""

    contest: Contest
    frozen_at: datetime | None = None
    rejudge: Rejudge | None = None
    past: Round | None = None

    @classmethod
    def public(cls, contest: Contest) -> "View":
        return cls(contest, contest.freeze_at if is_frozen(contest, utc_now()) else None)

    @property
    def key(self) -> Hashable:
        """Views that share it have the same conditions."""
        rejudge = self.rejudge and (self.rejudge.id, bool(self.rejudge.changed_rules))
        return self.contest.id, self.frozen_at, rejudge, self.round, self.past is not None

    @property
    def round(self) -> int:
        return self.past.number if self.past else self.contest.round

    @property
    def scoring(self) -> Scoring:
        return self.past or self.rejudge or self.contest

    @property
    def case_set(self) -> CaseSet:
        return CaseSet.FINAL if self.contest.decided_at and not (self.frozen_at or self.past) else CaseSet.PROVISIONAL

    @property
    def uploads(self) -> ColumnElement[bool]:
        """The condition on `Submission` and `Entrant` for all that it knows of, late work included."""
        return and_(Entrant.contest_id == self.contest.id, is_shown(self.frozen_at))

    @property
    def submissions(self) -> ColumnElement[bool]:
        """The same for those that its board can show."""
        return and_(self.uploads, ~Submission.late)

    @property
    def evaluations(self) -> ColumnElement[bool]:
        """The condition on `Evaluation`, apart from its round."""
        if self.past:
            return Evaluation.stood_for.is_not(None)
        if self.rejudge is None:
            return Evaluation.live.is_(True)
        # Results under the old rules cannot be ranked beside those under the new.
        kept = false() if self.rejudge.changed_rules else Evaluation.submission_id.not_in(rejudged_ids(self.rejudge))
        return or_(Evaluation.rejudge_id == self.rejudge.id, and_(Evaluation.live, kept))

    @property
    def confirmed(self) -> ColumnElement[bool]:
        """Whether a counted submission was sent and chosen before anything was known of its cases."""
        contest = self.contest
        if self.past:
            return Evaluation.confirmed.is_(True)
        if contest.ends_at:
            return true()
        older = Submission.created_at < contest.key_made_at if contest.key_made_at else false()
        unseen = Entrant.chose_at >= self.frozen_at if self.frozen_at else false()
        return Entrant.baseline.is_not(None) | (older & (Entrant.chose_at.is_(None) | unseen))

    def select(self, case_set: CaseSet, *, late_too: bool = False) -> Select[Evaluation]:
        query = select(Evaluation).join(Evaluation.submission).join(Submission.entrant)
        query = query.where(self.uploads if late_too else self.submissions, self.evaluations)
        return query.where(Evaluation.round == self.round, Evaluation.case_set == case_set)


def rejudged_ids(rejudge: Rejudge) -> Select[int]:
    """The ids of the submissions that it has begun to play again."""
    own = aliased(Evaluation)
    return select(own.submission_id).where(own.rejudge_id == rejudge.id, own.case_set == CaseSet.PRACTICE)


def select_candidates(view: View, *, late_too: bool = False) -> Select[Evaluation]:
    """The provisional evaluations that could count. None is of a round whose key is open."""
    judged = Evaluation.status == Status.JUDGED, Submission.status != Status.CANCELLED
    return view.select(CaseSet.PROVISIONAL, late_too=late_too).where(*judged)


def _preference(view: View) -> tuple[ColumnElement[Any], ...]:
    """The order of an entrant's candidates in which the first counts."""
    return is_pinned(view.frozen_at).desc(), Submission.created_at.desc(), Submission.id.desc()


def select_counted(view: View) -> Select[Evaluation]:
    """The provisional evaluation of each entrant's counted submission, in the order they were submitted.

    That is the pinned one or else the latest judged. Never the best: that would reward resubmitting until a lucky run.
    """
    if view.past:
        return view.select(CaseSet.PROVISIONAL).order_by(Submission.created_at, Submission.id)
    age = func.row_number().over(partition_by=Entrant.id, order_by=_preference(view)).label("age")
    aged = select_candidates(view).with_only_columns(Evaluation.id, age).subquery()
    chosen = select(Evaluation).join_from(Evaluation, aged, and_(aged.c.id == Evaluation.id, aged.c.age == 1))
    return chosen.join(Evaluation.submission).join(Submission.entrant).order_by(Submission.created_at, Submission.id)


def select_rows(view: View) -> Select[Evaluation]:
    """Those of `select_counted` that the board shows."""
    return select_counted(view).where(true() if view.past else Entrant.is_listed)


def counted(session: Session, view: View, which: ColumnElement[bool] = _ALL) -> list[Evaluation]:
    return list(session.scalars(select_counted(view).where(which).options(_OWNERS)))


def marked(session: Session, view: View, which: ColumnElement[bool] = _ALL) -> list[Evaluation]:
    """`counted`, for marks: the latest late work or a late pin takes the place of what the board shows."""
    late = select_candidates(view, late_too=True).where(which, Submission.late | Submission.pinned_late)
    found = [*counted(session, view, which), *session.scalars(late.options(_OWNERS))]
    found.sort(key=lambda each: (each.submission.pinned_late, each.submission.created_at, each.submission_id))
    return list({evaluation.submission.entrant_id: evaluation for evaluation in found}.values())


def select_chosen(contest: Contest, entrant: Entrant | None = None) -> Select[int]:
    """The id of the submission that counts for each entrant, or will once it has played the current round."""
    age = func.row_number().over(partition_by=Entrant.id, order_by=_preference(View(contest))).label("age")
    judged = select(Submission.id, age).join(Entrant).where(Submission.status == Status.JUDGED, ~Submission.late)
    aged = judged.where(Entrant.id == entrant.id if entrant else Entrant.contest_id == contest.id).subquery()
    return select(aged.c.id).where(aged.c.age == 1)


def note_choice(entrant: Entrant) -> None:
    """They may have picked the luckiest of their scores, so their row is unconfirmed until the next round."""
    entrant.chose_at = entrant.chose_at or utc_now()


def counted_id(session: Session, view: View, entrant: Entrant) -> int | None:
    return session.scalar(_select_counted_id(view), {"entrant": entrant.id}) if entrant.is_listed else None


def marked_id(session: Session, contest: Contest, entrant: Entrant) -> int | None:
    """What its owners are told counts."""
    if not (entrant.is_listed and is_late(contest, None, utc_now())):
        return counted_id(session, View(contest), entrant)
    return next((each.submission_id for each in marked(session, View(contest), Entrant.id == entrant.id)), None)


@cached(LRUCache(64), key=lambda view: view.key, lock=threading.Lock())
def _select_counted_id(view: View) -> Select[int]:
    """Cached, because building the statement takes longer than running it."""
    own = select_candidates(view).with_only_columns(Evaluation.submission_id).where(Entrant.id == bindparam("entrant"))
    return own.order_by(*_preference(view)).limit(1)


def finals(session: Session, view: View, which: ColumnElement[bool] = _ALL) -> dict[int, list[Evaluation]]:
    """Each submission's tries at the final set, by its id. The last one counts."""
    found = defaultdict(list)
    for evaluation in session.scalars(view.select(CaseSet.FINAL, late_too=True).where(which).order_by(Evaluation.id)):
        found[evaluation.submission_id].append(evaluation)
    return dict(found)


def final_results(session: Session, view: View, which: ColumnElement[bool] = _ALL) -> dict[int, Evaluation]:
    """By the submission's id, the evaluation that gives it a final score, if it has one."""
    return {
        number: tries[-1] for number, tries in finals(session, view, which).items() if tries[-1].status is Status.JUDGED
    }
