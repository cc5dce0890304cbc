"""Wordle's replies as numbers in base 3."""

import numpy as np


def number_of(reply):
    return int(reply.translate(str.maketrans("-yg", "012")), 3)


def make_table(allowed, words):
    guesses, secrets = (np.array([list(map(ord, word)) for word in each], np.uint16).T for each in (allowed, words))
    wrong = guesses[:, :, None] != secrets[:, None, :]
    table = np.zeros(wrong.shape[1:], np.uint8)
    for place, letters in enumerate(guesses):
        spare = (wrong & (secrets[:, None, :] == letters[:, None])).sum(axis=0, dtype=np.uint8)
        taken = (wrong[:place] & (guesses[:place] == letters)[:, :, None]).sum(axis=0, dtype=np.uint8)
        table *= 3
        table += np.where(wrong[place], spare > taken, np.uint8(2))
    return table
