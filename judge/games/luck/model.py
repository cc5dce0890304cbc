"""The luck of each reply: how much better it was than the mean over the secrets that fitted before it."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from judge.games.base import Case, Game
from judge.games.cases import PRACTICE_KEY, CaseSet, make_cases
from judge.games.luck.candidates import REFUSED, Candidates, candidates_of, is_vectorised
from judge.games.luck.estimates import clue_codes, estimate_for
from judge.games.luck.groups import runs, spans, split, sums
from judge.games.luck.replies import Array, Replies
from judge.games.rules import Rules
from judge.outcomes import SCORE_UNIT

MOST_SECRETS = 50_000
MOST_PLUG_IN_SECRETS = 10_000
"""A plug-in's `answer` is called for every secret that fits, at every move."""
MOST_MOVES = 30
"""Later moves keep their luck, which bounds the work that a bot can cause."""
_ROWS_AT_ONCE = 100_000


def why_unadjusted(game: Game, rules: Rules) -> str | None:
    """Why scores under these rules are plain costs, if they are."""
    if rules.has_adversary:
        return "Scores are plain costs: the adversary's replies hold no luck to take out."
    if not game.counts_secrets:
        return f"Scores are plain costs: luck is not worked out in {game.title}."
    secrets = len(next(make_cases(game, rules, PRACTICE_KEY, CaseSet.PRACTICE, [0])).lists.words)
    most = MOST_SECRETS if is_vectorised(game) else MOST_PLUG_IN_SECRETS
    if secrets > most:
        return f"Scores are plain costs: the list has {secrets:,} secrets, and luck is worked out for up to {most:,}."
    return None


@cached(
    LRUCache(16),
    key=lambda game, rules: (game, rules.limit, rules.penalty, rules.words, rules.guesses, *rules.options.items()),
    lock=threading.Lock(),
)
def luck_model(game: Game, rules: Rules) -> "LuckModel | None":
    """None if `why_unadjusted` has a reason."""
    return None if why_unadjusted(game, rules) else LuckModel(game, rules)


class ReplyLuck(NamedTuple):
    """In hundredths of a unit of cost."""

    expected: int
    """The estimate of the case's final cost once the guess is made, and before its reply is known."""
    luck: int
    """What the reply added to that estimate, so a good reply's is negative."""


class _State(NamedTuple):
    """Cases in play. Those with the same list and history share a group of candidates, which lie side by side."""

    candidates: Candidates
    groups: Array
    spent: Array
    """For each group."""
    cases: Array
    secrets: Array
    """For each case, the index of the candidate that is its secret."""


class _Parts(NamedTuple):
    """How the replies split the groups."""

    of_candidate: Array
    sizes: Array
    spent: Array
    estimates: Array
    totals: Array
    """For each of the groups that were split, the sum of its candidates' estimates."""


class _Step(NamedTuple):
    """`ReplyLuck` for several cases."""

    cases: Array
    expected: Array
    luck: Array


