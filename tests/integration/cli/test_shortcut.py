import subprocess
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.main import get_command

from judge.cli.local.commands import run
from judge.cli.local.options import RunOptions, with_run_options
from judge.cli.local.shortcut import read_plainly
from judge.games import get_game
from tests.support.servers import TENGUESS, tenguess

BOT = str(get_game("guess-the-word").starters / "function.py")
TAKE_A_VALUE = ("--game", "--games", "--seed", "--words", "--guesses", "--secret", "--case", "--contest", "--language")
FLAGS = ("--all", "--isolated", "--no-sandbox", "--json")
OTHERS = ("--setting", "--set", "--style", "--jobs", "--help", "--", "-", "--no-isolated", "--as_json", "--gam")
VALUES = (BOT, BOT, "1", "007", "0", "257", "1000001", "+1", "1_0", "\u0661", "", " a ", "a=b", "-1", "final", "\udcff")


@cache
def parser():
    """The real declarations, on a command that only returns what it is given."""

    def keep(bot, options):
        seen.append({"bot": bot, **asdict(options)})

    seen = []
    keep.__annotations__ = {"bot": run.__annotations__["bot"]}
    app = typer.Typer(add_completion=False)
    app.command()(with_run_options(keep))
    return get_command(app), seen


def as_typer_reads(arguments):
    command, seen = parser()
    command.main(list(arguments), standalone_mode=False)
    return seen.pop()


names, values = st.sampled_from(TAKE_A_VALUE + FLAGS + OTHERS), st.sampled_from(VALUES)
pieces = (
    st.tuples(names, values) | st.tuples(st.sampled_from(FLAGS)) | st.tuples(st.builds("{}={}".format, names, values))
)


@settings(max_examples=200)
@given(st.lists(pieces, max_size=2), st.lists(pieces | st.tuples(names | values), max_size=2))
def test_what_the_shortcut_accepts_typer_reads_alike(before, after):
    arguments = [part for piece in (*before, (BOT,), *after) for part in piece]
    if (read := read_plainly(arguments)) is not None:
        assert asdict(RunOptions()) | read == as_typer_reads(arguments)


def test_the_usual_options_take_the_shortcut():
    arguments = [*FLAGS, BOT, "--jobs=2", "--style", "stdio"]
    arguments += [part for name in TAKE_A_VALUE for part in (name, "5" if name == "--games" else BOT)]
    assert asdict(RunOptions()) | read_plainly(arguments) == as_typer_reads(arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["missing.py"],
        [BOT, BOT],
        [BOT, "--help"],
        [BOT, "--games"],
        [BOT, "--games", "0"],
        [BOT, "--games", "9" * 5000],
        [BOT, "--jobs", "257"],
        [BOT, "--json=1"],
        [BOT, "--set", "other"],
    ],
)
def test_help_and_mistakes_are_left_to_typer(arguments):
    assert read_plainly(arguments) is None


@pytest.mark.parametrize("text", ["1", "007", "256"])
@pytest.mark.parametrize("name", ["--games", "--jobs"])
def test_numbers_are_read_alike(name, text):
    for arguments in [BOT, name, text], [f"{name}={text}", BOT]:
        assert asdict(RunOptions()) | read_plainly(arguments) == as_typer_reads(arguments)


def test_a_refusal_that_nobody_reads_keeps_its_exit_code():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([TENGUESS, "run", BOT, "--game=x", "--json"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (2, b"")


def test_a_short_run_loads_no_library_that_it_can_do_without():
    done = tenguess("run", BOT, "--games", "1", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "1 case" in done.stdout
    assert "judge.referee" in loaded
    assert not loaded & {"pydantic", "numpy", "multiprocessing", "sqlalchemy", "httpx"}
