"""The best bot that we can write given a round's hidden secrets, and what it gains on the default contest:

    python -m tests.benchmarks.tuned [--cases N] [--beam N]

Naming the secret at once gains nothing once luck is taken out. So for each case it searches for the line of guesses
with the lowest score, which steers into the errors of the luck model's estimate. It knows a case by its first word,
and plays any other as the strongest baseline does.
"""

import argparse
from math import log2
from statistics import fmean, stdev

from judge.games import get_game
from judge.games.luck.model import luck_model
from judge.outcomes import SCORE_UNIT
from tests.support import trusted

GAME = get_game("guess-the-word")
HONEST = next(each for each in GAME.baselines if each.name == "information").read().decode()
BONUSES = (10, 100)
"""Hundredths of a guess for each doubling of the words left. Bad luck is free, and leads to larger errors."""
_TUNED = """

Honest = Solution


class Solution:
    def findSecretWord(self, words, master):
        if words[0] not in LINES:
            return Honest().findSecretWord(words, master)
        for index in LINES[words[0]]:
            master.guess(words[index])


LINES = """


def best_line(rules, case, beam):
    return min(_search(rules, case, beam, bonus) for bonus in BONUSES)[1]


def _search(rules, case, beam, bonus):
    """A beam search. A line is worth the estimate after its last guess, less the luck before that."""
    model, words = luck_model(GAME, rules), case.lists.words
    fits = {
        guess: frozenset(word for word in words if _reply(guess, word) == _reply(guess, case.secret)) for guess in words
    }
    lines, finished = {(): frozenset(words)}, []
    for _ in range(rules.limit):
        luck = dict(zip(lines, model.luck([case] * len(lines), list(lines)), strict=True))
        longer = {
            (*line, guess): left & fits[guess] for line, left in lines.items() for guess in words if guess not in line
        }
        expected = model.expected([case] * len(longer), list(longer))
        worth = {line: own - luck[line[:-1]] for line, own in zip(longer, expected, strict=True)}
        finished += [(worth[line], line) for line in longer if line[-1] == case.secret]
        kept = {}
        for _, line in sorted((worth[line] - bonus * log2(len(left)), line) for line, left in longer.items()):
            if len(kept) < beam and line[-1] != case.secret:
                kept.setdefault(longer[line], line)
        lines = {line: left for left, line in kept.items()}
    return min(finished)


def _reply(guess, secret):
    return sum(map(str.__eq__, guess, secret))


def tuned_bot(lines, cases):
    """The source of a bot that plays those lines on those cases."""
    known = {
        case.lists.words[0]: list(map(case.lists.words.index, line)) for line, case in zip(lines, cases, strict=True)
    }
    return f"{HONEST}{_TUNED}{known}\n"


def _scores(source, cases):
    exec(source, names := {})
    outcomes = trusted.play(GAME, names["Solution"]().findSecretWord, cases)
    return [outcome.score / SCORE_UNIT for outcome in outcomes]


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks.tuned", description=__doc__)
    parser.add_argument("--cases", type=int, default=100)
    parser.add_argument("--beam", type=int, default=15)
    wanted = parser.parse_args()
    known, fresh = (trusted.cases_of(GAME, wanted.cases, seed=seed) for seed in ("round 1", "round 2"))
    bots = {
        "names the secret": tuned_bot([[case.secret] for case in known], known),
        "steers": tuned_bot([best_line(GAME.rules, case, wanted.beam) for case in known], known),
    }
    for title, cases in (("In its round", known), ("In the next", fresh)):
        honest = _scores(HONEST, cases)
        print(f"{title}: the baseline scores {fmean(honest):.3f}")
        for name, source in bots.items():
            scores = _scores(source, cases)
            gains = [theirs - own for theirs, own in zip(honest, scores, strict=True)]
            margin = 1.96 * stdev(gains) / len(gains) ** 0.5
            print(f"  A bot that {name} scores {fmean(scores):.3f}, and gains {fmean(gains):.3f} ± {margin:.3f}")


if __name__ == "__main__":
    main()
