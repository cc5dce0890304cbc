"""The adversary in `run`, `compare` and `judge.testing`, with bots in the sandbox."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from judge.games import get_game
from judge.games.builtin.guess_the_word import GuessTheWord
from judge.referee import Terms, clock, match, pipe
from judge.testing import load, play
from tests.support import bots
from tests.support.in_process import json_of, output_of
from tests.support.trusted import cases_of

ADVERSARY = ("--setting", "master=adversary")


def assert_fits(result):
    for guess, reply in result["moves"]:
        assert reply == sum(one == other for one, other in zip(guess, result["secret"], strict=True))
    assert (result["moves"][-1][0] == result["secret"]) == (result["verdict"] == "solved")


@pytest.fixture
def words(tmp_path):
    """The adversary has no tie to break."""
    (path := tmp_path / "words.txt").write_text("aaa\nbbb\n")
    return path


def test_run_and_a_bots_own_tests_report_the_same_secrets_that_fit():
    path = bots.GAME.baselines[0].bot
    results = json_of("run", path, "--games", 12, *ADVERSARY)["results"]
    for result in results:
        assert_fits(result)
        assert result["score"] == result["cost"]
    own = play(load(path), games=12, settings={"master": "adversary"})
    assert [secret for secret, _ in own] == [result["secret"] for result in results]


def test_each_side_of_a_comparison_has_its_own_secret():
    found = json_of("compare", "baseline:random", "baseline:worst-case", "--games", 4, *ADVERSARY)
    pairs = [(each["first"], each["second"]) for each in found["comparisons"][0]["most_different"]]
    assert any(first["secret"] != second["secret"] for first, second in pairs)
    for pair in pairs:
        for side in pair:
            assert_fits(side)


def test_one_list_is_not_played_a_thousand_times(words):
    found = json_of("run", "baseline:information", "--words", words, *ADVERSARY)
    notes = " ".join(found["notes"])
    assert found["summary"]["games"] == 100
    assert "at most 100 are played" in notes
    assert "this is one game, played 100 times" in notes
    flags = ("--until-decided", "--words", words, *ADVERSARY)
    [pair] = json_of("compare", "baseline:minimax", "baseline:fewest-zeros", *flags)["comparisons"]
    assert (pair["games"], pair["verdict"], pair["cases_needed"]) == (100, "too_close", None)


def test_the_args_style_plays_it():
    found = json_of("run", get_game("hangman").starters / "args.py", "--game", "hangman", "--games", 2, *ADVERSARY)
    assert found["style"] == "args"
    for result in found["results"]:
        assert all(
            shown in ("_", letter) for shown, letter in zip(result["moves"][-1][1], result["secret"], strict=True)
        )


@pytest.mark.parametrize("option", ["--all", "--secret", "--case"])
def test_what_names_a_secret_is_refused(option, tmp_path, words):
    (case := tmp_path / "case.txt").write_text('"aaa"\n["aaa","bbb"]\n10\n')
    given = {"--all": ("--words", words), "--secret": ("aaa", "--words", words), "--case": (case,)}[option]
    assert "adversary, which draws no" in output_of("run", "baseline:random", option, *given, *ADVERSARY, status=2)


def test_a_bot_is_not_charged_for_the_time_that_the_master_takes(monkeypatch):
    """Each reply moves the clock on by a minute, so this takes no real time."""
    replies = []
    moved = SimpleNamespace(monotonic=lambda: time.monotonic() + 60 * len(replies), thread_time=time.thread_time)
    for module in (clock, match, pipe):
        monkeypatch.setattr(module, "time", moved)

    class Slow(GuessTheWord):
        def answer(self, case, moves, guess):
            replies.append(guess)
            return super().answer(case, moves, guess)

    game, bot = Slow(), bots.solution("while True: master.guess('none')")
    terms = Terms(game, replace(game.rules, limit=100), replace(game.limits, average_seconds=0.001))
    outcomes = bots.play(bot, cases_of(game, 4), under=terms)
    assert [outcome.verdict for outcome in outcomes] == ["out_of_guesses"] * 4
