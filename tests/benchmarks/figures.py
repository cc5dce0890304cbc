"""Timing, and the rows of the table."""

import os
import time
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median

CORES = sorted(os.sched_getaffinity(0))


@dataclass(frozen=True)
class Figure:
    label: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self):
        return self.value < (self.at_least or 0) or self.value > (self.at_most or self.value)

    def row(self):
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = "".join(f"{name} {bound:,}" for name, bound in bounds.items() if bound)
        return f"| {self.label} | {value} {self.unit} | {target}{': **missed**' * self.missed} |"


@contextmanager
def on_cores(count):
    """For this process and those that it starts."""
    assert len(CORES) >= count, f"This needs {count} cores."
    os.sched_setaffinity(0, CORES[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, CORES)


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


class Rounds:
    """Each round takes one of every measure, so that a machine whose speed drifts spoils no ratio."""

    def __init__(self, repeats, measures):
        self._taken = [{name: measure() for name, measure in measures.items()} for _ in range(repeats)]

    def __getitem__(self, name):
        return median(each[name] for each in self._taken)

    def ratio(self, above, below):
        return median(each[above] / each[below] for each in self._taken)
