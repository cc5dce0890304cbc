"""The leaderboard, derived from the stored outcomes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from judge.contests.counting import View, counted, finals
from judge.contests.memo import Memo
from judge.contests.states import state_at
from judge.games import CaseSet
from judge.ranking import Tally
from judge.ranking.standings import Entry, Place, rank
from judge.scheduling import read_costs
from judge.schemas import Leaderboard, Row
from judge.store.models import Evaluation, Scoring, Status, Submission, TieBreak, utc_now

_rankings: Memo[Hashable, list[Place]] = Memo(64)


@dataclass(frozen=True)
class Standing:
    """A counted submission, with the evaluation that gives it its score."""

    submission: Submission
    evaluation: Evaluation | None


def leaderboard(session: Session, view: View, case_set: CaseSet | None = None) -> Leaderboard:
    contest, case_set = view.contest, case_set or view.case_set
    scoring = view.rejudge or contest
    entries = provisional_standings(session, view)
    rows = _rows(session, scoring, entries)
    if case_set is CaseSet.FINAL:
        before = {row.submission: row.rank for row in rows}
        rows = _rows(session, scoring, final_standings(session, view, entries))
        for row in rows:
            row.provisional_rank = before[row.submission]
    return Leaderboard(
        contest=contest.slug,
        title=contest.title,
        state=state_at(contest, utc_now()),
        set=case_set,
        frozen=view.frozen_at is not None,
        rows=rows,
    )


def provisional_standings(session: Session, view: View) -> list[Standing]:
    """In the order they were submitted."""
    found = counted(session, view)
    return [Standing(each.submission, each) for each in found if not each.submission.entrant.disqualified]


def final_standings(session: Session, view: View, provisional: Sequence[Standing]) -> list[Standing]:
    last = {number: tries[-1] for number, tries in finals(session, view).items() if tries[-1].status is Status.JUDGED}
    return [Standing(entry.submission, last.get(entry.submission.id)) for entry in provisional]


def _rows(session: Session, scoring: Scoring, entries: Sequence[Standing]) -> list[Row]:
    return [_row(place, entries, scoring.rules.penalty) for place in _places(session, scoring, entries)]


def _places(session: Session, scoring: Scoring, entries: Sequence[Standing]) -> list[Place]:
    """A judged evaluation never changes, so its ranking is kept. Requests that want the same one wait for the first."""
    stamps = tuple(each.evaluation and (each.evaluation.id, each.evaluation.finished_at) for each in entries)
    baselines = tuple(each.submission.entrant.baseline is not None for each in entries)
    key = scoring.rules.penalty, scoring.tie_break, stamps, baselines

    def ranked() -> list[Entry]:
        costs = iter(read_costs(session, [each.evaluation for each in entries if each.evaluation]))
        return [
            Entry(
                costs=next(costs) if each.evaluation else None,
                baseline=baseline,
                tie_break=each.submission.source_bytes if scoring.tie_break is TieBreak.BYTES else 0,
            )
            for each, baseline in zip(entries, baselines, strict=True)
        ]

    return _rankings.get({key: None}, lambda _: {key: rank(ranked(), scoring.rules.penalty)})[key]


def _row(place: Place, entries: Sequence[Standing], penalty: int) -> Row:
    submission, evaluation = entries[place.index].submission, entries[place.index].evaluation
    tally = evaluation.tally if evaluation else Tally()
    return Row(
        rank=place.rank,
        name=submission.entrant.name,
        baseline=submission.entrant.baseline is not None,
        games=tally.games,
        solved=tally.solved,
        solved_share=tally.solved / tally.games if evaluation else None,
        cost=tally.cost if evaluation else None,
        interval=tally.interval(penalty) if evaluation else None,
        rank_range=place.rank_range,
        beats=[entries[index].submission.entrant.name for index in place.beats],
        worst=max((cost for _, cost in tally.counts), default=None),
        cpu_seconds=round(evaluation.cpu_seconds, 3) if evaluation else 0,
        language=submission.language,
        bytes=submission.source_bytes,
        entrant=submission.entrant_id,
        submission=submission.id,
        submitted_at=submission.created_at,
    )
