"""In the other games, too, each language's bots make the moves of their twin in Python."""

from functools import cache

import pytest

from judge.games import Case, get_game
from judge.games.settings import GivenList, configure
from judge.referee import Terms, play_batch
from submissions import EXAMPLES
from tests.support.bots import built, dealt, sandbox, source_of, terms

HANGMAN = get_game("hangman")
GAMES = ("hangman", "wordle", "mastermind")
BOTS = [
    path
    for name in GAMES
    for folder in ("starters", "solved")
    for path in sorted((EXAMPLES / name / folder).glob("*.*"))
]
FOREIGN = ("éclat", "école", "ёжики", "ёлках", "λόγοι", "straß", "日本語の字")


def every_secret(game, lists, secrets):
    return [Case(lists, secret, game.clue(secret), 1) for secret in secrets]


@cache
def cases_of(game):
    cases = dealt(2 if game is HANGMAN else 4, game)  # A move of a program in the args style is slow.
    if game is HANGMAN:
        long_words = [word for word in cases[0].lists.words if len(word) >= 10]
        cases += every_secret(game, cases[0].lists, [long_words[0], max(long_words, key=len)])
    return cases


def moves_of(path, under, cases):
    outcomes = play_batch(built(path, under=terms(under.game)), under, cases, sandbox()).outcomes
    assert not any(outcome.verdict.is_fault or outcome.verdict == "gave_up" for outcome in outcomes), outcomes
    return [outcome.moves for outcome in outcomes]


def test_there_is_a_golfed_program_in_each_language_that_needs_one():
    assert {".py", ".java", ".ps1"} <= {path.suffix for path in BOTS if path.stem == "golfed"}


@pytest.mark.parametrize("path", BOTS, ids=lambda path: str(path.relative_to(EXAMPLES)))
def test_a_bot_makes_its_twins_moves(path):
    game = get_game(path.parts[-3])
    twin = game.starters / "function.py"
    assert source_of(path, game=game).style == ("function" if path.stem == "function" else "args")
    assert moves_of(path, terms(game), cases_of(game)) == moves_of(twin, terms(game), cases_of(game))

    if path.stem == "function" and "words" in game.own_lists:
        rules = configure(game, {"limit": 20}, {"words": GivenList(FOREIGN, "words")}).rules
        under, cases = Terms(game, rules, game.limits), every_secret(game, game.shared_lists(rules), FOREIGN)
        moves = moves_of(path, under, cases)
        assert moves == moves_of(twin, under, cases)
        assert tuple(played[-1].reply if game is HANGMAN else played[-1].guess for played in moves) == FOREIGN
