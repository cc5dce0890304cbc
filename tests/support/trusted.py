"""Plays our own Python bots in this process, for tests that need thousands of cases and no sandbox."""

import random
import runpy
from contextlib import suppress
from dataclasses import replace

from judge.games import CaseSet, key_from_text, make_cases
from judge.games.luck.model import luck_model
from judge.games.rules import case_end
from judge.outcomes import Move, Outcome, Verdict


class _Over(BaseException):
    pass


class _Master:
    def __init__(self, game, rules, case):
        self._game, self._rules, self._case = game, rules, case
        self.moves, self.cost, self.verdict = [], 0, Verdict.GAVE_UP

    def guess(self, guess):
        answer = self._game.answer(self._case, self.moves, guess)
        self.moves.append(Move(guess, answer.reply))
        self.cost += answer.cost
        if verdict := case_end(self._rules.limit, hit=answer.hit, cost=self.cost, moves=len(self.moves)):
            self.verdict = verdict
            raise _Over
        return answer.reply

    def limit(self):
        return self._rules.limit

    def clue(self):
        return self._case.clue

    def allowed(self):
        return list(self._case.lists.allowed)


def baseline(game, name):
    """As a function of the words and the Master."""
    (found,) = (each for each in game.baselines if each.name == name)
    return runpy.run_path(str(found.bot))["Solution"]().findSecretWord


def cases_of(game, count, rules=None, *, seed="tests", every_secret=False):
    key, rules = key_from_text(seed), rules or game.rules
    return list(make_cases(game, rules, key, CaseSet.PROVISIONAL, range(count), every_secret=every_secret))


def play(game, bot, cases, rules=None):
    """The outcomes, with their luck."""
    rules, outcomes = rules or game.rules, []
    for case in cases:
        master = _Master(game, rules, case)
        random.seed(case.seed)
        with suppress(_Over):
            bot(list(case.lists.words), master)
        cost = master.cost if master.verdict is Verdict.SOLVED else rules.penalty
        outcomes.append(Outcome(master.verdict, cost, tuple(master.moves)))
    return with_luck(game, rules, cases, outcomes)


def with_luck(game, rules, cases, outcomes):
    luck = luck_model(game, rules).luck(cases, [[move.guess for move in each.moves] for each in outcomes])
    return [replace(outcome, luck=own) for outcome, own in zip(outcomes, luck, strict=True)]
