"""When to stop playing two bots against each other. docs/entrants/ranking.md has the method."""

from typing import Literal

from judge.ranking.paired import Comparison

FIRST_LOOK = 250

Stop = Literal["decided", "within", "most_cases"]


def looks(most: int) -> list[int]:
    """The numbers of cases at which the bots are compared. Give `compare` their count, so that they share the risk."""
    doublings = ((most - 1) // FIRST_LOOK).bit_length()
    return [FIRST_LOOK << number for number in range(doublings)] + [most]


def why_stop(comparison: Comparison, within: float, most: int) -> Stop | None:
    low, high = comparison.interval
    if comparison.verdict != "too_close":
        return "decided"
    if -within <= low and high <= within:
        return "within"
    return "most_cases" if comparison.games >= most else None
