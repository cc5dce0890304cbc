import pytest

from judge.games.rules import MOST_MOVES, case_end
from judge.outcomes import Verdict


@pytest.mark.parametrize(
    ("hit", "cost", "moves", "verdict"),
    [
        (False, 9, MOST_MOVES - 1, None),
        (False, 10, 10, Verdict.OUT_OF_GUESSES),
        (False, 11, 4, Verdict.OUT_OF_GUESSES),
        (False, 0, MOST_MOVES, Verdict.OUT_OF_GUESSES),
        (True, 1, 1, Verdict.SOLVED),
        (True, 10, MOST_MOVES, Verdict.SOLVED),
    ],
)
def test_a_hit_wins_even_on_the_last_move_and_either_limit_loses(hit, cost, moves, verdict):
    assert case_end(10, hit=hit, cost=cost, moves=moves) is verdict
