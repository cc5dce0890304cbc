"""The chart of the leaders over time, laid out for templates/board/timeline.html."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from statistics import median_high

from judge.schemas.standings import History, Row, Trail
from judge.web.pages.board.scales import Scale

_LAST_AT = 94
"""Where the newest score stands. The lines run on from there to their labels."""
_LABEL_GAP = 10


@dataclass(frozen=True)
class Line:
    trail: Trail
    points: list[tuple[float, float]]
    label_at: float

    @property
    def path(self) -> str:
        """In steps: a score stands until the next one replaces it."""
        (x, y), *rest = self.points
        return f"M{x} {y}" + "".join(f"H{x}V{y}" for x, y in rest) + f"H97L100 {self.label_at}"


@dataclass(frozen=True)
class Timeline:
    lines: list[Line]
    scale: Scale
    baselines: list[tuple[float, str]]
    first: datetime
    last: datetime
    cut: bool
    """Whether some scores are off the scale."""


def timeline(history: History, baselines: Sequence[Row]) -> Timeline | None:
    """None until there are two scores."""
    scores = [score for trail in history.leaders for score in trail.scores]
    if len(scores) < 2:
        return None
    first, last = min(score.submitted_at for score in scores), max(score.submitted_at for score in scores)
    costs, latest = [score.score for score in scores], [trail.scores[-1].score for trail in history.leaders]
    reach = median_high(costs) + 4 * (median_high(costs) - min(costs))  # A first try can be far behind.
    scale = Scale.around([*latest, *(cost for cost in costs if cost <= reach)])

    def across(moment: datetime) -> float:
        return round(1 + (_LAST_AT - 1) * ((moment - first) / (last - first) if last > first else 0), 2)

    labels = _spaced_out([scale.at(cost) for cost in latest])
    lines = [
        Line(trail, [(across(score.submitted_at), scale.at(score.score)) for score in trail.scores], label)
        for trail, label in zip(history.leaders, labels, strict=True)
    ]
    marks: list[tuple[float, str]] = []
    for row in baselines:
        at = 0 if row.score is None else scale.at(row.score)
        if 0 < at < 100 and (not marks or at - marks[-1][0] >= _LABEL_GAP):
            marks.append((at, row.name))
    return Timeline(lines, scale, marks, first, last, cut=max(costs) > scale.high)


def _spaced_out(positions: Sequence[float]) -> list[float]:
    """Moved as little as keeps their labels from covering each other."""
    moved, floor = list(positions), 0.0
    for done, index in enumerate(sorted(range(len(moved)), key=moved.__getitem__), 1):
        moved[index] = round(min(max(moved[index], floor), 100 - (len(moved) - done) * _LABEL_GAP), 2)
        floor = moved[index] + _LABEL_GAP
    return moved
