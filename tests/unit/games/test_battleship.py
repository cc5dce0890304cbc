from collections import Counter
from dataclasses import replace

import pytest

from judge.games import Case, CaseSet, Draws, get_game, key_from_text, make_cases
from judge.games.builtin import battleship
from judge.games.builtin.battleship import EXAMPLE
from judge.games.master import Master
from judge.outcomes import Move
from judge.ranking.bins import cost_bins
from judge.web.views import pictures

GAME = get_game("battleship")
CASE = Case(GAME.shared_lists(GAME.rules), EXAMPLE, "", 0)
FLEET = "A1 A2 A3 A4 A5 C3 D3 E3 F3 J8 J9 J10 E6 E7 E8 G6 H6"


def shoot(shots, case=CASE):
    master = Master(GAME, GAME.rules, case)
    for shot in shots.split():
        master.reply_to(shot)
    return master


def shown(grid):
    return {square.guess: square.text for row in grid.squares for square in row if square.text}


def test_the_example_of_the_rules_page():
    assert shoot("b7 G6 h6").moves == [("B7", "miss"), ("G6", "hit"), ("H6", "sunk destroyer")]


def test_the_last_ship_wins_and_every_shot_costs_one():
    assert shoot(FLEET.removesuffix(" H6")).verdict is None
    outcome = shoot(f"B7 {FLEET}").outcome()
    sunk = [reply.removeprefix("sunk ") for _, reply in outcome.moves if reply.startswith("sunk")]
    assert sunk == ["carrier", "battleship", "cruiser", "submarine", "destroyer"]
    assert (outcome.verdict, outcome.cost) == ("solved", 18)


def test_a_repeated_shot_costs_one_and_sinks_nothing():
    outcome = shoot("G6 G6 H6 H6" + " B7" * 96).outcome()
    assert [reply for _, reply in outcome.moves[:6]] == ["hit", "hit", "sunk destroyer", "hit", "miss", "miss"]
    assert (outcome.verdict, outcome.cost, outcome.detail) == ("out_of_guesses", 120, "G6 had already been shot at.")


@pytest.mark.parametrize("shot", ["K1", "A0", "A11", "A01", "1A", "\N{LATIN SMALL LETTER DOTLESS I}1", EXAMPLE])
def test_anything_but_a_cell_is_an_invalid_move(shot):
    assert shoot(shot).verdict == "invalid_move"


@pytest.mark.parametrize(
    ("secret", "problem"),
    [
        ("hello", "five ships"),
        (EXAMPLE.replace("A5", "A4"), "'A1-A4' for the carrier"),
        (EXAMPLE.replace("G6-H6", "G6-H7"), "for the destroyer"),
        (EXAMPLE.replace("G6-H6", "E6-F6"), "two ships on E6"),
    ],
)
def test_a_chosen_secret_must_be_a_fleet(secret, problem):
    [(index, said)] = GAME.misfits(GAME.rules, [EXAMPLE, EXAMPLE.lower().replace(",", ", "), secret])
    assert (index, problem in said) == (2, True)


def test_drawn_fleets_are_legal_and_differ():
    cases = make_cases(GAME, GAME.rules, key_from_text("tests"), CaseSet.FINAL, range(200))
    secrets = [case.secret for case in cases]
    assert (len(set(secrets)), list(GAME.misfits(GAME.rules, secrets))) == (200, [])


def test_every_fleet_is_equally_likely(monkeypatch):
    """Of the three fleets left here, one would come up half the time if ships were placed one after the other."""
    kept = (["A1-A5", "B1-B5"], ["A1-A4", "C1-C4"], ["D1-D3"], ["E1-E3"], ["F1-F2"])
    for (ship, placements), ends in zip(list(battleship._PLACEMENTS.items()), kept, strict=True):
        monkeypatch.setitem(battleship._PLACEMENTS, ship, {each: placements[each] for each in ends})
    draws = Draws(b"tests")
    drawn = Counter(GAME.draw_secret(GAME.rules, draws) for _ in range(900))
    assert len(drawn) == 3
    assert all(255 < count < 345 for count in drawn.values())


def test_a_player_sees_only_what_the_replies_told():
    moves = shoot("B7 A1 G6 H6").moves
    assert shown(GAME.grid(None, moves)) == {"B7": "•", "A1": "\N{MULTIPLICATION SIGN}", "G6": "D", "H6": "D"}
    whole = shown(GAME.grid(EXAMPLE, moves))
    assert (set(whole), whole["A2"], whole["G6"]) == ({"B7", *FLEET.split()}, "c", "D")


def test_where_ships_touch_a_sunk_one_is_marked_only_as_far_as_is_certain():
    moves = shoot("F6 H6 G6", replace(CASE, secret=EXAMPLE.replace("E6-E8", "F6-F8"))).moves
    assert [cell for cell, text in shown(GAME.grid(None, moves)).items() if text == "D"] == ["G6"]


def test_a_replay_has_each_look_of_a_square_and_falls_back_to_rows():
    board = pictures.board(GAME, EXAMPLE, shoot("G6 B7 H6 G6").moves)
    assert {since: square.mark for since, square in board.changes[6][5].items()} == {0: "plain", 1: "near", 3: "hit"}
    assert board.numbers == {"G6": 1, "B7": 2, "H6": 3}
    drawn = pictures.picture(GAME, "of another version", [Move("B7", "miss")])
    assert (drawn.grid, [row.guess for row in drawn.rows]) == (None, ["B7"])


def test_a_wide_spread_of_costs_is_binned():
    assert (list(cost_bins([3, 1])), cost_bins([])) == (["1", "2", "3"], {})
    bins = cost_bins([17, 100])
    assert (list(bins)[::16], [cost for run in bins.values() for cost in run]) == (
        ["16-20", "96-100"],
        [*range(16, 101)],
    )