class LuckModel:
    def __init__(self, game: Game, rules: Rules) -> None:
        self._game, self._rules = game, rules
        self._estimate = estimate_for(game, rules)
        self._has_clue = type(game).clue is not Game.clue
        # A plug-in's replies may depend on the case's seed, so its cases share nothing.
        self._shares = is_vectorised(game) and game.shared_lists(rules) is not None
        self._shared_clue: _Parts | None = None

    def luck(self, cases: Sequence[Case], guesses: Sequence[Sequence[str]]) -> list[int]:
        """Of each case in all, given its valid guesses. It does not depend on the other cases."""
        totals = np.zeros(len(cases), np.int64)
        for step in self._steps(cases, guesses):
            totals[step.cases] += step.luck
        return list(totals.tolist())

    def explain(self, case: Case, guesses: Sequence[str]) -> tuple[ReplyLuck | None, list[ReplyLuck]]:
        """The luck of the clue, if the game has one, and that of each of the first MOST_MOVES replies."""
        found = [ReplyLuck(int(step.expected[0]), int(step.luck[0])) for step in self._steps([case], [guesses])]
        return (found[0], found[1:]) if self._has_clue else (None, found)

    def expected(self, cases: Sequence[Case], guesses: Sequence[Sequence[str]]) -> list[int]:
        """`ReplyLuck.expected` at each case's last guess, which need not be one that was played."""
        found = np.zeros(len(cases), np.int64)
        for step in self._steps(cases, guesses):
            found[step.cases] = step.expected
        return list(found.tolist())

    def _steps(self, cases: Sequence[Case], guesses: Sequence[Sequence[str]]) -> Iterator[_Step]:
        """Some cases at a time, to bound the memory."""
        rows = _ROWS_AT_ONCE * (4 if self._shares else 1)
        count = max(1, rows // len(cases[0].lists.words)) if cases else 1
        for first in range(0, len(cases), count):
            for step in self._replay(cases[first : first + count], guesses[first : first + count]):
                yield step._replace(cases=step.cases + first)

    def _replay(self, cases: Sequence[Case], guesses: Sequence[Sequence[str]]) -> Iterator[_Step]:
        lists = cases[:1] if self._shares else cases
        sizes = np.array([len(case.lists.words) for case in lists])
        secrets = sizes.cumsum() - sizes + [case.lists.words.index(case.secret) for case in cases]
        groups = np.arange(len(lists)).repeat(sizes)
        state = _State(candidates_of(self._game, lists), groups, np.zeros_like(sizes), np.arange(len(cases)), secrets)
        if self._has_clue:
            parts = self._shared_clue or self._split_by_clue(state, lists)
            self._shared_clue = parts if self._shares else None
            yield _luck(state, parts)
            state = _narrow(state, parts, None)
        lengths = np.array([len(each) for each in guesses])
        wasted = _wasted_moves(cases, guesses)
        for number in range(min(lengths.max(), MOST_MOVES)):
            going = lengths[state.cases] > number
            state = state._replace(cases=state.cases[going], secrets=state.secrets[going])
            state, made, replies = self._ask(
                state, [guesses[case][number] for case in state.cases.tolist()], wasted[number, state.cases]
            )
            parts = self._split(state, replies)
            yield _luck(state, parts)
            state = _narrow(state, parts, made)

    def _ask(self, state: _State, guesses: Sequence[str], is_wasted: Array) -> tuple[_State, Array, Replies]:
        """Gives each different guess in a group a copy of that group. Returns each candidate's guess and reply."""
        pairs = zip(state.groups[state.secrets].tolist(), guesses, strict=True)
        copies: dict[tuple[int, str], int] = {}
        copy_of = np.array([copies.setdefault(pair, len(copies)) for pair in pairs])
        source, sizes = np.array([group for group, _ in copies]), np.bincount(state.groups)
        starts, sizes = (sizes.cumsum() - sizes)[source], sizes[source]
        candidates, groups = state.candidates.take(spans(starts, sizes)), np.arange(len(sizes)).repeat(sizes)
        secrets = state.secrets + (sizes.cumsum() - sizes - starts)[copy_of]
        state = _State(candidates, groups, state.spent[source], state.cases, secrets)

        made = candidates.encode([guess for _, guess in copies]).repeat(sizes, axis=1)
        replies = candidates.ask(made)
        if is_vectorised(self._game):
            wasted = np.zeros(len(sizes), np.bool_)
            wasted[copy_of] = is_wasted
            if wasted.any():
                told = ~wasted[groups]
                replies = Replies(replies.codes * told, np.where(told, replies.costs, 1), replies.hits & told)
        elif (valid := replies.costs < REFUSED)[secrets].all():
            # An invalid move is not among a case's moves, so the secrets for which it would be one are not in the mean.
            kept = np.flatnonzero(valid)
            state, made = _keep(state, kept), made.take(kept, axis=1)
            replies = Replies._make(each[kept] for each in replies)
        return state, made, replies

    def _split_by_clue(self, state: _State, lists: Sequence[Case]) -> _Parts:
        codes = clue_codes(self._game, [word for case in lists for word in case.lists.words])
        nothing = np.zeros(len(codes), np.bool_)
        return self._split(state, Replies(codes, nothing, nothing))

    def _split(self, state: _State, replies: Replies) -> _Parts:
        limit = self._rules.limit
        parts, sizes = split(state.groups, replies.codes)
        member = np.zeros(len(sizes), np.int64)
        member[parts] = np.arange(len(parts))
        group = state.groups[member]
        spent = state.spent[group] + replies.costs[member]
        estimates = self._estimate(state.candidates, parts, sizes, np.minimum(spent, limit))
        estimates = np.where(spent >= limit, SCORE_UNIT * self._rules.penalty, estimates)
        estimates = np.where(replies.hits[member], SCORE_UNIT * spent, estimates)
        return _Parts(parts, sizes, spent, estimates, sums(group, estimates * sizes))


def _wasted_moves(cases: Sequence[Case], guesses: Sequence[Sequence[str]]) -> Array:
    """By move and case. In a built-in game, a guess that is repeated or not listed costs one and tells nothing."""
    wasted = np.zeros((MOST_MOVES, len(cases)), np.bool_)
    for index, (case, made) in enumerate(zip(cases, guesses, strict=True)):
        if len(case.lists.legal.intersection(made)) < len(made):
            for number, guess in enumerate(made[:MOST_MOVES]):
                wasted[number, index] = guess not in case.lists.legal or made.index(guess) < number
    return wasted


def _luck(state: _State, parts: _Parts) -> _Step:
    """The n secrets of a group add 0 to n - 1 before the division, so that their means sum to the exact total."""
    own, (starts, counts) = state.groups[state.secrets], runs(state.groups)
    expected = (parts.totals[own] + state.secrets - starts[own]) // counts[own]
    return _Step(state.cases, expected, parts.estimates[parts.of_candidate[state.secrets]] - expected)


def _narrow(state: _State, parts: _Parts, guesses: Array | None) -> _State:
    """The parts that hold a case's secret become the groups."""
    reached = np.zeros(len(parts.sizes), np.bool_)
    reached[parts.of_candidate[state.secrets]] = True
    kept = np.flatnonzero(reached[parts.of_candidate])
    kept = kept[parts.of_candidate[kept].argsort(kind="stable")]
    candidates, _, _, cases, secrets = _keep(state, kept)
    if guesses is not None:
        candidates = candidates.after(guesses.take(kept, axis=1))
    groups = np.arange(reached.sum()).repeat(parts.sizes[reached])
    return _State(candidates, groups, parts.spent[reached], cases, secrets)


def _keep(state: _State, kept: Array) -> _State:
    moved = np.empty(len(state.groups), np.int64)
    moved[kept] = np.arange(len(kept))
    return _State(state.candidates.take(kept), state.groups[kept], state.spent, state.cases, moved[state.secrets])
