"""The stated confidence, against simulated bots whose true means are known."""

import numpy as np
import pytest

from judge.ranking import standings
from judge.ranking.paired import compare, critical_value
from tests.unit.ranking import simulation
from tests.unit.ranking.simulation import PENALTY, TRIALS, ordinary

# 95%, less two standard errors of a share of so many trials.
LEAST_COVERAGE = 0.95 - 2 * (0.95 * 0.05 / TRIALS) ** 0.5


@pytest.mark.parametrize("field", simulation.FIELDS)
def test_every_rows_range_covers_its_true_rank(field):
    assert simulation.coverage(field).min() >= LEAST_COVERAGE


def test_without_the_correction_the_ranges_would_not_cover(monkeypatch):
    monkeypatch.setattr(standings, "critical_value", lambda comparisons: critical_value(1))
    assert simulation.coverage("10 equal bots, 500 cases").max() < LEAST_COVERAGE


def test_rare_penalties_fool_the_plain_normal_test_and_not_ours():
    assert simulation.equal_pair_told_apart(simulation.by_plain_normal_test) > 0.3
    assert simulation.equal_pair_told_apart(simulation.by_compare) <= 0.05
    assert simulation.equal_pair_told_apart(simulation.by_ranges) <= 0.05


def test_close_bots_are_told_apart_among_200_entrants():
    first, second = ordinary(np.random.default_rng(1), [5.53, 5.68], 10_000)
    assert (first - second).std() == pytest.approx(2.1, abs=0.05)
    assert simulation.close_pair_told_apart(trials=10) >= 0.8


def test_the_interval_covers_the_true_difference():
    generator = np.random.default_rng(4)
    intervals = (compare(*ordinary(generator, [5, 5.5], 500), PENALTY).interval for _ in range(TRIALS))
    assert sum(low <= -0.5 <= high for low, high in intervals) / TRIALS >= LEAST_COVERAGE


def test_the_cases_said_to_be_needed_do_tell_and_a_quarter_of_them_do_not():
    generator = np.random.default_rng(5)
    # A difference of -0.2 with the spread of two ordinary bots.
    needed = compare([3, 7] * 40 + [3] * 14 + [7] * 6, [5] * 94 + [5] * 4 + [7] * 2, PENALTY).cases_needed

    def share_told(cases):
        return sum(simulation.by_compare(*ordinary(generator, [5.5, 5.7], cases)) for _ in range(200)) / 200

    assert share_told(needed) > 0.7
    assert share_told(needed // 4) < 0.3
