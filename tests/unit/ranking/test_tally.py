import random
from dataclasses import replace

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


def test_scores_add_up_and_have_their_own_interval():
    outcomes = [Outcome(Verdict.SOLVED, cost, luck=100 * cost - score) for cost, score in ((2, 450), (9, 550))] * 500
    total = Tally.of(outcomes[:3]) + Tally.of(outcomes[3:])
    assert (total.cost, total.score, total.score_squares) == (5.5, 5, 500 * (450**2 + 550**2))
    assert total.interval(20) == tally(*[2, 9] * 500).interval(20)
    assert 4.9 < total.score_interval(20)[0] < 5 < total.score_interval(20)[1] < 5.1


def test_an_exact_mean_is_both_ends_of_its_interval():
    exact = replace(tally(3, 4), exact=True)
    assert exact.interval(20) == exact.score_interval(20) == (3.5, 3.5)
    assert not (exact + exact).exact


def test_ties_share_a_rank():
    places = rank([Competitor(costs, baseline=False) for costs in ([5, 6], [7, 7], [6, 5])], 20)
    assert {place.index: place.rank for place in places} == {0: 1, 1: 3, 2: 1}
