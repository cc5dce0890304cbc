"""Plays our own Python bots in this process, for tests that need thousands of cases and no sandbox."""

import runpy

from judge.games import CaseSet, key_from_text, make_cases
from judge.referee import Terms, batch
from judge.testing import play_cases


def baseline(game, name):
    """As a function of the words and the Master."""
    (found,) = (each for each in game.baselines if each.name == name)
    return runpy.run_path(str(found.bot))["Solution"]().findSecretWord


def cases_of(game, count, rules=None, *, seed="tests", every_secret=False):
    key, rules = key_from_text(seed), rules or game.rules
    return list(make_cases(game, rules, key, CaseSet.PROVISIONAL, range(count), every_secret=every_secret))


def play(game, bot, cases, rules=None):
    """The outcomes, with their luck."""
    return play_cases(bot, Terms(game, rules or game.rules, game.limits, luck_adjusted=True), cases)


def with_luck(game, rules, cases, outcomes):
    return batch.with_luck(Terms(game, rules, game.limits, luck_adjusted=True), cases, outcomes)
