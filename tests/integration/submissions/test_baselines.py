"""The baselines of all games: their known totals, their order, and an organiser's odd settings."""

import random
from dataclasses import replace
from string import ascii_lowercase

import pytest

from judge.games import CaseSet, get_game, key_from_text, make_cases
from judge.games.settings import configure
from judge.referee import Terms
from submissions import EXAMPLES
from tests.support.bots import play, run_json

NO_FAULT = {"solved", "out_of_guesses"}
WORD_GAMES = ("guess-the-word", "hangman", "wordle")
HAN = "".join(map(chr, range(0x4E00, 0x4F00)))
DESERET = "".join(map(chr, range(0x10428, 0x1042C)))  # Beyond 16 bits.


def bot(game, name):
    return EXAMPLES / game / "baselines" / f"{name}.py"


def outcomes(path, game, rules, count, every_secret=False):
    cases = make_cases(game, rules, key_from_text("tests"), CaseSet.FINAL, range(count), every_secret=every_secret)
    return play(path, list(cases), under=Terms(game, rules, game.limits, False))


def random_words(count, length, alphabet):
    draws = random.Random(1)
    return tuple(dict.fromkeys("".join(draws.choices(alphabet, k=length)) for _ in range(count)))


def assert_verdicts(game, rules, count, verdicts):
    for baseline in game.baselines:
        played = outcomes(baseline.bot, game, rules, count)
        assert {outcome.verdict for outcome in played} <= verdicts, (baseline.name, played)


def every_code(name):
    results = run_json(bot("mastermind", name), "--game", "mastermind", "--all")["results"]
    assert len({result["secret"] for result in results if result["verdict"] == "solved"}) == len(results) == 1_296
    return results


def test_knuths_strategy_totals_5801_with_at_most_5_each():
    results = every_code("knuth")
    costs = [result["cost"] for result in results]
    assert (sum(costs), max(costs)) == (5_801, 5)
    assert {result["moves"][0][0] for result in results} == {"1122"}


def test_the_lowest_code_that_fits_totals_7471():
    assert sum(result["cost"] for result in every_code("lowest_fit")) == 7_471


@pytest.mark.parametrize(
    ("name", "simple", "strong", "count", "margin"),
    [
        ("guess-the-word", "random_fit", "information", 300, 1),
        ("hangman", "most_words", "lookahead", None, 0.04),
        ("wordle", "random_fit", "information", None, 0.5),
    ],
)
def test_the_strong_baseline_solves_everything_and_beats_the_simple_one(name, simple, strong, count, margin):
    game = get_game(name)
    size = count or len(game.shared_lists(game.rules).words)
    worse, better = (outcomes(bot(name, each), game, game.rules, size, not count) for each in (simple, strong))
    assert {outcome.verdict for outcome in worse} <= NO_FAULT
    assert {outcome.verdict for outcome in better} == {"solved"}
    assert sum(outcome.cost for outcome in better) < sum(outcome.cost for outcome in worse) - margin * size


@pytest.mark.parametrize("name", [*WORD_GAMES, "mastermind"])
def test_what_a_baseline_remembers_changes_no_move(name):
    game = get_game(name)
    cases = list(make_cases(game, game.rules, key_from_text("tests"), CaseSet.FINAL, range(15)))
    under = Terms(game, game.rules, game.limits, False)
    for baseline in game.baselines:
        forwards, backwards = play(baseline.bot, cases, under=under), play(baseline.bot, cases[::-1], under=under)
        assert [outcome.moves for outcome in forwards] == [outcome.moves for outcome in backwards[::-1]]


def test_most_words_makes_the_moves_of_the_starter():
    game = get_game("hangman")
    ours, starter = (
        [outcome.moves for outcome in outcomes(path, game, game.rules, 100)]
        for path in (bot("hangman", "most_words"), game.starters / "function.py")
    )
    assert ours == starter


@pytest.mark.parametrize("name", WORD_GAMES)
@pytest.mark.parametrize(
    ("count", "length", "alphabet"),
    [(1, 3, "é"), (60, 1, HAN), (300, 48, DESERET), (200_000, 19, ascii_lowercase)],
    ids=["one word", "one letter", "48 letters", "200,000 words"],
)
def test_the_baselines_solve_an_organisers_list(name, count, length, alphabet):
    game = get_game(name)
    rules = replace(game.rules, limit=100, words=random_words(count, length, alphabet))
    assert_verdicts(game, rules, 3, {"solved"})


@pytest.mark.parametrize(("count", "length", "alphabet"), [(1, 3, "é"), (60, 1, HAN), (3_000, 9, "abc")])
def test_wordles_baselines_keep_to_hard_mode_with_an_organisers_list(count, length, alphabet):
    game = get_game("wordle")
    rules = replace(game.rules, limit=100, words=random_words(count, length, alphabet), options={"hard": True})
    assert_verdicts(game, rules, 30, {"solved"})


def test_wordles_baselines_and_starters_keep_to_hard_mode():
    game = get_game("wordle")
    rules = configure(game, {"hard": True}, {}).rules
    played = outcomes(bot("wordle", "information"), game, rules, 1_991, every_secret=True)
    assert sum(outcome.cost for outcome in played) == 6_968
    for path in (bot("wordle", "random_fit"), *game.starters.iterdir()):
        assert {outcome.verdict for outcome in outcomes(path, game, rules, 20)} <= NO_FAULT, path


@pytest.mark.parametrize(
    ("name", "settings", "verdicts"),
    [
        ("mastermind", {"pegs": 2, "colours": 2}, {"solved"}),
        ("mastermind", {"pegs": 6, "colours": 6, "limit": 20}, {"solved"}),
        ("mastermind", {"pegs": 5, "colours": 9, "limit": 20}, {"solved"}),
        ("guess-the-word", {"list_size": 1_000, "word_length": 48, "alphabet": HAN, "limit": 100}, {"solved"}),
        ("guess-the-word", {"limit": 2}, NO_FAULT),
        ("hangman", {"limit": 1}, NO_FAULT),
        ("wordle", {"limit": 1}, NO_FAULT),
    ],
)
def test_the_baselines_play_odd_settings(name, settings, verdicts):
    game = get_game(name)
    assert_verdicts(game, configure(game, settings, {}).rules, 5, verdicts)
