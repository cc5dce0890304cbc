import random

import numpy as np
import pytest

from judge.ranking import paired
from judge.ranking.paired import Sample, most_different
from tests.unit.ranking.simulation import raw


def compare(first, second, penalty, **options):
    return paired.compare(raw(first), raw(second), penalty, **options)


def test_a_worked_example():
    result = compare([4] * 300 + [5] * 600 + [20] * 100, [6] * 300 + [5] * 600 + [5] * 100, 20)
    assert (result.games, result.wins, result.ties, result.losses) == (1_000, 300, 600, 100)
    assert (result.difference, result.verdict, result.cases_needed) == (0.9, "worse", None)
    # The guard is 1.96^4 / 7 * 14.7^2 = 455.5, and the spread 23,700 - 810 + 455.5 = 23,345.5.
    # (10 + 1.96 * sqrt((100 + 996.16 * 23,345.5) / 1,000)) / 996.16 = 0.3101
    assert result.interval == pytest.approx((0.5899, 1.2101), abs=1e-4)


def test_scores_decide_and_costs_count_the_wins():
    result = paired.compare(Sample([4] * 500, [600] * 500), Sample([5] * 500, [550] * 500), 20)
    assert (result.difference, result.verdict, result.wins) == (0.5, "worse", 500)


@pytest.mark.parametrize(
    ("total", "verdict", "sentence"),
    [
        (6_743, "better", "A is better than B, by exactly 20 over all secrets, or 0.010 a case."),
        (6_722, "worse", "A is worse than B, by exactly 1 over all secrets, or less than 0.001 a case."),
        (6_723, "equal", "A and B are exactly equal: their totals over all secrets are the same."),
    ],
)
def test_exact_scores_need_no_test(total, verdict, sentence):
    first, second = (raw([4] * (each - 3 * 1_991) + [3] * (4 * 1_991 - each)) for each in (6_723, total))
    result = paired.compare(first._replace(exact=True), second._replace(exact=True), 20)
    assert (result.verdict, result.exact, result.cases_needed) == (verdict, True, None)
    assert (result.interval, result.sentence("A", "B")) == ((result.difference,) * 2, sentence)
    assert paired.compare(first._replace(exact=True), second, 20).verdict == "too_close"


def test_after_every_secret_no_more_cases_are_asked_for():
    result = compare([5, 5], [5, 4], 20, every_secret=True)
    assert result.cases_needed is None
    assert result.sentence("A", "B") == "A and B are too close to tell. B leads by 0.500 a case."


@pytest.mark.parametrize(
    ("first", "second", "sentence"),
    [
        ([4] * 100, [6] * 100, "A is better than B, by 2.000 a case."),
        ([6] * 100, [4] * 100, "A is worse than B, by 2.000 a case."),
        ([4, 6], [4, 6], "A and B are too close to tell: they cost the same in every case."),
        ([4, 6], [6, 4], "A and B are too close to tell: their scores are equal."),
        (
            [5],
            [4],
            "A and B are too close to tell. B leads by 1.000 a case; if that is real, about 65 cases would tell.",
        ),
    ],
)
def test_the_sentence(first, second, sentence):
    assert compare(first, second, 20).sentence("A", "B") == sentence


def test_a_tiny_lead_is_not_called_zero():
    assert "leads by less than 0.001 a case" in compare([4] + [5] * 9_999, [5] * 10_000, 20).sentence("A", "B")


@pytest.mark.parametrize("penalty", [1, 20, 1_000])
def test_a_few_cases_never_decide(penalty):
    verdicts = [compare([0] * cases, [penalty] * cases, penalty).verdict for cases in range(1, 8)]
    assert verdicts == ["too_close"] * 6 + ["better"]
    assert compare([0], [penalty], penalty).interval == (-penalty, penalty)


def test_the_interval_the_verdict_and_the_mirror_image_agree():
    generator, verdicts = random.Random(1), set()
    for _ in range(500):
        cases, penalty = generator.randint(1, 80), generator.choice([1, 3, 20])
        tops = generator.choices(range(penalty + 1), k=2)
        first, second = ([generator.randint(0, top) for _ in range(cases)] for top in tops)
        result, mirror = compare(first, second, penalty), compare(second, first, penalty)
        low, high = result.interval
        assert -penalty <= low <= result.difference <= high <= penalty
        assert result.verdict == ("better" if high < 0 else "worse" if low > 0 else "too_close")
        assert (mirror.interval, mirror.wins, mirror.cases_needed) == (
            (-high, -low),
            result.losses,
            result.cases_needed,
        )
        assert result.cases_needed is None or result.cases_needed > cases
        verdicts.add(result.verdict)
    assert len(verdicts) == 3


def test_small_unsigned_costs_do_not_wrap():
    first, second = np.full(1_000, 1, np.uint8), np.full(1_000, 200, np.uint8)
    expected = paired.compare(*(Sample([cost] * 1_000, [cost] * 1_000) for cost in (1, 200)), 200)
    assert paired.compare(Sample(first, first), Sample(second, second), 200) == expected


def test_the_most_different_cases():
    first, second = [5, 20, 5, 3, 7], [5, 4, 7, 20, 5]
    assert most_different(first, second, 9) == [3, 1, 2, 4]
    assert most_different(first, second, 2) == [3, 1]


@pytest.mark.parametrize(("first", "second"), [([], []), ([1], [1, 2])])
def test_other_cases_cannot_be_compared(first, second):
    with pytest.raises(ValueError, match="the same cases"):
        compare(first, second, 20)
