"""Reading how far a submission is, and what came of it. Nothing here asks who may see it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import starmap, takewhile
from typing import Any

import numpy as np
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from judge.games import CaseSet
from judge.outcomes import SCORE_UNIT, Outcome
from judge.ranking.paired import Sample
from judge.scheduling.order import evaluations_ahead
from judge.scheduling.workers import live_workers
from judge.store.models import Batch, BatchState, Evaluation, Status, Submission
from judge.store.packing import Packed, unpack, unpack_numbers

_CHUNK_SIZE = 10_000

# Built once: every upload and every poll runs these, and building one takes longer than running it.
_LIVE = Evaluation.submission_id == bindparam("submission"), Evaluation.live
_NEWEST = select(Evaluation).where(*_LIVE).order_by(Evaluation.id.desc()).limit(1)
_RESULTS = (
    Evaluation.case_set == CaseSet.PROVISIONAL,
    Evaluation.status == Status.JUDGED,
    Evaluation.live | Evaluation.stood_for.is_not(None),
)
_BATCHES = select(Batch).where(Batch.evaluation_id == bindparam("evaluation"))


@dataclass(frozen=True)
class Progress:
    case_set: CaseSet
    played: int
    cases: int
    ahead: int | None
    """The number of evaluations that have a batch waiting in front of its next. None while it is being played."""
    has_worker: bool
    """Whether a running worker offers its language."""


def latest_evaluation(session: Session, submission: Submission, case_set: CaseSet) -> Evaluation | None:
    """None until that set has been queued. Its `tally` is complete once its `status` is `judged`."""
    return session.scalar(_NEWEST.where(Evaluation.case_set == case_set), {"submission": submission.id})


def round_evaluation(session: Session, submission: Submission, number: int) -> Evaluation | None:
    """Its provisional result in that round. One that stood when the round ended outlasts any rejudge."""
    own = select(Evaluation).filter_by(submission_id=submission.id, round=number).where(*_RESULTS)
    return session.scalar(own.order_by(Evaluation.stood_for.is_(None), Evaluation.id.desc()).limit(1))


def rounds_played(session: Session, submission: Submission) -> Sequence[int]:
    """Those in which it has a result, oldest first."""
    own = select(Evaluation.round).where(Evaluation.submission_id == submission.id, *_RESULTS)
    return session.scalars(own.distinct().order_by(Evaluation.round)).all()


def progress(session: Session, submission: Submission) -> Progress | None:
    """Of the submission's newest evaluation. None when that is settled."""
    evaluation = session.scalar(_NEWEST, {"submission": submission.id})
    if evaluation is None or evaluation.status.is_settled:
        return None
    own = session.scalars(_BATCHES, {"evaluation": evaluation.id}).all()
    waiting = [batch for batch in own if batch.state is BatchState.WAITING]
    ahead = None
    if waiting and all(batch.state is not BatchState.LEASED for batch in own):
        ahead = evaluations_ahead(session, min(waiting, key=lambda batch: batch.id))
    has_worker = any(submission.language in worker.languages for worker in live_workers(session))
    return Progress(evaluation.case_set, evaluation.tally.games, evaluation.cases, ahead, has_worker)


def read_outcomes(session: Session, evaluation: Evaluation) -> list[Outcome]:
    """Outcome i is that of case i. While batches are missing, the list stops before the first of them."""
    found: list[Outcome] = []
    for _, _, *packed in _columns(session, [evaluation], Batch.format, Batch.costs, Batch.outcomes):
        if None in packed:
            break
        found += unpack(Packed._make(packed))
    return found


def read_some_outcomes(session: Session, evaluation: Evaluation, indexes: Sequence[int]) -> list[Outcome]:
    """Those of the given cases, which must have been played. Only the batches that hold them are unpacked."""
    spans = select(Batch.id, Batch.first_case, Batch.cases).where(Batch.evaluation_id == evaluation.id)
    wanted = {
        batch_id: held
        for batch_id, first, cases in session.execute(spans)
        if (held := [index for index in indexes if first <= index < first + cases])
    }
    rows = select(Batch.id, Batch.first_case, Batch.format, Batch.costs, Batch.outcomes).where(Batch.id.in_(wanted))
    found: dict[int, Outcome] = {}
    for batch_id, first, *packed in session.execute(rows):
        outcomes = unpack(Packed._make(packed))
        found |= {index: outcomes[index - first] for index in wanted[batch_id]}
    return [found[index] for index in indexes]


def read_evaluations(session: Session, ids: Sequence[int]) -> list[Evaluation]:
    """In no particular order."""
    return [
        each for some in _chunks(ids) for each in session.scalars(select(Evaluation).where(Evaluation.id.in_(some)))
    ]


def read_samples(session: Session, evaluations: Sequence[Evaluation]) -> Iterator[Sample]:
    """For each evaluation, the costs and scores of `read_outcomes`. It reads no moves."""
    batches = defaultdict(list)
    for evaluation_id, _, *packed in _columns(session, evaluations, Batch.format, Batch.costs):
        batches[evaluation_id].append(packed)
    for evaluation in evaluations:
        played = takewhile(lambda packed: None not in packed, batches[evaluation.id])
        costs, luck = np.hstack([np.zeros((2, 0), np.int32), *starmap(unpack_numbers, played)])
        yield Sample(costs, SCORE_UNIT * costs - luck, evaluation.tally.exact)


def read_moves_digests(session: Session, evaluations: Sequence[Evaluation]) -> list[bytes]:
    """For each judged evaluation, what it shares with those that made the same moves on the same cases."""
    found = {evaluation.id: sha256() for evaluation in evaluations}
    for evaluation_id, _, digest in _columns(session, evaluations, Batch.moves_digest):
        found[evaluation_id].update(digest)
    return [found[evaluation.id].digest() for evaluation in evaluations]


def _columns(session: Session, evaluations: Sequence[Evaluation], *columns: Any) -> Iterator[Any]:
    for some in _chunks(sorted({evaluation.id for evaluation in evaluations})):
        query = select(Batch.evaluation_id, Batch.first_case, *columns).where(Batch.evaluation_id.in_(some))
        yield from session.execute(query.order_by(Batch.evaluation_id, Batch.first_case))


def _chunks(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    """A statement can take only so many parameters."""
    return (ids[start : start + _CHUNK_SIZE] for start in range(0, len(ids), _CHUNK_SIZE))
