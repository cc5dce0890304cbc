"""The guess that splits the secrets into the most groups."""

import numpy as np

SOLVED = 242


def best_guess(table, fitting):
    replies = np.sort(table[:, fitting], axis=1, kind="stable")
    groups = (replies[:, 1:] != replies[:, :-1]).sum(axis=1)
    return int((2 * groups + (replies[:, -1] == SOLVED)).argmax())
