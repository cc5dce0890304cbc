"""The rules of the games, and their cases."""

from judge.games.base import (
    Answer,
    Baseline,
    Case,
    Cell,
    Entry,
    Game,
    Grid,
    InvalidMove,
    Lists,
    Mark,
    Scene,
    Shape,
    Square,
    quote,
)
from judge.games.cases import KEY_BYTES, PRACTICE_KEY, CaseSet, batches, key_from_text, make_cases
from judge.games.draws import Draws
from judge.games.registry import all_games, get_game
from judge.games.rules import Limits, Option, Rules, Sizes

__all__ = [
    "KEY_BYTES",
    "PRACTICE_KEY",
    "Answer",
    "Baseline",
    "Case",
    "CaseSet",
    "Cell",
    "Draws",
    "Entry",
    "Game",
    "Grid",
    "InvalidMove",
    "Limits",
    "Lists",
    "Mark",
    "Option",
    "Rules",
    "Scene",
    "Shape",
    "Sizes",
    "Square",
    "all_games",
    "batches",
    "get_game",
    "key_from_text",
    "make_cases",
    "quote",
]
