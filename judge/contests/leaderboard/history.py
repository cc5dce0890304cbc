"""The score history of a leaderboard's leaders."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from sqlalchemy import Select, and_, false, func, or_, select
from sqlalchemy.orm import Session, aliased

from judge.contests.freeze import was_hidden
from judge.contests.leaderboard.selection import View
from judge.games import CaseSet
from judge.schemas.standings import History, Row, Score, Trail
from judge.store.models import Entrant, Evaluation, Status, Submission

LEADERS = 5
MAX_SCORES = 40
"""For each leader. Of more, an even sample is taken that has the first and the last."""


def history(session: Session, view: View, rows: Sequence[Row]) -> History:
    """`rows` are the board of that view. A trail ends at the submission that counts, and shows none sent since."""
    if view.past:
        return History(leaders=[])
    leaders = list(islice((row for row in rows if not row.baseline and row.games), LEADERS))
    up_to = (and_(Entrant.id == row.entrant, Submission.created_at <= row.submitted_at) for row in leaders)
    # What was sent and replaced behind a pin or a freeze has never been on the public board.
    unseen = or_(Submission.behind_pin, was_hidden(view.contest))
    # One that no longer counts keeps its first score, so that a pin behind a freeze changes nothing here.
    counts, earlier = Submission.id.in_([row.submission for row in leaders]), aliased(Evaluation)
    replayed = select(earlier.id).where(earlier.submission_id == Submission.id, earlier.round < Evaluation.round)
    replayed = replayed.where(earlier.live, earlier.case_set == CaseSet.PROVISIONAL, earlier.status == Status.JUDGED)
    shown = or_(counts & (Evaluation.round == view.round), ~counts & ~unseen & ~replayed.exists())
    judged = select(Evaluation).join(Submission).join(Entrant).where(view.submissions, view.evaluations)
    judged = judged.where(Evaluation.case_set == CaseSet.PROVISIONAL, Evaluation.status == Status.JUDGED)
    scores = _sample(session, judged.where(or_(false(), *up_to), shown))
    trails = [Trail(entrant=row.entrant, name=row.name, rank=row.rank, scores=scores[row.entrant]) for row in leaders]
    return History(leaders=trails)


def _sample(session: Session, judged: Select[Evaluation]) -> dict[int, list[Score]]:
    place = func.row_number().over(partition_by=Entrant.id, order_by=(Submission.created_at, Submission.id))
    count = func.count().over(partition_by=Entrant.id)
    placed = judged.with_only_columns(Evaluation.id, place.label("place"), count.label("total")).subquery()
    # Cut into equal runs, of which each gives its last.
    ends_run = placed.c.place * (MAX_SCORES - 1) % placed.c.total < MAX_SCORES - 1
    query = select(Submission.entrant_id, Submission.created_at, Evaluation.tally).join_from(Evaluation, Submission)
    query = query.join(placed, placed.c.id == Evaluation.id).where(or_(placed.c.place == 1, ends_run))
    scores = defaultdict(list)
    for entrant, submitted_at, tally in session.execute(query.order_by(placed.c.place)):
        scores[entrant].append(Score(submitted_at=submitted_at, score=tally.score, cost=tally.cost))
    return scores
