import re
from statistics import mean

import pytest

from judge.games import CaseSet, get_game, key_from_text, make_cases
from judge.games.builtin.battleship import EXAMPLE
from judge.referee import Terms
from tests.support.bots import play
from tests.support.commands import run

GAME = get_game("battleship")
BOTH = ("baseline:hunt-and-target", "baseline:placement-counting")


def outcomes(path, count):
    cases = make_cases(GAME, GAME.rules, key_from_text("tests"), CaseSet.FINAL, range(count))
    played = play(path, list(cases), under=Terms(GAME, GAME.rules, GAME.limits, False))
    assert {(outcome.verdict, outcome.detail) for outcome in played} == {("solved", "")}
    return played


@pytest.mark.parametrize(("baseline", "known"), [(GAME.baselines[0], 65), (GAME.baselines[1], 44)], ids=BOTH)
def test_a_baseline_costs_what_its_strategy_is_known_to(baseline, known):
    assert mean(outcome.cost for outcome in outcomes(baseline.bot, 150)) == pytest.approx(known, abs=3)


def test_the_starters_make_identical_moves():
    starters = list(GAME.starters.iterdir())
    assert {path.name for path in starters} == {path.name for path in get_game("wordle").starters.iterdir()}
    assert len({tuple(outcome.moves for outcome in outcomes(path, 4)) for path in starters}) == 1


def test_run_draws_a_chosen_fleet_and_compare_draws_two_boards():
    shown = run("run", BOTH[1], "--game", "battleship", "--secret", EXAMPLE).stdout
    assert re.search(r"^ +A( +C){5}( +\S){5} *$", shown, re.MULTILINE), shown
    assert len(shown.splitlines()) < 25
    refused = run("run", BOTH[1], "--game", "battleship", "--secret", EXAMPLE.replace("G6-H6", "E6-F6"))
    assert (refused.exit_code, "two ships on E6" in refused.stderr) == (2, True)
    compared = run("compare", *BOTH, "--game", "battleship", "--games", 5).stdout
    assert re.search(r"^ +J( +\S){10} +J( +\S){10} *$", compared, re.MULTILINE), compared
