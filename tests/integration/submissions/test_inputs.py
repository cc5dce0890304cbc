"""The sample bots in tests/inputs, through `tenguess run`."""

from shutil import copytree
from textwrap import indent

import pytest

from judge.errors import BotRejected
from tests.support import INPUTS, ROOT
from tests.support.bots import play, run_json, source_of, terms
from tests.support.servers import tenguess

BOTS = INPUTS / "bots"
SNAKE_CASE = (BOTS / "snake_case.py").read_text()
CLEAN = SNAKE_CASE.replace("find_secret_word", "findSecretWord")


def moves(result):
    return [case["moves"] for case in result["results"]]


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("clean") / "bot.py"
    path.write_text(CLEAN)
    return moves(run_json(path, "--games", "3", "--seed", "1"))


@pytest.mark.parametrize(
    ("name", "notes"),
    [("snake_case.py", 0), ("input_first.py", 0), ("map_unpacking.py", 0), ("project", 0), ("notebook.ipynb", 1)],
)
def test_it_plays_as_the_clean_bot(name, notes, expected):
    result = run_json(BOTS / name, "--games", "3", "--seed", "1")
    assert (moves(result), len(result["notes"])) == (expected, notes)


def test_a_module_with_pasted_spaces_plays_as_the_clean_one(expected, tmp_path):
    module = copytree(BOTS / "project", tmp_path / "project") / "scoring.py"
    module.write_bytes(module.read_text().replace("    ", "\xa0" * 4).replace("\n", "\r\n").encode())
    assert moves(run_json(module.parent, "--games", "3", "--seed", "1")) == expected


def test_shift_jis_compiles_and_plays():
    assert [outcome.verdict for outcome in play(BOTS / "shift_jis.cpp")] == ["solved"]


def test_the_sleeper_runs_out_of_time_to_load():
    with pytest.raises(BotRejected, match="gave no answer"):
        play(BOTS / "sleeper.py", under=terms(load_seconds=1))


@pytest.mark.parametrize(
    "bot",
    [
        "class Solution:\n" + indent(SNAKE_CASE.replace("(pool", "(self, pool", 1), "    "),
        SNAKE_CASE + "find_secret_word(open('words.txt').read(), None)",
        "def find_secret_word(words, master): 1 / 0\n" + CLEAN,
        "def find_secret_word(words, master): 1 / 0\n"
        + SNAKE_CASE.replace("find_secret_word", "go")
        + "findSecretWord = go",
        "level = int(input())\n" + CLEAN,
        "import sys\npath = sys.argv[3]\nlines = open('mine.txt').read()\n" + CLEAN,
    ],
    ids=range(6),
)
def test_relatives_play(bot):
    assert play(bot)[0].moves == play(CLEAN)[0].moves


def test_input_that_the_bot_needs_is_not_skipped():
    with pytest.raises(BotRejected, match="EOFError"):
        play("first = int(input())\n" + CLEAN.replace("pool[0]", "pool[first]"))


@pytest.mark.parametrize("targets", ["head, tail", "head, *tail", "self.head, self.tail"])
def test_unpacking_is_not_python_2(targets):
    use = "self.tail" if "self" in targets else "tail"
    assert source_of(f"{CLEAN}    {targets} = map(list, pool)\n    print({use}[0])").notes == ()


def test_an_error_under_the_wrong_language_comes_with_its_note():
    done = tenguess(
        "run", ROOT / "submissions/examples/hangman/solved/golfed.js", "--game", "hangman", "--language", "python"
    )
    assert "looks like JavaScript" in done.stdout + done.stderr
