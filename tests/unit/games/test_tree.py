"""Which plays of every secret form one decision tree."""

import random

import pytest

from judge.games import get_game
from judge.games.analysis.tree import is_one_tree
from judge.games.settings import GivenList, configure
from tests.support.trusted import baseline, cases_of, play
from tests.unit.games.test_luck import Liar

MASTERMIND = get_game("mastermind")
RULES = configure(MASTERMIND, {"pegs": 3, "colours": 3}, {}).rules
LOWEST = baseline(MASTERMIND, MASTERMIND.baselines[0].name)


def verdict(bot, game=MASTERMIND, rules=RULES):
    cases = cases_of(game, len(game.shared_lists(rules).words), rules, every_secret=True)
    return is_one_tree(game, cases, play(game, bot, cases, rules))


def test_a_fixed_strategy_is_a_tree():
    assert verdict(LOWEST)


def test_a_random_one_is_not():
    assert not verdict(lambda words, master: list(map(master.guess, random.sample(words, len(words)))))


def test_nor_is_one_that_remembers_which_secrets_have_come():
    count = iter(range(27))
    assert not verdict(lambda words, master: master.guess(words[next(count)]))


@pytest.mark.parametrize(("stops", "expected"), [(range(27), True), ([0], False), ([26], False)])
def test_stopping_is_a_move_like_any_other(stops, expected):
    count = iter(range(27))
    assert verdict(lambda words, master: next(count) in stops or LOWEST(words, master)) is expected


def test_different_clues_are_different_histories():
    game = get_game("hangman")
    rules = configure(game, {}, {"words": GivenList(["cat", "dog", "bird", "fish"], "words")}).rules
    assert verdict(lambda words, master: master.guess("ai"[len(master.clue()) % 2]), game, rules)


def test_replies_that_depend_on_the_seed_give_no_exact_score():
    assert not verdict(lambda words, master: [master.guess(word) for word in words], Liar())
