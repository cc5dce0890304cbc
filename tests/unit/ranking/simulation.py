"""Contests between made-up bots whose true means are known."""

import math
from functools import cache

import numpy as np

from judge.outcomes import SCORE_UNIT
from judge.ranking.paired import Sample, compare
from judge.ranking.standings import Competitor, rank

PENALTY = 20
TRIALS = 1_000


def raw(costs):
    """A sample whose scores are its costs."""
    return Sample(costs, SCORE_UNIT * np.asarray(costs, np.int64))


@cache
def _urn(mean):
    """65,536 costs from 1 to 10, in binomial shares, whose mean is within 0.0001 of `mean`. Urns are quick to draw."""
    chance = (mean - 1) / 9
    shares = np.cumsum([math.comb(9, k) * chance**k * (1 - chance) ** (9 - k) for k in range(10)])
    return (1 + np.searchsorted(shares, (np.arange(2**16) + 0.5) / 2**16)).astype(np.int16)


def ordinary(generator, means, cases):
    """A row of costs for each true mean. The paired standard deviation is 2.1 near a mean of 5.6."""
    draws = generator.integers(0, 2**16, (len(means), cases), np.uint16)
    return np.array([_urn(mean).take(row) for mean, row in zip(means, draws, strict=True)])


def rarely_failing(generator, rates, cases):
    """Bots with a true mean of 5.015: each loses its share of the cases, and is a guess slower in enough others."""
    rates, luck = np.array(rates)[:, None], generator.random((len(rates), cases))
    return np.where(luck < rates, PENALTY, 5 + (luck > 1 - (0.015 - 15 * rates)))


def all_or_nothing(generator, bots, cases):
    """Each case costs 0 or the penalty, by the toss of a coin."""
    return PENALTY * generator.integers(0, 2, (bots, cases))


def _field(means, cases):
    return means, lambda generator: ordinary(generator, means, cases)


FIELDS = {
    "10 equal bots, 500 cases": _field([5.6] * 10, 500),
    "10 bots 0.01 apart, 500 cases": _field([5.6 + 0.01 * step for step in range(10)], 500),
    "10 bots 0.2 apart, 500 cases": _field([4.6 + 0.2 * step for step in range(10)], 500),
    "10 equal bots that lose 0 to 0.1% of 1,000 cases": (
        [5.015] * 10,
        lambda generator: rarely_failing(generator, [0, 0, 0, 0, 0.0002, 0.0005, 0.0005, 0.001, 0.001, 0.001], 1_000),
    ),
    "2 equal bots, all or nothing in 4 cases": ([10] * 2, lambda generator: all_or_nothing(generator, 2, 4)),
    "2 equal bots, all or nothing in 1,000 cases": ([10] * 2, lambda generator: all_or_nothing(generator, 2, 1_000)),
}


def ranges(costs):
    """The rank range of each row of `costs`."""
    places = rank([Competitor(raw(row).scores, baseline=False) for row in costs], PENALTY)
    return [place.rank_range for place in sorted(places, key=lambda place: place.index)]


def coverage(field, ranges_of=ranges):
    """For each row, the share of trials in which its range held every place that it truly shares."""
    (means, draw), generator = FIELDS[field], np.random.default_rng(1)
    best = [1 + sum(other < mean for other in means) for mean in means]
    worst = [sum(other <= mean for other in means) for mean in means]
    found = np.array([ranges_of(draw(generator)) for _ in range(TRIALS)])
    return ((found[:, :, 0] <= best) & (found[:, :, 1] >= worst)).mean(axis=0)


def by_plain_normal_test(first, second):
    differences = first - second
    return abs(differences.mean()) > 1.96 * differences.std(ddof=1) / len(differences) ** 0.5


def by_compare(first, second):
    return compare(raw(first), raw(second), PENALTY).verdict != "too_close"


def by_ranges(first, second):
    return ranges([first, second]) != [(1, 2), (1, 2)]


def equal_pair_told_apart(tells_apart):
    """The share of trials, for two bots with equal means of which one loses 0.1% of 1,000 cases."""
    generator = np.random.default_rng(2)
    return sum(tells_apart(*rarely_failing(generator, [0, 0.001], 1_000)) for _ in range(TRIALS)) / TRIALS


def close_pair_told_apart(trials):
    """The share of trials in which bots of 5.53 and 5.68 get separate ranges, among 200 entrants at 10,000 cases."""
    generator = np.random.default_rng(3)
    # The others are far from both, so the pair's ranges overlap only if the pair itself is not told apart.
    others = list(ordinary(generator, [4.5] * 99 + [6.5] * 99, 10_000))
    found = (ranges([*ordinary(generator, [5.53, 5.68], 10_000), *others])[:2] for _ in range(trials))
    return sum(pair == [(100, 100), (101, 101)] for pair in found) / trials
