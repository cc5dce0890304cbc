"""How much noise the scores take out of the baselines' costs."""

import numpy as np
import pytest

from judge.games import get_game
from tests.support.trusted import baseline, cases_of, play


@pytest.mark.parametrize(
    ("game", "name", "cases", "times"),
    [
        ("guess-the-word", "random", 6_000, 7),
        ("guess-the-word", "fewest zeros", 6_000, 40),
        ("guess-the-word", "minimax", 6_000, 40),
        ("guess-the-word", "information", 600, 50),
        ("wordle", "information", 1_000, 40),
        ("mastermind", "Knuth", 1_000, 50),
        ("hangman", "most words", 1_000, 50),
        ("hangman", "lookahead", 1_000, 50),
    ],
)
def test_a_score_varies_far_less_than_a_cost(game, name, cases, times):
    game = get_game(game)
    outcomes = play(game, baseline(game, name), cases_of(game, cases))
    assert np.var([100 * each.cost for each in outcomes]) >= times * np.var([each.score for each in outcomes])
