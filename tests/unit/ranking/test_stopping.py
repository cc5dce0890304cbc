import numpy as np
import pytest

from judge.ranking.paired import compare
from judge.ranking.stopping import looks, why_stop
from tests.unit.ranking.simulation import all_or_nothing, raw


@pytest.mark.parametrize(
    ("most", "sizes"),
    [(1, [1]), (250, [250]), (251, [250, 251]), (1_000, [250, 500, 1_000]), (1_001, [250, 500, 1_000, 1_001])],
)
def test_the_looks_double_and_end_at_the_most(most, sizes):
    assert looks(most) == sizes


def test_why_it_stops():
    close, clear = (compare(raw([5] * 1_000), raw([cost] * 1_000), 20) for cost in (5, 6))
    assert why_stop(close, 0.005, 2_000) is None
    assert why_stop(close, 0.005, 1_000) == "most_cases"
    assert why_stop(close, close.interval[1], 1_000) == "within"
    assert why_stop(clear, 10, 1_000) == "decided"


def test_looks_that_did_not_share_the_risk_would_name_false_winners():
    generator, sizes = np.random.default_rng(1), looks(8_000)
    trials = [all_or_nothing(generator, 2, 8_000) for _ in range(300)]

    def share_decided(comparisons):
        return np.mean(
            [
                any(compare(*map(raw, costs[:, :size]), 20, comparisons).verdict != "too_close" for size in sizes)
                for costs in trials
            ]
        )

    assert share_decided(len(sizes)) <= 0.05 < 0.1 < share_decided(1)
