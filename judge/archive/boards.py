"""Works out a leaderboard again from replayed scores, and compares leaderboards."""

from collections.abc import Mapping, Sequence
from datetime import UTC

from judge.archive import format1
from judge.archive.findings import Findings, Where
from judge.archive.replay import Score
from judge.games import CaseSet
from judge.ranking.standings import Competitor, rank, row_totals
from judge.schemas.standings import Leaderboard, Row
from judge.schemas.terms import ContestTerms

_SCORE_FIELDS = ("score", "score_interval", "exact")
_SUBMISSION_FIELDS = ("name", "baseline", "language", "bytes", "entrant", "submitted_at")


def check_totals(where: Where, row: Row, score: Score | None, penalty: int, format: int, findings: Findings) -> None:
    totals = row_totals(score.tally if score else None, penalty)
    if format == 1:
        totals = {name: value for name, value in totals.items() if name not in _SCORE_FIELDS}
        totals["interval"] = format1.interval(score.tally, penalty) if score else None
    for name, value in totals.items():
        findings.expect(where, name, getattr(row, name), value)


def check_places(
    terms: ContestTerms,
    case_set: CaseSet,
    rows: Sequence[Row],
    scores: Mapping[int, Score],
    format: int,
    findings: Findings,
) -> dict[int, int | None]:
    """Returns each submission's true rank. A row that is not in `scores` has no score."""
    entered = sorted(rows, key=_submission_order)
    entries = [
        Competitor(
            scores[row.submission].scores if row.submission in scores else None,
            row.baseline,
            row.bytes if terms.tie_break == "bytes" else 0,
            row.submission in scores and scores[row.submission].tally.exact,
        )
        for row in entered
    ]
    listed = {row.submission: position for position, row in enumerate(rows, 1)}
    ranks, penalty = {}, terms.rules.penalty
    guard = format1.guard(penalty) if format == 1 else None
    for position, place in enumerate(rank(entries, penalty, guard), 1):
        row = entered[place.index]
        where = Where.of(row, case_set)
        findings.expect(where, "position", listed[row.submission], position)
        findings.expect(where, "rank", row.rank, place.rank)
        findings.expect(where, "rank_range", row.rank_range, place.rank_range)
        findings.expect(where, "beats", sorted(row.beats), sorted(entered[index].name for index in place.beats))
        ranks[row.submission] = place.rank
    return ranks


def _submission_order(row: Row) -> tuple[object, int]:
    time = row.submitted_at
    return time if time.tzinfo else time.replace(tzinfo=UTC), row.submission


def check_same_entries(final: Sequence[Row], provisional: Sequence[Row], findings: Findings) -> None:
    """Both boards are of the counted submissions."""
    earlier = {row.submission: row for row in provisional}
    for row in final:
        if before := earlier.pop(row.submission, None):
            for name in _SUBMISSION_FIELDS:
                where = Where.of(row, CaseSet.FINAL)
                findings.expect(where, name, getattr(row, name), getattr(before, name), "and on the provisional board")
        else:
            findings.fail(Where.of(row), "row", "it is on the final board, and not on the provisional one.")
    for row in earlier.values():
        findings.fail(Where.of(row), "row", "it is on the provisional board, and not on the final one.")


_FIXED = [name for name in Row.model_fields if name != "organiser"]
"""Roles change after a contest, and an archive may be older than that field."""


def check_live(stored: Leaderboard, live: Leaderboard, findings: Findings) -> None:
    source = "and the site shows"
    for name in Leaderboard.model_fields:
        if name != "rows":
            findings.expect(Where(), f"leaderboard.{name}", getattr(stored, name), getattr(live, name), source)
    findings.expect(Where(set=stored.set), "rows", len(stored.rows), len(live.rows), source)
    for row, shown in zip(stored.rows, live.rows, strict=False):
        # Another submission in this position differs in every field, and saying so once is enough.
        for name in _FIXED if row.submission == shown.submission else ("submission",):
            findings.expect(Where.of(row, stored.set), name, getattr(row, name), getattr(shown, name), source)
