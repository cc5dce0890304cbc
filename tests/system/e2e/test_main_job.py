"""The main job, on the embedded default and on PostgreSQL with Redis: upload a bot, have it judged, see it ranked."""

import json
from collections import Counter

import pytest

from judge.games import CaseSet, get_game, make_cases
from judge.store.models import Contest
from tests.support.rows import FIRST_FIT, first_fit_moves
from tests.support.servers import bearer, tenguess

ONE_GUESS = b"def findSecretWord(words, master):\n    master.guess(words[0])\n"


def expected_summary(database):
    """What FIRST_FIT must score on this site's hidden cases, worked out without the referee."""
    with database.read() as session:
        key = session.query(Contest).filter_by(slug="guess-the-word").one().key
    game = get_game("guess-the-word")
    played = map(first_fit_moves, make_cases(game, game.rules, key, CaseSet.PROVISIONAL, range(1000)))
    costs = [len(moves) if moves[-1][1] == 6 else 20 for moves in played]
    return {"games": 1000, "solved": 1000 - Counter(costs)[20], "cost": pytest.approx(sum(costs) / 1000)}


def assert_java_is_refused_with_the_reason(site, token):
    """This site's worker has only Python."""
    [java] = [each for each in site.http.get("/api/v1/languages").json()["languages"] if each["id"] == "java"]
    assert (java["available"], java["versions"]) == (False, [])
    assert "apt-get install default-jdk-headless" in java["install"]
    upload = {"file": ("Bot.java", (get_game("guess-the-word").starters / "function.java").read_bytes())}
    refused = site.http.post("/api/v1/contests/guess-the-word/submissions", files=upload, headers=bearer(token))
    assert (refused.status_code, refused.json()["error"]["code"]) == (422, "language_unavailable")
    assert java["install"] in refused.json()["error"]["message"]
    assert "Java" not in site.http.get("/contests/guess-the-word").raise_for_status().text


def test_upload_judge_and_rank(site, database, tmp_path):
    baselines = ("random", "fewest zeros", "minimax", "information")
    assert site.http.get("/healthz").status_code == 200
    assert site.http.get(site.setup_link).status_code == 200

    ada, bob = site.add_user("ada"), site.add_user("bob")
    weak = site.submit(bob, ONE_GUESS)
    (tmp_path / "bot.py").write_bytes(FIRST_FIT)
    env = {"TENGUESS_URL": site.url, "TENGUESS_TOKEN": ada, "XDG_CONFIG_HOME": str(tmp_path)}
    submitted = tenguess("submit", tmp_path / "bot.py", "--json", env=env)
    assert submitted.returncode == 0, submitted.stdout + submitted.stderr
    result, expected = json.loads(submitted.stdout), expected_summary(database)
    assert (result["status"], result["rank"]) == ("judged", 1)
    assert {name: result["summary"][name] for name in expected} == expected
    assert site.result(bob, weak)["status"] == "judged"

    def full_board():
        rows = site.http.get("/api/v1/contests/guess-the-word/leaderboard").json()["rows"]
        return len(rows) == 2 + len(baselines) and {row["name"]: row for row in rows}

    board = site.wait_for(full_board)
    ranks = {"ada": 1, "bob": 2} | dict.fromkeys(baselines)
    assert {name: (row["rank"], row["games"]) for name, row in board.items()} == {
        name: (rank, 1000) for name, rank in ranks.items()
    }
    assert {name: board["ada"][name] for name in expected} == expected
    assert board["minimax"]["cost"] < board["random"]["cost"] < board["bob"]["cost"]
    page = site.http.get("/contests/guess-the-word/leaderboard").text
    assert all(name in page for name in board)
    assert_java_is_refused_with_the_reason(site, site.add_user("cy"))
    assert site.stop() == 0
    assert "Traceback" not in site.output()
