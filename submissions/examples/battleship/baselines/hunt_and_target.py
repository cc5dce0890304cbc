"""Shoots at random until it hits, and then at the neighbours of each hit."""

import random

SIDE = 10


def neighbours(cell):
    row, column = divmod(cell, SIDE)
    around = ((row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1))
    return [down * SIDE + across for down, across in around if 0 <= down < SIDE and 0 <= across < SIDE]


class Solution:
    def findSecretWord(self, words, master):
        stack, shot = random.sample(range(len(words)), len(words)), set()
        while stack:
            cell = stack.pop()
            if cell not in shot:
                shot.add(cell)
                if master.guess(words[cell]) != "miss":
                    stack += neighbours(cell)
