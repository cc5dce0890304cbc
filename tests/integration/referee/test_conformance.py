"""Every built-in game keeps the promises, and each check fails for a game that does not."""

import pytest

from judge.games.registry import BUILT_IN
from judge.referee.conformance import check_game
from tests.support import broken_games
from tests.support.bots import sandbox


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_game_conforms(name):
    game = BUILT_IN[name]
    assert [problem for _, problem in check_game(game, sandbox())] == [None] * (6 + game.counts_secrets)


@pytest.mark.parametrize(
    ("game", "promise", "problem"),
    [
        (broken_games.Dice, "same cases", "two calls gave different cases"),
        (broken_games.SetOrder, "same cases", "another process got other cases"),
        (broken_games.Spaces, "well formed", "white space"),
        (broken_games.Telltale, "secret is not", "the clue or the arguments hold it"),
        (broken_games.Backwards, "secret is not", "only one secret fits"),
        (broken_games.Endless, "Every case ends", "1,000 moves did not end the case"),
        (broken_games.WrongType, "Every case ends", "is not of type str"),
        (broken_games.Fragile, "Every case ends", "IndexError"),
        (broken_games.Generous, "Every case ends", "whatever the secret"),
        (broken_games.NoGrid, "Every case ends", "must define `grid`"),
        (broken_games.BadAdvice, "advice", "not in `allowed`"),
        (broken_games.BadBaseline, "baselines", "ZeroDivisionError"),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_broken_promise_is_found(game, promise, problem):
    assert problem in next(found for name, found in check_game(game(), sandbox()) if promise in name)
