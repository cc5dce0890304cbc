import random

import numpy as np
import pytest

from judge.ranking.paired import compare, most_different


def test_a_worked_example():
    result = compare([4] * 300 + [5] * 600 + [20] * 100, [6] * 300 + [5] * 600 + [5] * 100, 20)
    assert (result.games, result.wins, result.ties, result.losses) == (1_000, 300, 600, 100)
    assert (result.difference, result.verdict, result.cases_needed) == (0.9, "worse", None)
    # 1.96 * sqrt((23,700 - 810 + 800) / (1,000 * 996.16)) = 0.3022
    assert result.interval == pytest.approx((0.5978, 1.2022), abs=1e-4)


@pytest.mark.parametrize(
    ("first", "second", "sentence"),
    [
        ([4] * 100, [6] * 100, "A is better than B, by 2.000 a case."),
        ([6] * 100, [4] * 100, "A is worse than B, by 2.000 a case."),
        ([4, 6], [4, 6], "A and B are too close to tell: they cost the same in every case."),
        ([4, 6], [6, 4], "A and B are too close to tell: their mean costs are equal."),
        (
            [5],
            [4],
            "A and B are too close to tell. B leads by 1.000 a case; if that is real, about 84 cases would tell.",
        ),
    ],
)
def test_the_sentence(first, second, sentence):
    assert compare(first, second, 20).sentence("A", "B") == sentence


def test_a_tiny_lead_is_not_called_zero():
    assert "leads by less than 0.001 a case" in compare([4] + [5] * 9_999, [5] * 10_000, 20).sentence("A", "B")


@pytest.mark.parametrize("penalty", [1, 20, 1_000])
def test_a_few_cases_never_decide(penalty):
    verdicts = [compare([0] * cases, [penalty] * cases, penalty).verdict for cases in range(1, 7)]
    assert verdicts == ["too_close"] * 5 + ["better"]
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
    assert compare(first, second, 200) == compare([1] * 1_000, [200] * 1_000, 200)


def test_the_most_different_cases():
    first, second = [5, 20, 5, 3, 7], [5, 4, 7, 20, 5]
    assert most_different(first, second, 9) == [3, 1, 2, 4]
    assert most_different(first, second, 2) == [3, 1]


@pytest.mark.parametrize(("first", "second"), [([], []), ([1], [1, 2])])
def test_other_cases_cannot_be_compared(first, second):
    with pytest.raises(ValueError, match="the same cases"):
        compare(first, second, 20)
