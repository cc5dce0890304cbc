import random
import subprocess
import sys
import tracemalloc
from statistics import NormalDist, fmean

import numpy as np
import pytest

from judge.ranking import standings
from judge.ranking.standings import Competitor, Place, rank


def entrant(cost, tie_break=0):
    return Competitor(None if cost is None else [100 * cost] * 200, False, tie_break)


def baseline(cost):
    return Competitor(None if cost is None else [100 * cost] * 200, True)


def test_ties_baselines_and_entries_with_no_score():
    entries = [entrant(None), entrant(9), entrant(5), baseline(7), entrant(5), baseline(None), entrant(None)]
    assert rank(entries, 20) == [
        Place(2, 1, (1, 2), (3,)),
        Place(4, 1, (1, 2), (3,)),
        Place(3, None, None, ()),
        Place(1, 3, (3, 3), ()),
        Place(0, 4, (4, 4), ()),
        Place(5, None, None, ()),
        Place(6, 4, (4, 4), ()),
    ]


def test_bytes_break_a_tie_and_nothing_else():
    places = rank([entrant(5, 900), entrant(5, 100), entrant(9, 1)], 20)
    assert [(place.index, place.rank, place.rank_range) for place in places] == [
        (1, 1, (1, 2)),
        (0, 2, (1, 2)),
        (2, 3, (3, 3)),
    ]


def test_the_smallest_contests():
    assert rank([], 20) == []
    assert rank([entrant(None)], 20) == [Place(0, 1, (1, 1), ())]
    assert rank([baseline(5)], 20) == [Place(0, None, None, ())]
    assert rank([Competitor([3], False)], 20) == [Place(0, 1, (1, 1), ())]
    assert rank([Competitor([1], False), Competitor([0], False)], 1) == [
        Place(1, 1, (1, 2), ()),
        Place(0, 2, (1, 2), ()),
    ]


@pytest.mark.parametrize("costs", [[[1], [1, 2]], [[]]])
def test_other_cases_cannot_be_ranked(costs):
    with pytest.raises(ValueError, match="the same cases"):
        rank([Competitor(row, False) for row in costs], 20)


def naive(entries, penalty):
    """docs/entrants/ranking.md, pair by pair."""
    scored = [index for index, entry in enumerate(entries) if entry.scores is not None]
    rivals = [index for index in scored if not entries[index].baseline]

    def score(index):
        return (0, sum(entries[index].scores), entries[index].tie_break) if index in scored else (1,)

    def beats(one, other, comparisons):
        pair = entries[one], entries[other]
        gaps = [(b - a) / 100 for a, b in zip(*(entry.scores for entry in pair), strict=True)]
        if all(entry.exact for entry in pair):
            return sum(pair[0].scores) < sum(pair[1].scores)
        z = -NormalDist().inv_cdf(0.025 / max(1, comparisons))
        reach = max(abs(fmean(entry.scores) / 100 - end) for entry in pair for end in (0, penalty))
        return sum(gaps) > penalty / 2 + z * (sum(gap**2 for gap in gaps) + z**4 / 7 * reach**2) ** 0.5

    for index in sorted(range(len(entries)), key=lambda index: (score(index), index)):
        place = best = worst = 1 + sum(score(other) < score(index) for other in rivals)
        beaten = ()
        if index in scored:
            best = 1 + sum(beats(other, index, len(rivals) - 1) for other in rivals)
            worst = len(rivals) - sum(beats(index, other, len(rivals) - 1) for other in rivals)
            beaten = tuple(other for other in scored if entries[other].baseline and beats(index, other, 1))
        yield Place(index, *((None, None) if entries[index].baseline else (place, (best, worst))), beaten)


def test_it_agrees_with_a_naive_ranking(monkeypatch):
    monkeypatch.setattr(standings, "_BLOCK_CELLS", 100)
    generator, widths = random.Random(1), set()
    for _ in range(300):
        cases, penalty = generator.randint(1, 60), generator.choice([1, 5, 20, 1_000])
        tops = generator.choices(range(penalty + 1), k=6)
        bots = [[generator.randint(0, 100 * top) for _ in range(cases)] for top in tops]
        entries = [
            Competitor(
                generator.choice([*bots, None]),
                generator.random() < 0.3,
                generator.randint(0, 1),
                generator.random() < 0.3,
            )
            for _ in range(generator.randint(0, 9))
        ]
        places = rank(entries, penalty)
        assert places == list(naive(entries, penalty))
        for place in filter(lambda place: place.rank, places):
            assert place.rank_range[0] <= place.rank <= place.rank_range[1]
            widths.add(place.rank_range[1] - place.rank_range[0])
    assert widths >= {0, 1, 2, 3}


def test_a_large_contest_is_exact_and_fits_in_memory():
    costs = np.random.default_rng(1).integers(0, 1_001, (1_000, 10_000), np.uint16)
    tracemalloc.start()
    try:
        places = rank([Competitor(row, False) for row in costs], 1_000)
        assert tracemalloc.get_traced_memory()[1] < 200 * 2**20
    finally:
        tracemalloc.stop()
    assert [place.index for place in places] == np.argsort(costs.sum(axis=1), kind="stable").tolist()
    few = costs[:5].astype(np.int64)
    ((_, squares),) = standings._squared_differences(list(costs[:5]))
    assert (squares == ((few[:, None] - few) ** 2).sum(axis=2)).all()


def test_the_package_alone_does_not_load_numpy():
    subprocess.run([sys.executable, "-c", "import sys, judge.ranking; sys.exit('numpy' in sys.modules)"], check=True)


def test_looks_share_the_risk():
    entries = [Competitor([cost] * 70, False) for cost in (500, 600)]
    assert [rank(entries, 20, looks=looks)[0].rank_range for looks in (1, 13)] == [(1, 1), (1, 2)]
