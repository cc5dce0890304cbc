"""One strategy in every language and style, and what it takes to add a language."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from judge.games import Case, Lists
from judge.games.starters import starter
from judge.referee import build, play_batch, self_test_languages
from judge.sandbox import Unconfined
from submissions.languages import all_languages, get_language, toolchain
from tests.support import ROOT
from tests.support.bots import GAME, built, case, dealt, play, run_json, sandbox, source_of, terms
from tests.support.commands import run
from tests.support.rows import first_fit_moves
from tests.support.servers import tenguess

STARTERS = [
    (language.id, style) for language in all_languages() for style in ("function", "stdio") if style in language.styles
]


@pytest.mark.parametrize(("language", "style"), STARTERS)
def test_the_starters_make_identical_moves(language, style):
    path, cases = starter(GAME, get_language(language), style), dealt(200)
    source = source_of(path)
    assert (source.language, source.style, source.notes) == (language, style, ())
    assert [list(outcome.moves) for outcome in play(path, cases)] == [first_fit_moves(one) for one in cases]


@pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.id)
def test_a_starter_plays_without_the_sandbox(language):
    [one] = dealt(1)
    [outcome] = play_batch(built(starter(GAME, language)), terms(), [one], Unconfined()).outcomes
    assert list(outcome.moves) == first_fit_moves(one)


@pytest.mark.parametrize("language", all_languages(), ids=lambda language: language.id)
def test_the_starter_for_any_game_compiles_without_the_sandbox_and_plays_any_lists(language):
    program = build(source_of(language.folder / f"starter{language.extensions[0]}"), terms(), Unconfined())
    [one], few = dealt(1), ("ещё", "три")
    cases = [one, Case(Lists(few[1:], few), few[1], "", 2)]
    expected = [one.lists.words[:10], few]
    if language.id in ("c", "cpp", "go", "rust"):  # Their starters do their own buffering.
        words = tuple(f"é{number:05}" for number in range(100_000))
        cases.append(Case(Lists(words, words), words[2], "_ _", 1))
        expected.append(words[:3])
    outcomes = play_batch(program, terms(), cases, sandbox()).outcomes
    assert [tuple(move.guess for move in outcome.moves) for outcome in outcomes] == expected


def test_init_writes_a_starter_and_overwrites_nothing(tmp_path):
    assert tenguess("init", "--game", "guess-the-word", "--language", "js", cwd=tmp_path).returncode == 0
    result = run_json("bot.js", "--games", 5, "--no-sandbox", cwd=tmp_path)
    assert (result["language"], result["summary"]["games"]) == ("javascript", 5)
    assert "can read and write your files" in result["notes"][0]

    (tmp_path / "bot.js").write_text("mine")
    again = tenguess("init", "--language", "js", cwd=tmp_path)
    assert (again.returncode, (tmp_path / "bot.js").read_text()) == (2, "mine")
    assert "already exists" in again.stderr
    assert "should end in .cpp" in tenguess("init", "--language", "c++", "x.py", cwd=tmp_path).stderr


@pytest.mark.parametrize("command", ["up", "serve", "worker"])
def test_a_server_cannot_be_told_to_drop_the_sandbox(command):
    done = run(command, "--no-sandbox")
    assert (done.exit_code, "No such option" in done.stderr) == (2, True)


def test_a_missing_toolchain_is_named_with_what_to_install(monkeypatch):
    monkeypatch.setattr(toolchain, "SYSTEM_PATH", "/nonexistent")
    sandbox()
    monkeypatch.setenv("PATH", "/nonexistent")
    proof = self_test_languages([get_language("go")], sandbox())["go"]
    assert proof.runtime is None
    assert "sudo apt-get install golang-go" in proof.problem


def test_the_manuals_new_language_needs_only_its_own_folder(tmp_path):
    for package in ("judge", "submissions"):
        shutil.copytree(ROOT / package, tmp_path / package)
    manual = (ROOT / "docs/development/adding-a-language.md").read_text()
    folder = tmp_path / "submissions/languages/perl"
    folder.mkdir()
    for name, kind in (("language.toml", "toml"), ("starter.pl", "perl")):
        (folder / name).write_text(re.search(f"(?s)```{kind}\n(.*?)```", manual)[1])

    def copy(*arguments):
        command = [sys.executable, "-c", "from judge.cli.main import main; main()", *arguments]
        return subprocess.run(command, cwd=tmp_path, env={"PATH": os.defpath}, capture_output=True, check=True).stdout

    copy("init", "--language", "perl")
    result = json.loads(copy("run", "bot.pl", "--games", "50", "--json"))
    assert (result["language"], set(result["verdicts"])) == ("perl", {"solved", "out_of_guesses"})


FAILS_AFTER_THE_HIT = {
    "bot.py": "played = []\ndef findSecretWord(w, m):\n played.append(1); m.guess('eiowzz'); print(len(played)); w[9]",
    "bot.js": "let n = 0; function findSecretWord(w, m) { m.guess('eiowzz'); console.log(++n); w[9].length; }",
    "bot.java": """class Solution { static int n; void findSecretWord(String[] w, Master m) {
        m.guess("eiowzz"); System.out.println(++n); w[9].length(); } }""",
}


@pytest.mark.parametrize("name", FAILS_AFTER_THE_HIT)
def test_an_error_after_the_hit_is_logged_and_costs_no_reload(name):
    outcomes = play(FAILS_AFTER_THE_HIT[name], [case()] * 2, name)
    assert [(outcome.verdict, outcome.log[0]) for outcome in outcomes] == [("solved", "1"), ("solved", "2")]
    assert name in outcomes[1].log
