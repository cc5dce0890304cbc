"""Scales for the board's drawings. A position is a percentage, so that a drawing stretches and its text does not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_low

MOST_TICKS = 6
_MARGIN = 0.05


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "Scale":
        low, high = min(values), max(values)
        margin = (high - low) * _MARGIN or 0.5
        return cls(low - margin, high + margin)

    @classmethod
    def of_intervals(cls, intervals: Sequence[tuple[float, float]], kept: Sequence[float] = ()) -> "Scale":
        """Wide enough for the field and for `kept`. What is far behind is left off, or the rest would be one dot."""
        lows = [low for low, _ in intervals]
        middle, width = median_low(lows), median_low(high - low for low, high in intervals)
        reach = middle + max(3 * (middle - min(lows)), 5 * width)
        return cls.around(
            [min(lows), *kept, *(min(high, reach + 2 * width) for low, high in intervals if low <= reach)]
        )

    def at(self, value: float) -> float:
        """What is off the scale is put at its end."""
        return round(min(100.0, max(0.0, 100 * (value - self.low) / (self.high - self.low))), 2)

    @cached_property
    def ticks(self) -> list[tuple[float, str]]:
        """The positions and labels of some round numbers."""
        least = (self.high - self.low) / MOST_TICKS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        digits = max(0, -math.floor(math.log10(step) + 1e-9))
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.at(count * step), f"{count * step:.{digits}f}") for count in counts]
