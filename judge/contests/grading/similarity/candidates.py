"""Which submissions a contest's entries are compared with."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from judge.contests.leaderboard.selection import View, marked
from judge.store.models import Contest, Entrant, Member, Status, Submission

OTHER_VERSIONS = 4
"""Of each entrant's submissions that do not count, the latest. What was copied may have been replaced since."""
EARLIER_ENTRIES = 2_000
"""From earlier contests, the latest first."""

HAS_SOURCE = Entrant.removed_at.is_(None) & ~Entrant.is_orphaned


@dataclass(frozen=True)
class Candidate:
    submission: int | None
    """None for a built-in baseline."""
    entrant: int | None
    baseline: str | None
    people: frozenset[int] = frozenset()
    """The entrant's members, and the sender."""

    @property
    def author(self) -> Hashable:
        """All baselines have one author. They share code, and a copy of one is not flagged with each of the others."""
        return "baselines" if self.baseline else self.entrant


@dataclass(frozen=True)
class Candidates:
    suspects: list[Candidate]
    """The counted submissions of the contest's entrants."""
    references: list[Candidate]
    """Its baselines, and the counted submissions of earlier contests."""
    versions: list[Candidate]
    """Submissions of its entrants that do not count."""


def is_earlier(other: Any, contest: Any) -> Any:
    """Whether `other` is an earlier contest of the same organiser and game. Either may be a row or a model."""
    owned = (other.organiser_id == contest.organiser_id) & (contest.organiser_id != None)  # noqa: E711
    return owned & (other.game == contest.game) & (other.id < contest.id)


def find_candidates(session: Session, contest: Contest, built_in: Collection[str]) -> Candidates:
    """`built_in` names the game's baselines. Their entries in earlier contests would add nothing."""
    counting = _marked(session, contest)
    own = _read(session, contest, Submission.id.in_(counting))
    earlier: list[Candidate] = []
    for other in session.scalars(select(Contest).where(is_earlier(Contest, contest)).order_by(Contest.id.desc())).all():
        if len(earlier) < EARLIER_ENTRIES:
            entries = _read(session, other, Submission.id.in_(_marked(session, other)))
            earlier += [each for each in entries if each.baseline not in built_in]
    age = func.row_number().over(partition_by=Entrant.id, order_by=Submission.id.desc()).label("age")
    others = select(Submission.id, age).join(Entrant).where(Entrant.contest_id == contest.id)
    aged = others.where(Submission.status == Status.JUDGED, Submission.id.not_in(counting)).subquery()
    return Candidates(
        suspects=[each for each in own if not each.baseline],
        references=[each for each in own if each.baseline] + earlier[:EARLIER_ENTRIES],
        versions=_read(session, contest, Submission.id.in_(select(aged.c.id).where(aged.c.age <= OTHER_VERSIONS))),
    )


def _marked(session: Session, contest: Contest) -> list[int]:
    return [evaluation.submission_id for evaluation in marked(session, View(contest))]


def _read(session: Session, contest: Contest, which: ColumnElement[bool]) -> list[Candidate]:
    members = defaultdict(set)
    for entrant, user in session.execute(select(Member.entrant_id, Member.user_id).filter_by(contest_id=contest.id)):
        members[entrant].add(user)
    columns = select(Submission.id, Entrant.id, Entrant.baseline, Submission.user_id).join_from(Submission, Entrant)
    rows = session.execute(columns.where(which, HAS_SOURCE).order_by(Submission.id))
    return [
        # Staff send a reference bot, but it is no entry of theirs.
        Candidate(number, entrant, baseline, frozenset(() if baseline else filter(None, [*members[entrant], sender])))
        for number, entrant, baseline, sender in rows
    ]


class Links:
    """Authors who are flagged together, directly or through others."""

    def __init__(self) -> None:
        self._groups: dict[Hashable, set[Hashable]] = {}

    def join(self, authors: Sequence[Hashable]) -> bool:
        """False if they were together already."""
        groups = {id(group): group for group in (self._groups.setdefault(each, {each}) for each in authors)}
        *smaller, largest = sorted(groups.values(), key=len)
        for group in smaller:
            largest |= group
            self._groups |= dict.fromkeys(group, largest)
        return bool(smaller)
