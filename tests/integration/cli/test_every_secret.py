"""`--all`: exact scores, and bots that would gain by remembering."""

from pathlib import Path

import pytest

from tests.support.bots import WORDS, solution
from tests.support.in_process import json_of, output_of

ALL = ("--words", "words.txt", "--all")
TREE = """
from collections import Counter
from functools import cache

def reply(guess, secret):
    spare, marks = Counter(own for own, other in zip(secret, guess) if own != other), ""
    for own, other in zip(guess, secret):
        marks += "g" if own == other else "y" if spare[own] > 0 else "-"
        spare[own] -= own != other
    return marks

@cache
def split(words, guess):
    parts = {}
    for word in words:
        parts.setdefault(reply(guess, word), []).append(word)
    return parts

def findSecretWord(words, master):
    guess, words = OPENER, tuple(words)
    while True:
        words = tuple(split(words, guess)[master.guess(guess)])
        guess = words[0]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("\n".join(WORDS))
    Path("forward.py").write_text(solution("for word in words: master.guess(word)"))
    Path("backward.py").write_text(solution("for word in reversed(words): master.guess(word)"))
    Path("shuffles.py").write_text(
        solution(
            "seen.append(1)\nprint(len(seen), end='')\nfor word in random.sample(words, 4): master.guess(word)",
            "seen = []",
        )
    )
    # The secrets come in the list's order, so it can name each at once.
    Path("remembers.py").write_text(
        solution("seen.append(1)\nfor word in words[len(seen) - 1 :]: master.guess(word)", "seen = []")
    )


def test_a_tree_has_a_total_and_no_interval():
    result = json_of("run", "forward.py", *ALL)
    scores = {"score": 2.5, "score_interval": [2.5, 2.5], "exact": True}
    assert (result["summary"], result["notes"]) == ({"games": 4, "solved": 4, "cost": 2.5, **scores}, [])
    output = output_of("run", "forward.py", *ALL)
    assert "Score      2.500  (exact: a total of 10 over all 4 secrets)" in output
    assert "interval" not in output


def test_a_bot_that_remembers_gets_the_result_that_it_has_without_memory():
    result = json_of("run", "remembers.py", *ALL)
    assert result["results"] == json_of("run", "forward.py", *ALL)["results"]
    assert result["summary"]["exact"]
    (note,) = result["notes"]
    assert "played again in a new sandbox" in note
    (pair,) = json_of("compare", "remembers.py", "forward.py", *ALL)["comparisons"]
    assert (pair["verdict"], pair["exact"], pair["interval"], pair["cases_needed"]) == ("equal", True, [0, 0], None)


def test_a_random_bot_is_not_exact_and_is_spared_the_isolation():
    result = json_of("run", "shuffles.py", *ALL)
    assert [case["log"] for case in result["results"]] == ["1", "2", "3", "4"]
    assert (result["summary"]["exact"], result["summary"]["score_interval"]) == (False, [0, 20])
    (note,) = result["notes"]
    assert "not form one decision tree" in note


def test_no_more_cases_are_asked_for_than_exist():
    Path("slow.py").write_text(solution("master.guess('zzzzzz')\nfor word in words[::-1] * 2: master.guess(word)"))
    result = json_of("compare", "shuffles.py", "slow.py", *ALL)
    (pair,) = result["comparisons"]
    assert [bot["summary"]["exact"] for bot in result["bots"]] == [False, True]
    assert (pair["verdict"], pair["exact"], pair["cases_needed"]) == ("too_close", False, None)
    assert pair["sentence"].endswith(" a case.")


def test_two_close_wordle_trees_are_told_apart():
    for opener in ("trace", "crate"):
        Path(f"{opener}.py").write_text(TREE.replace("OPENER", repr(opener)))
    result = json_of("compare", "trace.py", "crate.py", "--game", "wordle", "--all")
    (pair,), totals = result["comparisons"], [round(bot["summary"]["cost"] * 1_991) for bot in result["bots"]]
    assert 0 < abs(totals[0] - totals[1]) < 100
    assert (pair["verdict"], pair["exact"]) == ("better" if totals[0] < totals[1] else "worse", True)
    assert f"by exactly {abs(totals[0] - totals[1])} over all secrets" in pair["sentence"]
    assert sorted(bot["rank_range"] for bot in result["bots"]) == [[1, 1], [2, 2]]
