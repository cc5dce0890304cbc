"""Bots that build tables in their first case, and `--limit`."""

from pathlib import Path

import pytest

from tests.support.bots import solution
from tests.support.in_process import json_of

BOTS = Path(__file__).parents[2] / "inputs/bots"


@pytest.mark.parametrize(("name", "games"), [("lazy_table", 20), ("slow_first_case", 20), ("slow_first_case", 1)])
def test_a_bot_that_builds_a_table_plays_with_no_warning(name, games):
    report = json_of("run", BOTS / f"{name}.py", "--games", games)
    assert set(report["verdicts"]) <= {"solved", "out_of_guesses"}
    assert report["notes"] == []


def test_run_and_compare_play_under_other_limits(tmp_path):
    bot = tmp_path / "hungry.py"
    bot.write_text(solution("table = b'x' * 200 * 2**20"))
    assert json_of("run", bot, "--games", 1)["verdicts"] == {"gave_up": 1}
    options = ("--games", 1, "--limit", "memory-mib=128", "--limit", "case_seconds=2.5")
    report = json_of("run", bot, *options)
    assert report["verdicts"] == {"memory_limit": 1}
    assert report["notes"] == ["The limits are not the game's: case_seconds=2.5, memory_mib=128."]
    assert json_of("compare", bot, "baseline:minimax", *options)["bots"][0]["verdicts"] == {"memory_limit": 1}


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("6", "--limit takes NAME=VALUE"),
        ("guesses=6", "The limits are: average_seconds, case_seconds, load_seconds, compile_seconds, memory_mib."),
        ("case_seconds=5s", "case_seconds takes a number with no unit, not '5s'"),
        ("case_seconds=nan", "case_seconds: "),
        ("load_seconds=500", "120"),
        ("memory_mib=128.5", "memory_mib: "),
    ],
)
def test_a_bad_limit_is_named(limit, cause):
    assert cause in json_of("run", "baseline:minimax", "--limit", limit, status=2)["error"]["message"]
