"""Whether a list can be solved within the limit, found by following the game's own advice for every secret at once."""

from collections import defaultdict

from judge.games.base import SAMPLE, Case, Game, Lists
from judge.games.cases import PRACTICE_KEY, CaseSet, make_cases
from judge.games.rules import Rules
from judge.outcomes import Move, Reply

MOST_SECRETS = 5_000
NEAR_MISS_SHARE = 0.03
MOST_WORK = 500_000
"""Roughly the number of replies that may be worked out, which takes a second or two."""


def warn_if_unsolvable(game: Game, rules: Rules) -> str | None:
    """A warning for rules under which good play loses. The game's own defaults get none."""
    if rules == game.rules:
        return None
    lists = game.shared_lists(rules) or next(make_cases(game, rules, PRACTICE_KEY, CaseSet.PRACTICE, [0])).lists
    lost, needed, whole = _play_all(game, lists, rules.limit)
    # The advice is greedy. A bot that looks further, as Knuth's does, makes up so small a shortfall.
    if not lost or (needed == rules.limit + 1 and lost < NEAR_MISS_SHARE * len(lists.words)):
        return None
    at_least = "" if whole else "at least "
    return (
        f"This list is too hard for the limit of {rules.limit} {game.cost_unit}. A greedy strategy like the baselines' "
        f"loses {at_least}{lost:,} of the {len(lists.words):,} secrets; the limit would have to be "
        f"{at_least}{needed}."
    )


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
