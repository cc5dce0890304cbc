"""Games that each break one promise. They are in a module of their own, so that another process can import them."""

import random

from judge.games import Answer, Baseline, Game, Lists, Scene

WORDS = tuple(f"word{letter}" for letter in "abcdefghij")


class Sound(Game):
    name = title = summary = rules_page = "sound"
    version = 1
    reply_type = int
    baselines = (Baseline("each", "def findSecretWord(words, master): [master.guess(word) for word in words]", ""),)

    def shared_lists(self, rules):
        return Lists(WORDS, WORDS)

    def answer(self, case, moves, guess):
        return Answer(int(guess == case.secret), hit=guess == case.secret)


class Dice(Sound):
    def shared_lists(self, rules):
        return Lists(tuple(random.sample(WORDS, len(WORDS))), WORDS)


class SetOrder(Sound):
    def shared_lists(self, rules):
        return Lists(tuple(set(WORDS)), WORDS)


class Spaces(Sound):
    def shared_lists(self, rules):
        return Lists(WORDS, (*WORDS, "ice cream"))


class Telltale(Sound):
    def clue(self, secret):
        return f"Not {secret.upper()}" * (secret != WORDS[0])


class Backwards(Sound):
    def clue(self, secret):
        return secret[::-1]


class Endless(Sound):
    def answer(self, case, moves, guess):
        return super().answer(case, moves, guess)._replace(cost=0)


class WrongType(Sound):
    reply_type = str


class Fragile(Sound):
    def answer(self, case, moves, guess):
        return Answer(ord(guess[4]), hit=guess == case.secret)


class Generous(Sound):
    def answer(self, case, moves, guess):
        return Answer(1, hit=True)


class BadAdvice(Sound):
    def advise(self, lists, fitting, moves):
        return "resign"


class BadBaseline(Sound):
    baselines = (Baseline("broken", "def findSecretWord(words, master): 1 / 0", ""),)


class NoGrid(Sound):
    scene = Scene.GRID
