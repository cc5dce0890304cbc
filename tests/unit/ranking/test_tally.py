import random

from judge.outcomes import Outcome, Verdict
from judge.ranking import Tally
from judge.ranking.standings import Competitor, rank


def tally(*costs):
    return Tally.of([Outcome(Verdict.CRASHED if cost == 20 else Verdict.SOLVED, cost) for cost in costs])


def test_totals():
    total = tally(2, 4) + tally(4, 20)
    assert (total.games, total.solved, total.cost) == (4, 3, 7.5)
    assert total.histogram == {2: 1, 3: 0, 4: 2}
    assert total.verdicts == {"solved": 3, "crashed": 1}


def test_the_interval_covers_the_mean_even_when_penalties_are_rare():
    generator = random.Random(1)
    mean = 0.995 * 5 + 0.005 * 20
    samples = (tally(*generator.choices([5, 20], [0.995, 0.005], k=200)) for _ in range(500))
    assert sum(low <= mean <= high for low, high in (sample.interval(20) for sample in samples)) >= 475


def test_the_interval_stays_on_the_scale():
    assert tally(3).interval(20) == (0, 20)


def test_ties_share_a_rank():
    places = rank([Competitor(costs, baseline=False) for costs in ([5, 6], [7, 7], [6, 5])], 20)
    assert {place.index: place.rank for place in places} == {0: 1, 1: 3, 2: 1}
