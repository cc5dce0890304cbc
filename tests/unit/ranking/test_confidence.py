"""The stated confidence, against simulated bots whose true means are known."""

from collections import Counter

import numpy as np
import pytest

from judge.outcomes import Verdict
from judge.ranking import Tally, standings
from judge.ranking.confidence import RISK, critical_value
from judge.ranking.paired import Sample, compare
from tests.unit.ranking import simulation
from tests.unit.ranking.simulation import PENALTY, TRIALS, ordinary, raw

# 95%, less two standard errors of a share of so many trials.
LEAST_COVERAGE = 0.95 - 2 * (0.95 * 0.05 / TRIALS) ** 0.5


def worst_risk(cases, intervals):
    """The highest chance, over all rates of loss, that the interval misses. Item k is for a sample with k losses.

    It is highest just beyond an interval's end. Rates that could give more losses than there are items are left out.
    """
    low, high = np.array(intervals).T
    lost, rates = np.arange(len(intervals)), np.concatenate((low - 1e-12, high + 1e-12))
    rates = rates[(rates > 0) & (rates < (1 if len(lost) > cases else 0.7 * len(lost) / cases))][:, None]
    ways = np.concatenate(([0], np.log((cases + 1 - lost[1:]) / lost[1:]).cumsum()))
    chances = np.exp(ways + lost * np.log(rates) + (cases - lost) * np.log1p(-rates))
    return (chances * ((rates < low) | (rates > high))).sum(axis=1).max(initial=0)


@pytest.mark.parametrize("comparisons", [1, 2, 13, 199])
@pytest.mark.parametrize(("solved", "penalty"), [(0, 20), (5, 20), (3, 1_000)])
def test_the_risk_is_kept_at_every_rate_of_loss(solved, penalty, comparisons):
    """Exactly, by the binomial law, for a bot whose every case costs `solved` or the penalty."""
    for cases in (5, 10, 20, 50, 200, 500, 1_000, 10_000, 1_000_000):
        counts = (
            Counter({(Verdict.SOLVED, solved): cases - lost, (Verdict.CRASHED, penalty): lost})
            for lost in range(min(cases, 500) + 1)
        )
        intervals = np.array([Tally(each).interval(penalty, comparisons) for each in counts])
        assert worst_risk(cases, (intervals - solved) / (penalty - solved)) <= RISK / comparisons, cases


@pytest.mark.parametrize("cases", [20, 200, 2_000])
def test_the_paired_risk_is_kept_at_every_rate_of_loss(cases):
    samples = (raw(1_000 * (np.arange(cases) < lost)) for lost in range(min(cases, 500) + 1))
    intervals = np.array([compare(sample, raw(np.zeros(cases, int)), 1_000).interval for sample in samples])
    assert RISK / 4 < worst_risk(cases, intervals / 1_000) <= RISK


def test_scores_that_are_two_hundredths_apart_are_told_apart_in_4_800_cases():
    generator, costs = np.random.default_rng(6), np.zeros(4_800, int)

    def tells():
        scores = generator.normal([[560], [562]], 33 / 2**0.5, (2, 4_800)).round().astype(int)
        return compare(Sample(costs, scores[0]), Sample(costs, scores[1]), PENALTY).verdict == "better"

    assert sum(tells() for _ in range(500)) >= 400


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
    intervals = (compare(*map(raw, ordinary(generator, [5, 5.5], 500)), PENALTY).interval for _ in range(TRIALS))
    assert sum(low <= -0.5 <= high for low, high in intervals) / TRIALS >= LEAST_COVERAGE


def test_the_cases_said_to_be_needed_do_tell_and_a_quarter_of_them_do_not():
    generator = np.random.default_rng(5)
    # A difference of -0.2 with the spread of two ordinary bots.
    needed = compare(raw([3, 7] * 40 + [3] * 14 + [7] * 6), raw([5] * 94 + [5] * 4 + [7] * 2), PENALTY).cases_needed

    def share_told(cases):
        return sum(simulation.by_compare(*ordinary(generator, [5.5, 5.7], cases)) for _ in range(200)) / 200

    assert share_told(needed) > 0.7
    assert share_told(needed // 4) < 0.3
