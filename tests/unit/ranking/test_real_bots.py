"""The stated confidence, against real bots of which some crash rarely. A quick version of `real_bots`."""

from collections import Counter

import pytest

from judge.ranking import confidence
from tests.unit.ranking import real_bots
from tests.unit.ranking.real_bots import Field

TRIALS = 300
WORDS = Field("guess-the-word", ("fewest zeros",), 20, 1_000)
COSTLY = Field("guess-the-word", ("fewest zeros",), 1_000, 1_000)
WORDLE = Field("wordle", ("information",), 20, 1_000)


@pytest.mark.parametrize(("field", "cases"), [(WORDS, 1_000), (COSTLY, 1_000), (WORDLE, 20), (WORDLE, 1_000)], ids=str)
def test_intervals_and_rank_ranges_cover(field, cases):
    assert min(real_bots.mean_coverage(field, cases, TRIALS)) >= 0.95
    assert real_bots.difference_coverage(field, cases, TRIALS) >= 0.95
    assert real_bots.range_coverage(field, cases, TRIALS) >= 0.95


def test_they_would_not_cover_without_the_allowance_for_lost_cases(monkeypatch):
    monkeypatch.setattr(confidence, "variance_guard", lambda _reach, _z: 0)
    monkeypatch.setattr(confidence, "continuity", lambda _penalty: 0)
    assert max(real_bots.mean_coverage(COSTLY, 1_000, TRIALS)) < 0.9


def ends(field, gap, **options):
    found = real_bots.until_decided(field, 100, gap, most=32_000, **options)
    return Counter(comparison.verdict if stop == "decided" else stop for comparison, stop in found)


@pytest.mark.parametrize("field", [WORDS, COSTLY, WORDLE], ids=str)
def test_until_decided_seldom_names_a_winner_between_equal_bots(field):
    counts = ends(field, 0)
    assert counts["within"] + counts["most_cases"] >= 95


def test_until_decided_finds_a_real_gap_and_does_not_call_it_small():
    assert ends(WORDS, 0.03)["better"] >= 95
    assert ends(WORDS, 0.021, within=0.02)["within"] <= 5
    assert ends(WORDS, 0, within=0.03)["within"] >= 95
