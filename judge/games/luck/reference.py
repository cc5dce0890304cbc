"""The reference strategy, whose results are the estimates of what a position will cost.

Of some of the secrets that fit and some other legal guesses, it makes the one that leaves the least to find out.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from judge.games.base import Lists, spread
from judge.games.luck.candidates import Candidates
from judge.games.luck.groups import part_sizes, runs, spans, split, sums
from judge.games.luck.replies import Array

OWN_GUESSES = 16
"""How many of a group's own secrets it tries."""
OTHER_GUESSES = 16
MOST_LETTERS = 64
"""How many guesses it tries in a game whose secrets are not guesses."""
MOST_MOVES = 40
BIT = 1_000
COST = 4 * BIT
"""What a unit of cost weighs against a bit of uncertainty."""
_ROWS_AT_ONCE = 50_000
_USELESS = 2**62


class Strategy(NamedTuple):
    names_secrets: bool
    """Whether the secrets are legal guesses. Then it takes one more to name a secret that is known."""
    others: Array
    """The further guesses that it tries, by letter, list and guess."""


def strategy_for(candidates: Candidates, lists: Sequence[Lists], *, shared: bool) -> Strategy:
    """A dealt list is played with its own secrets alone, as most bots play it. So is a restricted one, since a secret
    that fits can always be played.
    """
    names_secrets = all(each.legal.issuperset(each.words) for each in lists)
    tries_others = shared and not lists[0].restricted
    count = min(
        (OTHER_GUESSES * tries_others if names_secrets else MOST_LETTERS), *(len(each.allowed) for each in lists)
    )
    others = candidates.encode([guess for each in lists for guess in spread(each.allowed, count)])
    return Strategy(names_secrets, others.reshape(len(others), len(lists), count))


class Position(NamedTuple):
    """The secrets that the strategy has not yet found, after some number of its moves."""

    rows: Array
    sizes: Array
    """Of each one's group."""
    spent: Array


def play_out(strategy: Strategy, candidates: Candidates, groups: Array, list_of: Array) -> tuple[Array, list[Position]]:
    """What it costs to find each candidate among the others of its group, and the positions on the way there."""
    costs, rows = np.zeros(len(groups), np.int64), np.arange(len(groups))
    positions, going, guesses = [], np.ones(len(groups), np.bool_), None
    for _ in range(MOST_MOVES):
        sizes = np.bincount(groups)[groups]
        positions.append(Position(rows[going], sizes[going], costs[rows[going]]))
        costs[rows[going & (sizes == 1)]] += strategy.names_secrets
        kept = np.flatnonzero(going & (sizes > 1))
        if not len(kept):
            break
        kept = kept[groups[kept].argsort(kind="stable")]
        candidates, rows = candidates.take(kept), rows[kept]
        if guesses is not None:
            candidates = candidates.after(guesses.take(kept, axis=1))
        starts, counts = runs(groups[kept])
        chosen = list(_choose(strategy, candidates, starts, counts, list_of[rows[starts]]))
        guesses = np.concatenate([best for best, _ in chosen], axis=1).repeat(counts, axis=1)
        useful = np.concatenate([found for _, found in chosen]).repeat(counts)
        replies = candidates.ask(guesses)
        costs[rows] += np.where(useful, replies.costs, 1)
        groups, _ = split(np.arange(len(counts)).repeat(counts), replies.codes)
        going = useful & ~replies.hits
    return costs, positions


def _choose(
    strategy: Strategy, candidates: Candidates, starts: Array, sizes: Array, lists: Array
) -> Iterator[tuple[Array, Array]]:
    """Each group's best guess, and whether it tells any of them apart. Some groups at a time, to bound the memory."""
    own, others = OWN_GUESSES * strategy.names_secrets, strategy.others.shape[2]
    # Either of two secrets is as good a guess as any other.
    tried = np.where((sizes == 2) & strategy.names_secrets, 1, np.minimum(sizes, own) + others)
    for first, count in zip(*runs((tried * sizes).cumsum() // _ROWS_AT_ONCE), strict=True):
        some = slice(first, first + count)
        group = np.arange(first, first + count).repeat(tried[some])
        number = spans(np.zeros(count, np.int64), tried[some])
        start, size, owned = starts[group], sizes[group], np.minimum(sizes[group], own)
        guesses = candidates.words.take(start + number * size // np.maximum(owned, 1) % size, axis=1)
        is_other = number >= owned
        guesses[:, is_other] = strategy.others[:, lists[group[is_other]], (number - owned)[is_other]]
        weights = _weigh(candidates.take(spans(start, size)), guesses, size)
        best = np.lexsort((weights, group))[runs(group)[0]]
        yield guesses[:, best], weights[best] < _USELESS


def rank_guesses(candidates: Candidates, guesses: Sequence[str]) -> list[str]:
    """Those that tell some of the candidates apart, the most promising first."""
    count = candidates.words.shape[1]
    copies = candidates.take(np.tile(np.arange(count), len(guesses)))
    weights = _weigh(copies, candidates.encode(guesses), np.full(len(guesses), count))
    return [guesses[index] for index in weights.argsort(kind="stable") if weights[index] < _USELESS]


def _weigh(candidates: Candidates, guesses: Array, sizes: Array) -> Array:
    """For each guess, the cost and the uncertainty that it leaves, summed over its run of candidates."""
    replies = candidates.ask(guesses.repeat(sizes, axis=1))
    starts = sizes.cumsum() - sizes
    guess_of, parts = part_sizes(np.arange(len(sizes)).repeat(sizes), replies.codes)
    costs, hits = (np.add.reduceat(each, starts, dtype=np.int64) for each in (replies.costs, replies.hits))
    weights = COST * costs - BIT * hits + sums(guess_of, _uncertainties(int(sizes.max()).bit_length())[parts])
    return np.where(np.bincount(guess_of) > 1, weights, _USELESS)


@cache
def _uncertainties(bits: int) -> Array:
    """For each size n below 2**bits, n * (1 + log2 n), with the logarithm drawn straight between powers of 2."""
    sizes = np.arange(2**bits)
    whole = np.concatenate(([0], np.arange(bits).repeat(2 ** np.arange(bits))))
    table: Array = sizes * (BIT * whole + (BIT * sizes >> whole))
    return table
