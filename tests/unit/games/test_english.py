import re
import subprocess
import sys
from pathlib import Path

import pytest

from judge.games.english import build, english

FOLDER = Path(build.__file__).parent
SHAPES = {"hangman": "[a-z]{4,}", "wordle-secrets": "[a-z]{5}", "wordle-guesses": "[a-z]{5}"}


def test_the_script_builds_the_shipped_lists_from_the_recorded_scowl_and_from_no_other(tmp_path):
    run = subprocess.run([sys.executable, "-I", build.__file__, tmp_path], capture_output=True, text=True)
    if build.installed_version() == build.SCOWL_VERSION:
        assert run.returncode == 0, run.stderr
        for name in SHAPES:
            assert (tmp_path / f"{name}.txt").read_bytes() == (FOLDER / f"{name}.txt").read_bytes()
        assert "Kevin Atkinson" in (tmp_path / "COPYRIGHT").read_text()
    else:
        assert (run.returncode, list(tmp_path.iterdir())) == (1, [])
        assert build.SCOWL_VERSION in run.stderr


@pytest.mark.parametrize("name", SHAPES)
def test_a_list_is_sorted_with_one_word_a_line_and_no_slur(name):
    assert re.fullmatch(f"(?:{SHAPES[name]}\n)+", (FOLDER / f"{name}.txt").read_bytes().decode())
    assert list(english(name)) == sorted(set(english(name)) - set(build.SLURS.split()))


def test_secrets_are_fit_for_school():
    assert {*english("hangman"), *english("wordle-secrets")}.isdisjoint(build.UNFIT_FOR_SCHOOL.split())


def test_plurals_and_rare_words_are_guesses_but_not_secrets():
    secrets, guesses = set(english("wordle-secrets")), set(english("wordle-guesses"))
    assert secrets.isdisjoint(guesses)
    assert {"abide", "chess", "speed", "bonus"} <= secrets
    assert {"bills", "boxes", "baked", "tried", "salet", "fibre"} <= guesses


def test_hangman_has_many_words_whose_positions_need_two_digits():
    assert sum(len(word) >= 10 for word in english("hangman")) > 400


def test_the_lists_come_with_their_notice():
    assert "Permission to use, copy, modify, distribute and sell these word" in (FOLDER / "COPYRIGHT").read_text()
