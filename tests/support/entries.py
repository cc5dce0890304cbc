"""Entries of several files."""

import io
from functools import cache
from pathlib import Path
from textwrap import dedent
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from judge.games import get_game
from judge.referee import build, play_batch
from submissions.intake import read_entry
from submissions.intake.entry import EntryLimits, open_entry
from tests.benchmarks.bots.table import patterns
from tests.support import bots

PROJECT = {
    "main.py": """
        from pathlib import Path
        from scoring import matches

        PLACE = int(Path("place.txt").read_text())

        def findSecretWord(words, master):
            while words:
                guess = words[PLACE]
                hits = master.guess(guess)
                words = [word for word in words if matches(word, guess) == hits]
        """,
    "scoring.py": "def matches(a, b):\n    return sum(p == q for p, q in zip(a, b))\n",
    "place.txt": "0\n",
}
"""It guesses the first word that fits."""


def content(data):
    return data if isinstance(data, bytes) else dedent(data).lstrip("\n").encode()


def zipped(files, method=ZIP_DEFLATED):
    """A key is a path or a ZipInfo."""
    file = io.BytesIO()
    with ZipFile(file, "w", method) as archive:
        for path, data in files.items():
            archive.writestr(path, content(data))
    return file.getvalue()


def write_folder(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content(data))
    return folder


def opened(files, main=None, **limits):
    return open_entry(io.BytesIO(zipped(files)), "bot.zip", EntryLimits(**limits), main=main)


def play_entry(files, cases=None, main=None, under=None):
    """`bots.play`, for several files."""
    under = under or bots.terms()
    source = read_entry(opened(files, main), args_style=under.game.has_args_style)
    program = build(source, under, bots.sandbox(), bots.compiled)
    return play_batch(program, under, cases or [bots.case()], bots.sandbox()).outcomes


@cache
def table_bot():
    """The files of a Wordle bot that has two modules, and the reply to each guess for each secret."""
    game, table = get_game("wordle"), io.BytesIO()
    lists = game.shared_lists(game.rules)
    np.save(table, patterns.make_table(lists.allowed, lists.words))
    sources = {path.name: path.read_bytes() for path in Path(patterns.__file__).parent.glob("*.py")}
    return {**sources, "table.npy": table.getvalue()}
