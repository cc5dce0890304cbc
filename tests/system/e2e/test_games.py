"""All the games, and a plug-in, on a real site."""

import re
import subprocess
import sys

import pytest

from judge.games.registry import BUILT_IN
from submissions import EXAMPLES
from tests.support import ROOT
from tests.support.bots import run_json
from tests.support.servers import Site, tenguess

GUIDE = (ROOT / "docs/organisers/adding-a-game.md").read_text()


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """The guide's examples, installed by pip where only this test's commands find it."""
    source, target = tmp_path / "source", tmp_path / "installed"
    source.mkdir()
    bulls, project, liar = re.findall("(?s)```(?:python|toml)\n(.*?)```", GUIDE)
    project = project.replace('BullsAndCows"', 'BullsAndCows"\nliar = "liar:Liar"').replace('.py"]', '.py", "liar.py"]')
    for name, text in (("bulls_and_cows.py", bulls), ("pyproject.toml", project), ("liar.py", liar)):
        (source / name).write_text(text)
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--quiet")
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", target, source], check=True)
    monkeypatch.setenv("PYTHONPATH", str(target))
    return target


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("backend", ["sqlite"])
def test_every_game_can_be_entered_and_its_baselines_are_ranked(plug_in, settings, tmp_path):
    checked = tenguess("check-game", "bulls-and-cows", "liar")
    assert (checked.returncode, checked.stdout.count("  ok  ")) == (0, 7 + 6), checked.stdout
    assert tenguess("init", "--game", "bulls-and-cows", cwd=tmp_path).returncode == 0
    bots = {name: game.baselines[0].read() for name, game in BUILT_IN.items() if game.opens_contest}
    bots["hangman"] = (EXAMPLES / "hangman/solved/golfed.py").read_bytes()
    bots["bulls-and-cows"] = (tmp_path / "bot.py").read_bytes()
    bots["liar"] = b"def findSecretWord(words, master):\n    master.guess('500')\n    master.guess('500')\n"

    with Site(settings.model_copy(update={"games": None}), tmp_path) as site:
        token = site.add_user("ada")
        games = {game["name"]: game for game in site.http.get("/api/v1/games").json()["games"]}
        assert list(games) == [*BUILT_IN, "bulls-and-cows", "liar"]
        entered = {name: site.http.get(f"/api/v1/contests/{name}").json()["baselines"] for name in bots}
        assert site.http.get("/api/v1/contests/battleship").status_code == 404
        assert "worst case" in site.http.get("/api/v1/contests/guess-the-word-worst-case").json()["baselines"]
        results = {name: site.result(token, site.submit(token, bot, contest=name)) for name, bot in bots.items()}

        def whole_board(name):
            rows = site.http.get(f"/api/v1/contests/{name}/leaderboard").json()["rows"]
            return len(rows) > len(entered[name]) and {row["name"]: row for row in rows}

        boards = {name: site.wait_for(lambda name=name: whole_board(name)) for name in bots}
        replay = site.http.get(f"/submissions/{boards['liar']['ask again']['submission']}/cases/practice/0")
        assert ("Solved" in replay.text, "Repeated itself" in replay.text) == (True, False)
        assert "two in the wrong place" in site.http.get("/contests/bulls-and-cows").text

    for name, board in boards.items():
        assert (results[name]["status"], board["ada"]["rank"], board["ada"]["bytes"]) == ("judged", 1, len(bots[name]))
        assert all(board[baseline]["solved"] > 0.9 * board[baseline]["games"] for baseline in entered[name])
    assert any(row["score"] != row["cost"] for row in boards["bulls-and-cows"].values())
    assert results["bulls-and-cows"]["style"] == "function"
    hangman = boards["hangman"]
    assert (results["hangman"]["style"], hangman["ada"]["games"]) == ("args", 200)
    assert hangman["ada"]["cost"] == hangman["most words"]["cost"]


def test_a_master_that_lies_by_the_bots_seed_fails_the_check_with_that_cause(plug_in):
    module = plug_in / "liar.py"
    module.write_text(module.read_text().replace("case.chance().below(12)", "case.seed % 12"))
    checked = tenguess("check-game", "liar")
    assert (checked.returncode, checked.stdout.count("FAILED")) == (1, 1)
    assert "the replies change with `case.seed`, which the bot is sent too" in " ".join(checked.stdout.split())


def test_a_broken_plug_in_is_named_and_harms_no_other_game(plug_in):
    (plug_in / "bulls_and_cows.py").write_text("1 / 0")
    bot = BUILT_IN["mastermind"].starters / "function.py"
    assert run_json(bot, "--game", "mastermind", "--games", 1)["summary"]["solved"] == 1
    checked = tenguess("check-game", "bulls-and-cows")
    assert checked.returncode == 2
    assert "cannot be loaded: ZeroDivisionError" in checked.stderr
