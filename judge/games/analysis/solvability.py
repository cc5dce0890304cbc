"""Whether a list can be solved within the limit, found by following the game's own advice for every secret at once."""

from collections import defaultdict
from dataclasses import replace
from random import Random

from judge.games.base import SAMPLE, Case, Game, Lists, spread
from judge.games.cases import PRACTICE_KEY, CaseSet, make_cases
from judge.games.rules import Rules, case_end
from judge.outcomes import Move, Reply, Verdict

MOST_SECRETS = 5_000
NEAR_MISS_SHARE = 0.03
MOST_WORK = 500_000
"""Roughly the number of replies that may be worked out, which takes a second or two."""
_GLANCE = 16
"""The secrets that a move is chosen by, in a game of the sample."""


def warn_if_unsolvable(game: Game, rules: Rules) -> str | None:
    """A warning for rules under which good play loses. The game's own defaults get none, with any of its switches."""
    others = {name: value for name, value in rules.options.items() if not isinstance(value, bool)}
    if not game.counts_secrets or game.rules in (rules, replace(rules, options=others)):
        return None
    lists = game.shared_lists(rules) or next(make_cases(game, rules, PRACTICE_KEY, CaseSet.PRACTICE, [0])).lists
    lost, needed, whole = _play_all(game, lists, rules.limit)
    # The advice is greedy. A bot that looks further, as Knuth's does, makes up so small a shortfall.
    if not lost or (needed == rules.limit + 1 and lost < NEAR_MISS_SHARE * len(lists.words)):
        return None
    losses = f"{lost:,} of the {len(lists.words):,} secrets"
    if not whole:
        missed, played = _play_sample(game, lists, rules.limit)
        share = f"about {missed / played:.0%}" if missed else "a few"
        losses = f"{share} of the secrets ({missed} in a sample of {played})"
    return (
        f"This list is too hard for the limit of {rules.limit} {game.cost_unit}. A greedy strategy like the baselines' "
        f"loses {losses}; the limit would have to be {'' if whole else 'at least '}{needed}."
    )


def _play_sample(game: Game, lists: Lists, limit: int) -> tuple[int, int]:
    """The numbers of secrets lost and played. Each is sought in the whole list, since a part of it would be easier."""
    groups: defaultdict[tuple[str, tuple[Move, ...]], list[Case]] = defaultdict(list)
    for word in lists.words:
        groups[game.clue(word), ()].append(Case(lists, word, game.clue(word), 0))
    advice: dict[tuple[str, tuple[Move, ...]], str] = {}
    lost = played = 0
    for word in Random(0).sample(lists.words, min(SAMPLE, len(lists.words))):
        case, cost = Case(lists, word, game.clue(word), 0), 0
        moves: tuple[Move, ...] = ()
        verdict = None
        while not verdict:
            if (state := (case.clue, moves)) not in advice:
                fitting = groups.pop(state)
                guess = advice[state] = game.advise(lists, [one.secret for one in spread(fitting, _GLANCE)], moves)
                by_reply = defaultdict(list)
                for one in fitting:
                    by_reply[game.answer(one, moves, guess).reply].append(one)
                groups.update({(case.clue, (*moves, Move(guess, reply))): by_reply[reply] for reply in by_reply})
            answer = game.answer(case, moves, advice[state])
            moves, cost = (*moves, Move(advice[state], answer.reply)), cost + answer.cost
            verdict = case_end(limit, hit=answer.hit, cost=cost, moves=len(moves))
        lost, played = lost + (verdict != Verdict.SOLVED), played + 1
        if len(advice) * _GLANCE * SAMPLE > 2 * MOST_WORK:
            break
    return lost, played


def _play_all(game: Game, lists: Lists, limit: int) -> tuple[int, int, bool]:
    """The number of secrets lost, the limit that would have won them, and whether all secrets were tried."""
    secrets = lists.words[:: -(-len(lists.words) // MOST_SECRETS)]
    by_clue: defaultdict[str, list[Case]] = defaultdict(list)
    for word in secrets:
        by_clue[game.clue(word)].append(Case(lists, word, game.clue(word), 0))
    # A state is the cases that still fit, the moves so far, and their cost. The largest group is followed first.
    states: list[tuple[list[Case], tuple[Move, ...], int]] = [(cases, (), 0) for cases in by_clue.values()]
    lost = needed = work = 0
    while states and work < MOST_WORK:
        cases, moves, cost = states.pop()
        if cost + len(cases) <= limit:
            continue  # Even ruling them out one at a time is in time.
        guess = game.advise(lists, [case.secret for case in cases], moves)
        work += len(cases) + min(len(cases), SAMPLE) * min(len(lists.allowed), SAMPLE)
        groups: defaultdict[tuple[Reply, int], list[Case]] = defaultdict(list)
        for case in cases:
            answer = game.answer(case, moves, guess)
            if not answer.hit:
                groups[answer.reply, answer.cost].append(case)
        for (reply, spent), group in sorted(groups.items(), key=lambda item: len(item[1])):
            if cost < limit <= cost + spent:
                lost += len(group)
            needed = max(needed, cost + spent + 1)
            states.append((group, (*moves, Move(guess, reply)), cost + spent))
    return lost, needed, not states and len(secrets) == len(lists.words)
