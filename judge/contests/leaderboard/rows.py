"""Ranks the counted submissions into a leaderboard's rows."""

import threading
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.contests.leaderboard.selection import View, final_results, select_rows
from judge.games import CaseSet
from judge.ranking.paired import Numbers, Sample
from judge.ranking.standings import Competitor, Place, rank, row_totals
from judge.scheduling.results import read_evaluations, read_samples
from judge.schemas.standings import Row
from judge.store.models import Entrant, Evaluation, Member, Scoring, Submission, TieBreak, User
from judge.store.models.contests import manages, name_sources

CACHED_CASES = 50_000_000


class _ScoreKey(NamedTuple):
    """Identifies a score, since a judged evaluation never changes."""

    evaluation: int
    finished_at: datetime | None
    """A restored database may have given the id to another evaluation."""
    penalty: int


class _Score(NamedTuple):
    scores: Numbers | None
    fields: dict[str, Any]
    """Those of `Row` that come from the evaluation."""


_NO_SCORE = _Score(None, row_totals(None, 0) | {"cpu_seconds": 0})
_scores: LRUCache[_ScoreKey, _Score] = LRUCache(CACHED_CASES, lambda score: 1_000 + score.fields["games"])
_scores_lock = threading.Lock()


def board_rows(session: Session, view: View, case_set: CaseSet) -> list[Row]:
    scoring, query = view.scoring, select_rows(view).outerjoin(Entrant.user)
    is_staff = manages(User, view.contest) | User.id.in_(view.contest.staff_ids)
    staff = select(Member.entrant_id).join(User).where(Member.contest_id == view.contest.id, is_staff)
    columns: tuple[Any, ...] = (
        Evaluation.id,
        Evaluation.finished_at,
        Submission.id.label("submission"),
        (Evaluation.stood_for if view.past else Entrant.id).label("entrant"),
        view.confirmed.label("confirmed"),
        func.coalesce(*name_sources(Entrant, User), "").label("name"),
        Entrant.baseline.is_not(None).label("baseline"),
        Entrant.is_reference.label("reference"),
        Entrant.id.in_(staff.correlate(None)).label("organiser"),
        Submission.language,
        Submission.source_bytes.label("bytes"),
        Submission.created_at.label("submitted_at"),
    )
    entries = [dict(entry) for entry in session.execute(query.with_only_columns(*columns)).mappings()]
    penalty = scoring.rules.penalty
    keys = [_ScoreKey(entry.pop("id"), entry.pop("finished_at"), penalty) for entry in entries]
    rows = _ranked(session, scoring, entries, keys)
    if case_set is not CaseSet.FINAL:
        return rows
    before = {row.submission: row.rank for row in rows}
    final = {key: _ScoreKey(each.id, each.finished_at, penalty) for key, each in final_results(session, view).items()}
    entries = [entry | {"provisional_rank": before[entry["submission"]]} for entry in entries]
    return _ranked(session, scoring, entries, [final.get(entry["submission"]) for entry in entries])


def _ranked(
    session: Session, scoring: Scoring, entries: Sequence[dict[str, Any]], keys: Sequence[_ScoreKey | None]
) -> list[Row]:
    """An entry holds the fields of `Row` that come from the submission and its entrant."""
    scores, by_size = _read_scores(session, keys), scoring.tie_break is TieBreak.BYTES
    ranked = [
        Competitor(score.scores, entry["baseline"], entry["bytes"] * by_size, score.fields["exact"])
        for entry, score in zip(entries, scores, strict=True)
    ]
    return [
        Row(
            **entries[place.index],
            **scores[place.index].fields,
            rank=place.rank,
            rank_range=place.rank_range,
            beats=[entries[index]["name"] for index in place.beats],
        )
        for place in _places(keys, ranked, scoring.rules.penalty)
    ]


@cached(
    LRUCache(16),
    key=lambda keys, entries, _: (*keys, *((entry.baseline, entry.tie_break) for entry in entries)),
    lock=threading.Lock(),
)
def _places(keys: Sequence[_ScoreKey | None], entries: Sequence[Competitor], penalty: int) -> list[Place]:
    """Cached, because comparing every pair is most of the work, and a rename or a freeze changes no pair."""
    return rank(entries, penalty)


def _read_scores(session: Session, keys: Sequence[_ScoreKey | None]) -> list[_Score]:
    with _scores_lock:
        known = {key: _scores[key] for key in keys if key and key in _scores}
    missing = {key.evaluation: key for key in keys if key and key not in known}
    evaluations = read_evaluations(session, list(missing))
    for evaluation, sample in zip(evaluations, read_samples(session, evaluations), strict=True):
        key = missing[evaluation.id]
        known[key] = _score(evaluation, sample, key.penalty)
        with _scores_lock:
            _scores[key] = known[key]
    return [known[key] if key else _NO_SCORE for key in keys]


def _score(evaluation: Evaluation, sample: Sample, penalty: int) -> _Score:
    fields = row_totals(evaluation.tally, penalty) | {"cpu_seconds": round(evaluation.cpu_seconds, 3)}
    smallest = np.min_scalar_type(-1 - np.abs(sample.scores).max())
    return _Score(np.asarray(sample.scores, smallest), fields)
