"""The arithmetic of the board's pages and drawings."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from types import SimpleNamespace

import pytest

from judge.outcomes import Outcome, Verdict
from judge.ranking import Tally
from judge.schemas.standings import History, Score, Trail
from judge.web.pages.board.histograms import bins
from judge.web.pages.board.pagination import RankChanges, paginate
from judge.web.pages.board.scales import Scale
from judge.web.pages.board.timeline import timeline
from tests.support.playing import solved


def rows(*names):
    return [
        SimpleNamespace(name=name, entrant=number, score_interval=(5, 6), baseline=False)
        for number, name in enumerate(names, 1)
    ]


@pytest.mark.parametrize("field", [[(5.2, 5.4)], [(5.2, 5.4), (5.3, 5.5), (5.9, 6.1)]])
def test_one_terrible_bot_does_not_squash_the_scale(field):
    scale = Scale.of_intervals([*field, (19.5, 20)])
    assert scale == Scale.of_intervals(field)
    assert 0 < scale.at(5.2) < scale.at(field[-1][1]) < scale.at(19.5) == 100


def test_the_leading_entrant_is_on_the_scale_however_far_behind_the_baselines():
    board = rows("first", "second", "third", "ada")
    for row in board:
        row.baseline, row.score_interval = row.name != "ada", (5.4, 5.5)
    board[-1].score_interval = 6.9, 7.4
    assert paginate(board, "", 1, None).scale.at(7.4) < 100


def test_ticks_are_round():
    for low, high, labels in [
        (5.17, 5.52, "5.2 5.3 5.4 5.5"),
        (0, 21, "0 5 10 15 20"),
        (-0.011, 0.011, "-0.010 -0.005 0.000 0.005 0.010"),
    ]:
        assert [label for _, label in Scale(low, high).ticks] == labels.split()
    assert Scale.around([7, 7]).at(7) == 50


def test_a_board_is_paged_and_searched_and_keeps_the_readers_row():
    board = rows("ada", "bob", "Zoë Ng", "dan", "eve")
    first, last = paginate(board, "", -1, 4, size=2), paginate(board, "", 99, 4, size=2)
    assert (first.rows, first.own, first.own_page, first.pages) == (board[:2], board[4], 3, 3)
    assert (last.rows, last.own, last.number) == (board[4:], None, 3)
    found = paginate(board, " ZOE  n", 1, 0, size=2)
    assert (found.rows, found.found, found.own) == ([board[2]], 1, board[0])
    assert paginate(board, "nobody", 1, None).scale is None


def test_the_movers_are_those_who_moved_furthest_in_the_boards_order():
    board = [SimpleNamespace(rank=rank, entrant=rank) for rank in range(1, 14)]
    before = {row.entrant: 14 - row.rank for row in board}
    assert [row.rank for row in RankChanges(board, before, False).largest] == [1, 2, 3, 4, 10, 11, 12, 13]
    assert RankChanges(board[6:7], before, False).largest == []


def test_a_timeline_keeps_its_labels_apart_and_leaves_a_wild_first_try_off():
    start = datetime(2030, 1, 1, tzinfo=UTC)

    def trail(*costs):
        scores = [Score(submitted_at=start + timedelta(days=day), score=cost, cost=9) for day, cost in enumerate(costs)]
        return Trail(entrant=1, name="ada", rank=1, scores=scores)

    chart = timeline(History(leaders=[trail(20, 5.5, 5), *[trail(5.6)] * 4]), [])
    assert chart.cut
    assert [x for x, _ in chart.lines[0].points] == [1, 47.5, 94]
    labels = [line.label_at for line in chart.lines]
    assert all(upper + 10 <= lower <= 100 for upper, lower in pairwise(labels))
    assert timeline(History(leaders=[trail(5), trail(5)]), []).lines[0].points == [(1, 50)]
    assert timeline(History(leaders=[trail(5)]), []) is None


def test_bins_lose_no_case_however_far_the_costs_spread():
    lost = Tally.of([Outcome(Verdict.CRASHED, 20)])
    found = bins(Tally.of(map(solved, range(100))), lost)
    assert [(each.costs, each.counts) for each in found[-3:]] == [
        ((88, 95), (8, 0)),
        ((96, 99), (4, 0)),
        (None, (0, 1)),
    ]
    assert sum(each.counts[0] for each in found) == 100
    assert len(bins(lost, lost)) == 1
