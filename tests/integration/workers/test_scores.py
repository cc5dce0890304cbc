"""Scores from a real worker, through the API, to `tenguess verify`."""

import json
from contextlib import closing

import pytest

from judge.games import get_game
from judge.store.database import Database
from judge.store.migrate import migrate
from judge.web import create_app
from tests.support.commands import run
from tests.support.cup import soon
from tests.support.populated import visiting
from tests.support.servers import Running

LOWEST = b"""
from collections import Counter

def reply(guess, secret):
    exact = sum(a == b for a, b in zip(guess, secret))
    return f"{exact} {sum((Counter(guess) & Counter(secret)).values()) - exact}"

def findSecretWord(words, master):
    while words:
        guess = words[0]
        said = master.guess(guess)
        words = [word for word in words if reply(guess, word) == said]
"""
REMEMBERING = b"""
from itertools import count
played = count()

def findSecretWord(words, master):
    first = next(played)
    for word in words[first:] + words[:first]:
        master.guess(word)
"""
RANDOM = b"import random\n" + LOWEST.replace(b"words[0]", b"random.choice(words)")
SMALL = {"game": "mastermind", "settings": {"pegs": 2, "colours": 3}, "practice_games": 2, "ends_at": soon(days=1)}


@pytest.fixture
def decide(server_settings, tmp_path):
    """Runs a contest to its end, and gives the client and the final rows by name. Its archive must verify."""
    with closing(Database(server_settings)) as database:
        migrate(database)
        with visiting(create_app(server_settings), server_settings, database) as cup:

            def decided(bots, **fields):
                cup.slug = "cup"
                cup.do("POST", "//contests", slug="cup", title="Cup", **SMALL, **fields)
                for name, source in bots.items():
                    assert cup.upload(name, source).status_code == 202
                cup.close()
                with Running(server_settings, tmp_path, "worker", "--workers", 1) as worker:
                    worker.wait_for(lambda: cup.advance() or cup.state() == "final")
                (tmp_path / "cup.zip").write_bytes(cup.send("GET", "/archive.zip").content)
                assert run("verify", tmp_path / "cup.zip").exit_code == 0
                return cup, {row["name"]: row for row in cup.get("/leaderboard")["rows"]}

            yield decided


def test_a_new_contest_ranks_by_scores_that_a_local_run_repeats(decide, tmp_path):
    cup, rows = decide({"ada": LOWEST, "bob": RANDOM}, provisional_games=30, final_games=200)
    ada = rows["ada"]
    assert cup.get()["scoring"] == "luck_adjusted"
    assert [row["score"] for row in rows.values()] == sorted(row["score"] for row in rows.values())
    assert ada["score"] != ada["cost"]
    cases = [
        case
        for offset in (0, 100)
        for case in cup.get(f"//submissions/{ada['submission']}/cases?set=final&offset={offset}")["cases"]
    ]
    assert sum(case["score"] for case in cases) / 200 == pytest.approx(ada["score"])
    match = cup.get(f"//submissions/{ada['submission']}/compare/{rows['bob']['submission']}")
    assert match["difference"] == pytest.approx(ada["score"] - rows["bob"]["score"])
    (tmp_path / "bot.py").write_bytes(LOWEST)
    local = json.loads(run("run", tmp_path / "bot.py", "--contest", tmp_path / "cup.zip", "--json").stdout)
    assert [result["score"] for result in local["results"]] == [case["score"] for case in cases]


def test_raw_scores_are_the_costs(decide):
    _, rows = decide({"ada": LOWEST}, scoring="raw", provisional_games=30, final_games=30)
    assert all((row["score"], row["score_interval"]) == (row["cost"], row["interval"]) for row in rows.values())


def test_a_tree_is_exact_and_a_memory_gains_nothing(decide):
    cup, rows = decide({"ada": LOWEST, "bob": RANDOM, "eve": REMEMBERING}, every_secret=True)
    ada, lowest = rows["ada"], rows[get_game("mastermind").baselines[0].name]
    assert not cup.get()["isolated"]
    assert (ada["exact"], ada["score"], ada["score_interval"]) == (True, ada["cost"], [ada["cost"]] * 2)
    assert not rows["bob"]["exact"]
    # Warm, it would name each secret at once. Isolated, it tries the nine in order.
    assert (rows["eve"]["cost"], rows["eve"]["games"]) == (5, 9)
    match = cup.get(f"//submissions/{ada['submission']}/compare/{lowest['submission']}")
    assert (match["verdict"], match["exact"], match["interval"]) == ("equal", True, [0, 0])
