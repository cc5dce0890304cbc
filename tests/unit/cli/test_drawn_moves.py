"""Moves in a terminal."""

from judge.cli.local.run_report import draw_moves
from judge.games import get_game
from judge.outcomes import Move


def test_a_repeated_letter_has_the_colour_of_a_miss():
    moves = [Move(letter, "_e___e") for letter in "exe"]
    hit, miss, repeat = (
        [span.style for span in line.spans] for line in draw_moves(get_game("hangman"), "people", moves)
    )
    assert repeat == miss != hit
