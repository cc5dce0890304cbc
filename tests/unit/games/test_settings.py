import re
from random import Random
from string import ascii_lowercase

import pytest

from judge.errors import BadInput
from judge.games import CaseSet, get_game, make_cases
from judge.games.analysis.solvability import warn_if_unsolvable
from judge.games.english import english
from judge.games.settings import GivenList, configure, public_lists
from tests.support.bots import GAME, run_json

SAME_LETTERS = [letter * 6 for letter in ascii_lowercase]


def rules_of(name, words=None, guesses=None, **settings):
    lists = {kind: GivenList(given, kind) for kind, given in (("words", words), ("guesses", guesses)) if given}
    return configure(get_game(name), settings, lists).rules


def lists_of(name, index=0, **options):
    return next(make_cases(get_game(name), rules_of(name, **options), bytes(32), CaseSet.FINAL, [index])).lists


def test_guess_the_word_deals_as_it_is_set():
    words = lists_of(GAME.name, list_size=8, word_length="3", alphabet="äж").words
    assert sorted(words) == sorted(a + b + c for a in "äж" for b in "äж" for c in "äж")


def test_an_own_list_is_shared_unless_a_list_size_is_set():
    assert lists_of(GAME.name, words=SAME_LETTERS).words == tuple(SAME_LETTERS)
    first, second = (lists_of(GAME.name, index, words=SAME_LETTERS, list_size=5).words for index in (0, 1))
    assert len(set(first) & set(SAME_LETTERS)) == 5
    assert first != second


def test_pegs_and_colours():
    assert lists_of("mastermind", pegs=2, colours=2).words == ("11", "12", "21", "22")


def test_own_lists_in_another_script():
    assert lists_of("hangman", words=["Кот", "ёж"]).allowed == tuple(sorted("котёж"))
    rules = rules_of("wordle", words=["λόγος"], guesses=["ήλιος", "λόγος"])
    assert public_lists(get_game("wordle"), rules) == {"words": ("λόγος",), "allowed": ("λόγος", "ήλιος")}


def test_the_penalty_follows_a_raised_limit():
    assert [rules_of("hangman", limit=limit).penalty for limit in (6, 19, 20, 100)] == [20, 20, 21, 101]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("hangman", {"limit": 0}, "limit must be a whole number from 1 to 100, not '0'"),
        ("hangman", {"limit": 101}, "not '101'"),
        ("hangman", {"limit": "six"}, "not 'six'"),
        ("hangman", {"": 1}, "no setting ''"),
        ("hangman", {"penalty": 9}, "below the limit of 10"),
        ("hangman", {"pegs": 4}, "no setting 'pegs'. It has: limit, penalty"),
        ("hangman", {"words": ["don't"]}, "words, line 1"),
        ("hangman", {"guesses": ["a"]}, "takes no list of guesses"),
        ("mastermind", {"words": ["1111"]}, "takes no list of words"),
        ("mastermind", {"pegs": 6, "colours": 8}, "262,144 codes"),
        ("wordle", {"words": ["apple", "pear", "lemon"]}, "line 2: 'pear' has the wrong length"),
        ("wordle", {"guesses": ["pear"]}, "have 4 letters, and the secrets have 5"),
        (GAME.name, {"alphabet": "aa"}, "each of them once"),
        (GAME.name, {"alphabet": "a b"}, "only lower-case letters"),
        (GAME.name, {"alphabet": "a"}, "2 to 256 characters"),
        (GAME.name, {"alphabet": "ab"}, "only 64 different words"),
        (GAME.name, {"words": ["ab"], "list_size": 2}, "only 1 different words"),
        (GAME.name, {"words": ["ab"], "word_length": 3}, "where word_length is 3"),
        (GAME.name, {"words": ["ac"], "alphabet": "ab"}, "not in the alphabet"),
    ],
)
def test_a_bad_setting_is_named(name, options, message):
    with pytest.raises(BadInput, match=message):
        rules_of(name, **options)


def warning(name, **options):
    return warn_if_unsolvable(get_game(name), rules_of(name, **options))


def test_a_list_that_cannot_be_solved_is_warned_of():
    assert "loses 16 of the 26 secrets; the limit would have to be 26." in warning(GAME.name, words=SAME_LETTERS)
    assert "loses 1 of" in warning(GAME.name, words=SAME_LETTERS, limit=25)
    assert warning(GAME.name, words=SAME_LETTERS, limit=26) is None
    assert "limit of 3 misses" in warning("hangman", words=["bat", "fat", "hat", "mat"], limit=3)
    assert warning("hangman", words=["bat", "fat", "hat", "mat"], limit=4) is None
    assert warning("mastermind", pegs=3) is None
    assert "limit of 2 guesses" in warning("mastermind", pegs=3, limit=2)


def test_what_a_strong_baseline_solves_is_not_warned_of():
    assert warning("mastermind", limit=5) is None
    assert warning("wordle", words=english("wordle-secrets")) is None


def test_the_losses_on_a_long_list_are_a_share_of_a_sample():
    chance = Random(1)
    words = sorted({"".join(chance.choices(ascii_lowercase, k=6)) for _ in range(30_000)})
    share = re.search(r"loses about (\d+)% of the secrets \(\d+ in a sample of \d+\)", warning(GAME.name, words=words))
    assert 50 <= int(share[1]) <= 85


def test_run_takes_settings_and_passes_the_warning_on(tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(SAME_LETTERS))
    options = ("--words", tmp_path / "words.txt", "--all", "--setting", "limit=6", "--setting", "penalty=7")
    result = run_json(GAME.starters / "function.py", *options)
    assert [case["cost"] for case in result["results"]] == [1, 2, 3, 4, 5, 6] + [7] * 20
    assert "would have to be 26" in result["notes"][0]
    assert "NAME=VALUE" in run_json(GAME.starters / "function.py", "--setting", "6", status=2)["error"]["message"]


def test_true_is_no_text():
    with pytest.raises(BadInput, match="alphabet must be a text"):
        configure(get_game("guess-the-word"), {"alphabet": True}, {})
