"""`judge.testing` plays as `tenguess run` does."""

import json
import random
import re
import subprocess
import sys

import pytest

from judge.cli.local.run_report import result_json
from judge.errors import BadInput
from judge.games import get_game
from judge.testing import load, play
from tests.support import ROOT
from tests.support.bots import STARTER, solution
from tests.support.entries import write_folder
from tests.support.in_process import json_of


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(random, "sample", random.sample)
    monkeypatch.setattr(random.Random, "sample", random.Random.sample)


def assert_same(path, game, *flags, **options):
    judged = json_of("run", path, "--game", game, *flags)["results"]
    own = [result_json(result) for result in play(load(path), game, **options)]
    assert json.loads(json.dumps(own)) == [{name: each[name] for name in own[0]} for each in judged]
    return own


@pytest.mark.parametrize("name", ["guess-the-word", "hangman", "wordle", "mastermind"])
def test_it_gives_the_cases_moves_and_scores_of_run(name):
    """The first baselines of Guess the Word and of Wordle draw from `random` and from numpy."""
    assert_same(get_game(name).baselines[0].bot, name, "--games", 8, "--seed", "x", games=8, seed="x")


def test_settings_reach_the_master_and_the_bot():
    bot, flags = get_game("wordle").baselines[1].bot, ("--games", 8, "--setting", "hard=true", "--setting", "limit=3")
    own = assert_same(bot, "wordle", *flags, games=8, settings={"hard": True, "limit": 3})
    assert {each["verdict"] for each in own} == {"solved", "out_of_guesses"}


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("master.guess('crane')", "gave_up"),
        ("master.guess('zzzzz')", "invalid_move"),
        ("master.guess(7)", "invalid_move"),
        ("while True:\n    try: master.guess('crane')\n    except Exception: pass", "out_of_guesses"),
        ("master.guess('ABIDE')\n1 / 0", "solved"),
    ],
)
def test_a_case_ends_as_the_referee_ends_it(tmp_path, body, verdict):
    (tmp_path / "ending.py").write_text(solution(body))
    [own] = assert_same(tmp_path / "ending.py", "wordle", "--secret", "abide", secret="abide")
    assert own["verdict"] == verdict


def test_a_function_plays_a_given_list_and_its_errors_reach_the_test():
    def in_order(words, master):
        for word in words:
            master.guess(word)

    before = random.getstate()
    results = play(in_order, words=["abc", "abd", "xyz"], every_secret=True)
    assert [(secret, outcome.cost) for secret, outcome in results] == [("abc", 1), ("abd", 2), ("xyz", 3)]
    assert random.getstate() == before
    with pytest.raises(ZeroDivisionError):
        play(lambda *_: 1 / 0, games=1)
    with pytest.raises(TypeError, match="use load"):
        play("bot.py", games=1)
    with pytest.raises(BadInput, match="'abe' is not in words"):
        play(in_order, words=["abc", "abd"], secret="abe")


def test_each_bot_has_its_own_modules_and_data_and_sees_a_switch_as_it_loads(tmp_path):
    main = """
        import helper, os
        FIRST = open("hard.txt").read() if os.environ.get("TENGUESS_HARD") else helper.FIRST
        def findSecretWord(words, master):
            master.guess(FIRST)
        """
    bots = [
        load(
            write_folder(tmp_path / word, {"a.py": main, "helper.py": f"FIRST = {word!r}", "hard.txt": "abide"})
            / "a.py"
        )
        for word in ("crane", "slate")
    ]
    results = [play(bot, "wordle", games=1, seed=1, settings={"hard": hard}) for bot in bots for hard in (False, True)]
    assert [outcome.moves[0].guess for [(_, outcome)] in results] == ["crane", "abide", "slate", "abide"]
    with pytest.raises(BadInput, match="main file"):
        load(tmp_path)
    with pytest.raises(BadInput, match="from 1"):
        play(bots[0], games=0)


def test_the_manuals_example_passes(tmp_path):
    example = re.search(r"(?s)```python\n(from judge.testing.*?)```", (ROOT / "docs/entrants/bots.md").read_text())[1]
    (tmp_path / "test_bot.py").write_text(example)
    (tmp_path / "bot.py").write_text(STARTER)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout
