"""Plays Wordle from table.npy, which `patterns.make_table` made."""

import numpy as np
from choice import SOLVED, best_guess
from patterns import number_of

TABLE = np.load("table.npy")
chosen = {}


def findSecretWord(words, master):
    allowed, fitting, history = master.allowed(), np.arange(len(words)), ()
    while SOLVED not in history:
        if history not in chosen:
            chosen[history] = best_guess(TABLE, fitting)
        guess = chosen[history]
        history += (number_of(master.guess(allowed[guess])),)
        fitting = fitting[TABLE[guess, fitting] == history[-1]]
