"""Minimax, but it opens with its second choice. So it is a little worse, and differs from the first guess on."""

import numpy as np


class Solution:
    def findSecretWord(self, words, master):
        letters = np.array(words).view(np.uint32).reshape(len(words), -1).T
        matches = (letters[:, :, None] == letters[:, None, :]).sum(axis=0, dtype=np.uint8)
        fitting, choice, replies = np.arange(len(words)), 1, len(letters) + 1
        while True:
            bins = matches[fitting][:, fitting] + replies * np.arange(len(fitting))[:, None]
            groups = np.bincount(bins.ravel(), minlength=replies * len(fitting)).reshape(-1, replies)
            pick, choice = fitting[groups.max(axis=1).argsort(kind="stable")[choice]], 0
            reply = master.guess(words[pick])
            if reply == len(letters):
                return
            fitting = fitting[matches[pick, fitting] == reply]
