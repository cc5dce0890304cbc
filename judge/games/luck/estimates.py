"""Estimates of a case's final cost, from the secrets that still fit and the cost so far.

Any estimate leaves scores unbiased, and a better one removes more noise.
"""

from collections.abc import Callable

import numpy as np

from judge.games.base import Game
from judge.games.cases import PRACTICE_KEY, CaseSet, make_cases
from judge.games.luck.candidates import Candidates, candidates_of, is_vectorised
from judge.games.luck.groups import split, sums
from judge.games.luck.reference import play_out, strategy_for
from judge.games.luck.replies import Array
from judge.games.rules import Rules
from judge.outcomes import SCORE_UNIT

MOST_PLAYED_OUT = 5_000
"""The longest shared list whose positions are each played out."""
SMALL_GROUP = 12
"""Of any other list, the largest group that is played out."""
CALIBRATION_WORDS = 4_000
NEAR_COST = 2
_STEPS = 16
"""The table has a row for every size up to twice this, and then this many to each doubling."""

Estimate = Callable[[Candidates, Array, Array, Array], Array]
"""From candidates, each one's group, each group's size and each group's cost so far, to each group's estimate."""


def estimate_for(game: Game, rules: Rules) -> Estimate:
    """Playing a group out sees which of its words are hard to tell apart. A table by size is far cheaper."""
    shared = game.shared_lists(rules)
    if not is_vectorised(game):
        return _by_size(game, rules)
    if shared and len(shared.words) <= MOST_PLAYED_OUT:
        # A strong bot avoids most of the losses that the reference meets, so only those that are near count. Where
        # guesses are restricted, it can rarely leave a trap either, so they all count.
        return _by_playing_out(game, rules, rules.limit + 1 if shared.restricted else NEAR_COST)
    by_size, by_playing_out = _by_size(game, rules), _by_playing_out(game, rules, rules.limit + 1)

    def estimate(candidates: Candidates, groups: Array, sizes: Array, spent: Array) -> Array:
        estimates, is_small = by_size(candidates, groups, sizes, spent), (sizes > 2) & (sizes <= SMALL_GROUP)
        rows = np.flatnonzero(is_small[groups])
        played = by_playing_out(candidates.take(rows), groups[rows], sizes, spent)
        return np.where(is_small, (estimates + 2 * played) // 3, estimates)

    return estimate


def _by_playing_out(game: Game, rules: Rules, horizon: int) -> Estimate:
    """What the reference strategy costs from each group. A loss counts if it comes within `horizon` of further cost."""
    cases = list(make_cases(game, rules, PRACTICE_KEY, CaseSet.PRACTICE, [0]))
    strategy = strategy_for(candidates_of(game, cases), [cases[0].lists], shared=bool(game.shared_lists(rules)))

    def estimate(candidates: Candidates, groups: Array, sizes: Array, spent: Array) -> Array:
        further, _ = play_out(strategy, candidates, groups, np.zeros_like(groups))
        lost = _is_lost(rules, spent[groups] + np.minimum(further, horizon), strategy.names_secrets)
        final = np.where(lost, rules.penalty, np.minimum(spent[groups] + further, rules.limit))
        means: Array = SCORE_UNIT * sums(groups, final, len(sizes)) // np.maximum(sizes, 1)
        return means

    return estimate


def _by_size(game: Game, rules: Rules) -> Estimate:
    """What the reference strategy costs from groups of about that size, on the practice cases' lists."""
    shared = game.shared_lists(rules)
    cases, words = [], 0
    for case in make_cases(game, rules, PRACTICE_KEY, CaseSet.PRACTICE, range(1 if shared else CALIBRATION_WORDS)):
        cases.append(case)
        if (words := words + len(case.lists.words)) >= CALIBRATION_WORDS:
            break
    candidates, lists = candidates_of(game, cases), [case.lists for case in cases]
    strategy = strategy_for(candidates, lists, shared=bool(shared))
    list_of = np.arange(len(lists)).repeat([len(each.words) for each in lists])
    groups, _ = split(list_of, clue_codes(game, [word for each in lists for word in each.words]))
    costs, positions = play_out(strategy, candidates, groups, list_of)

    most = max(len(each.words) for each in lists)
    row_of = _rows(most)
    counts = np.zeros((row_of[-1] + 1, rules.limit + 2), np.int64)  # By the group's size and the further cost.
    for rows, sizes, spent in positions:
        np.add.at(counts, (row_of[sizes], np.minimum(costs[rows] - spent, rules.limit + 1)), 1)
    totals = np.arange(rules.limit + 2)[:, None] + np.arange(rules.limit + 1)
    finals = np.where(_is_lost(rules, totals, strategy.names_secrets), rules.penalty, totals)
    table = _smoothed(SCORE_UNIT * counts @ finals, counts.sum(axis=1))
    return lambda _candidates, _groups, sizes, spent: table[row_of[np.minimum(sizes, most)], spent]


def clue_codes(game: Game, words: list[str]) -> Array:
    known: dict[str, int] = {}
    return np.array([known.setdefault(game.clue(word), len(known)) for word in words])


def _is_lost(rules: Rules, total: Array, names_secrets: bool) -> Array:
    """A hit that costs a guess may reach the limit. A free one must come before it."""
    return total + (not names_secrets) > rules.limit


def _rows(most: int) -> Array:
    """The table's row for each size up to `most`."""
    sizes = np.arange(most + 1)
    doublings = (sizes[:, None] >= 2 * _STEPS << np.arange(most.bit_length())).sum(axis=1)
    rows: Array = _STEPS * doublings + (sizes >> doublings)
    return rows


def _smoothed(totals: Array, counts: Array) -> Array:
    """The mean of each row and its neighbours. Where there are none, a straight line joins the rows on either side."""
    rows = np.arange(len(counts))
    near = abs(rows[:, None] - rows) <= np.minimum(rows // 8, 2)[:, None]
    totals, counts = near @ totals, near @ counts
    known = np.flatnonzero(counts)
    means = totals[known] // counts[known, None]
    above = np.minimum(known.searchsorted(rows), len(known) - 1)
    below = np.maximum(known.searchsorted(rows, "right") - 1, 0)
    along, width = rows - known[below], np.maximum(known[above] - known[below], 1)
    table: Array = means[below] + (means[above] - means[below]) * along[:, None] // width[:, None]
    return table
