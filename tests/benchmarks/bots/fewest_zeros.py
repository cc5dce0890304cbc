"""A typical solution in plain Python: of the words that fit, the one that shares no position with the fewest."""


def matches(first, second):
    return sum(a == b for a, b in zip(first, second))


def zeros(word, words):
    return sum(matches(word, other) == 0 for other in words)


class Solution:
    def findSecretWord(self, words, master):
        while words:
            _, guess = min((zeros(word, words), word) for word in words)
            reply = master.guess(guess)
            if reply == len(guess):
                return
            words = [word for word in words if matches(word, guess) == reply]
