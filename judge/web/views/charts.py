"""Where the marks of a submission's charts go. Positions are percentages of the plot, from its top left."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judge.ranking.bins import cost_bins
from judge.schemas.submissions import SubmissionBrief, Summary

MOST_LABELS = 12
MOST_BASELINES = 4


@dataclass(frozen=True)
class Tick:
    at: float
    label: str


@dataclass(frozen=True)
class Column:
    label: str
    labelled: bool
    lost: bool
    x: float
    shares: list[float]
    """Of all cases, in percent: the submission's own, then each baseline's."""
    tops: list[float]


@dataclass(frozen=True)
class Histogram:
    columns: list[Column]
    width: float
    ticks: list[Tick]
    baselines: list[tuple[str, Summary]]


@dataclass(frozen=True)
class Point:
    submission: SubmissionBrief
    labelled: bool
    x: float
    y: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class History:
    points: list[Point]
    ticks: list[Tick]
    baseline: Tick | None


def histogram(own: Summary, baselines: Mapping[str, Summary]) -> Histogram:
    shown = list(baselines.items())[:MOST_BASELINES]
    series = [own, *(summary for _, summary in shown)]
    costs = [cost for each in series for cost in each.histogram]
    counts = {
        label: [sum(each.histogram.get(cost, 0) for cost in run) for each in series]
        for label, run in cost_bins(costs).items()
    }
    counts["Lost"] = [each.games - each.solved for each in series]
    shares = [[100 * count / each.games for count, each in zip(row, series, strict=True)] for row in counts.values()]
    marks = _round_marks(0, max(map(max, shares)))
    has_ranges = any(not label.isalnum() for label in counts)  # Their labels are three times as wide.
    width, every = 100 / len(counts), math.ceil(len(counts) * (3 if has_ranges else 1) / MOST_LABELS)
    columns = [
        Column(
            label,
            labelled=(len(counts) - 1 - index) % every == 0,
            lost=index == len(counts) - 1,
            x=round(width * (index + 0.5), 2),
            shares=row,
            tops=[_height(share, marks) for share in row],
        )
        for index, (label, row) in enumerate(zip(counts, shares, strict=True))
    ]
    return Histogram(columns, width, [Tick(_height(mark, marks), f"{mark:g}%") for mark in marks], shown)


def history(submissions: Sequence[SubmissionBrief], baselines: Mapping[str, Summary]) -> History | None:
    """In the order sent and evenly spaced, since attempts come in bursts. It takes two to make a history."""
    scored = [(each, each.summary) for each in sorted(submissions, key=lambda each: each.id) if each.summary]
    if len(scored) < 2:
        return None
    best = min(baselines.items(), key=lambda pair: pair[1].score, default=None)
    values = [end for _, summary in scored for end in summary.score_interval] + ([best[1].score] if best else [])
    marks, every = _round_marks(min(values), max(values)), math.ceil(2 * len(scored) / MOST_LABELS)
    points = [
        Point(
            submission,
            labelled=(len(scored) - 1 - index) % every == 0,
            x=round(100 * (index + 0.5) / len(scored), 2),
            y=_height(summary.score, marks),
            interval=(_height(summary.score_interval[0], marks), _height(summary.score_interval[1], marks)),
        )
        for index, (submission, summary) in enumerate(scored)
    ]
    line = Tick(_height(best[1].score, marks), best[0]) if best else None
    return History(points, [Tick(_height(mark, marks), f"{mark:g}") for mark in marks], line)


def _round_marks(low: float, high: float) -> list[float]:
    """A few round values that span the two."""
    rough = max(high - low, 0.01) / 5
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [round(step * count, 6) for count in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _height(value: float, marks: Sequence[float]) -> float:
    return round(100 * (marks[-1] - value) / (marks[-1] - marks[0]), 2)
