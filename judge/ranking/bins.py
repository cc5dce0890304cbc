"""The bars of a histogram of costs."""

import math
from collections.abc import Collection

MOST_SINGLE_COSTS = 30
MOST_BINS = 20
STEP = 5


def cost_bins(costs: Collection[int]) -> dict[str, range]:
    """By label, from the lowest cost to the highest: one for each cost, or round ranges if there would be too many."""
    span = range(min(costs, default=1), max(costs, default=0) + 1)
    if len(span) <= MOST_SINGLE_COSTS:
        return {str(cost): range(cost, cost + 1) for cost in span}
    width = STEP * math.ceil(len(span) / MOST_BINS / STEP)
    starts = range(span.start - (span.start - 1) % width, span.stop, width)
    return {f"{max(start, 0)}-{start + width - 1}": range(start, start + width) for start in starts}
