"""From who is on a board to its rows. A judged evaluation never changes, so only what is new is read and worked out."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from sqlalchemy.orm import Session

from judge.ranking.paired import Costs
from judge.ranking.standings import Entry, Place, rank
from judge.scheduling.results import read_costs, read_evaluations
from judge.schemas import Row
from judge.store.models import Evaluation, Scoring, TieBreak


class Seat(NamedTuple):
    """All that a row depends on."""

    submission: int
    entrant: int
    name: str
    baseline: bool
    organiser: bool
    language: str
    bytes: int
    submitted_at: datetime
    evaluation: int | None
    finished_at: datetime | None
    """Of the evaluation. Another database, such as a restored one, may have given its id to another."""
    provisional_rank: int | None = None

    @property
    def result(self) -> tuple[int | None, datetime | None]:
        return self.evaluation, self.finished_at


@dataclass(frozen=True)
class _Score:
    costs: Costs | None = None
    games: int = 0
    solved: int = 0
    cost: float | None = None
    interval: tuple[float, float] | None = None
    worst: int | None = None
    cpu_seconds: float = 0


class BoardRows:
    """One board's. Those who ask while it is being worked out wait for that."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._terms: tuple[int, TieBreak] | None = None
        self._scores: dict[object, _Score] = {}
        self._seats: Sequence[Seat] = ()
        self._places: list[Place] = []
        self._rows: list[Row] = []

    def of(self, session: Session, scoring: Scoring, seats: Sequence[Seat]) -> list[Row]:
        """While nothing changes it is the same list, which is shared and must not be altered."""
        terms = scoring.rules.penalty, scoring.tie_break
        with self._lock:
            if terms != self._terms:
                self._terms, self._scores, self._seats, self._places, self._rows = terms, {}, (), [], []
            if seats != self._seats:
                self._update(session, seats, *terms)
            return self._rows

    def _update(self, session: Session, seats: Sequence[Seat], penalty: int, tie_break: TieBreak) -> None:
        new = [seat.evaluation for seat in seats if seat.evaluation and seat.result not in self._scores]
        evaluations = read_evaluations(session, new)
        known = self._scores | {
            (evaluation.id, evaluation.finished_at): _score(evaluation, costs, penalty)
            for evaluation, costs in zip(evaluations, read_costs(session, evaluations), strict=True)
        }
        scores = [known[seat.result] if seat.evaluation else _Score() for seat in seats]
        places = self._places
        if list(map(_ranked_by, seats)) != list(map(_ranked_by, self._seats)):
            entries = [
                Entry(score.costs, seat.baseline, seat.bytes if tie_break is TieBreak.BYTES else 0)
                for seat, score in zip(seats, scores, strict=True)
            ]
            places = rank(entries, penalty)
        self._rows = [_row(place, seats, scores[place.index]) for place in places]
        self._scores = {seat.result: score for seat, score in zip(seats, scores, strict=True)}
        self._seats, self._places = seats, places


def _ranked_by(seat: Seat) -> object:
    return seat.result, seat.baseline, seat.bytes


def _score(evaluation: Evaluation, costs: Sequence[int], penalty: int) -> _Score:
    tally = evaluation.tally
    worst = max(cost for _, cost in tally.counts)
    return _Score(
        np.asarray(costs).astype(np.min_scalar_type(worst)),
        tally.games,
        tally.solved,
        tally.cost,
        tally.interval(penalty),
        worst,
        round(evaluation.cpu_seconds, 3),
    )


def _row(place: Place, seats: Sequence[Seat], score: _Score) -> Row:
    seat = seats[place.index]
    return Row(
        rank=place.rank,
        name=seat.name,
        baseline=seat.baseline,
        organiser=seat.organiser,
        games=score.games,
        solved=score.solved,
        solved_share=score.solved / score.games if score.games else None,
        cost=score.cost,
        interval=score.interval,
        rank_range=place.rank_range,
        beats=[seats[index].name for index in place.beats],
        worst=score.worst,
        cpu_seconds=score.cpu_seconds,
        language=seat.language,
        bytes=seat.bytes,
        entrant=seat.entrant,
        submission=seat.submission,
        submitted_at=seat.submitted_at,
        provisional_rank=seat.provisional_rank,
    )
