"""The interface of a game, in three parts: the rules in `play`, and the optional `drawing` and `advice`."""

from judge.games.base.advice import SAMPLE, some_playable, spread
from judge.games.base.drawing import Cell, Entry, Grid, Mark, Scene, Shape, Square
from judge.games.base.game import Baseline, Game
from judge.games.base.play import Answer, Case, InvalidMove, Lists, quote, unequal_lengths

__all__ = [
    "SAMPLE",
    "Answer",
    "Baseline",
    "Case",
    "Cell",
    "Entry",
    "Game",
    "Grid",
    "InvalidMove",
    "Lists",
    "Mark",
    "Scene",
    "Shape",
    "Square",
    "quote",
    "some_playable",
    "spread",
    "unequal_lengths",
]
