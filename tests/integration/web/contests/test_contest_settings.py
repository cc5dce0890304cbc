"""A contest's own settings, lists, size cap and tie-break."""

from base64 import b64encode, encodebytes
from string import ascii_lowercase

import pytest

from judge.games import get_game
from judge.store.models import Contest
from tests.support import INPUTS
from tests.support.bots import BASELINES
from tests.support.playing import play_all, solved
from tests.support.rows import FIRST_FIT


@pytest.fixture
def create(web, admin):
    def create(game, **fields):
        wanted = {"slug": "own", "title": "Own", "game": game, "provisional_games": 4, **fields}
        return web.post("/api/v1/contests", json=wanted, headers=admin)

    return create


def test_own_lists_are_stored_shown_and_downloaded(web, create):
    contest = create("wordle", words="E\u0301cole\r\nёжики\r\n", guesses=["λόγος"], settings={"limit": 4}).json()
    assert (contest["settings"], contest["warnings"]) == ({"limit": 4, "penalty": 20}, [])
    assert web.get("/api/v1/contests/own").json() == contest | {"manager": False, "staff": False}
    assert web.get(contest["lists"]["words"]).content.decode() == "école\nёжики\n"
    assert web.get(contest["lists"]["allowed"]).text == "école\nёжики\nλόγος\n"
    page = web.get("/contests/own").text
    assert 'href="/contests/own/lists/allowed.txt"' in page
    assert web.get("/contests/own/lists/allowed.txt").text == "école\nёжики\nλόγος\n"
    assert "its own settings" in page


def test_a_games_own_list_is_downloaded_too(web, create):
    game = get_game("hangman")
    assert (
        tuple(web.get(create("hangman").json()["lists"]["words"]).text.split()) == game.shared_lists(game.rules).words
    )
    missing = web.get("/api/v1/contests/test/lists/words.txt")
    assert (missing.status_code, missing.json()["error"]["code"]) == (404, "unknown_list")


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_list_is_sent_as_a_file(web, create):
    for content, told in (("%", "not valid Base64"), (b64encode(b"ab\nc4").decode(), "w.txt, line 2")):
        error = create("hangman", words={"filename": "w.txt", "base64": content}).json()["error"]
        assert (error["field"], told in error["message"]) == ("words", True)
    content = encodebytes((INPUTS / "sheets/words.xlsx").read_bytes()).decode()
    created = create("wordle", words={"filename": "w.xlsx", "base64": content}).json()
    assert web.get(created["lists"]["words"]).text.split() == ["apple", "crêpe", "false"]
    assert "'Total' was read as a total" in created["warnings"][1]


def test_an_unsolvable_list_is_warned_of(web, create):
    created = create("guess-the-word", words=[letter * 6 for letter in ascii_lowercase])
    assert created.status_code == 201
    assert "would have to be 26" in created.json()["warnings"][0]
    assert "would have to be 26" in web.get("/contests/own").text


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"settings": {"limit": 0}}, "limit must be"),
        ({"settings": {"limit": True}}, "limit must be a whole number"),
        ({"settings": {"limit": 1.5}}, "a whole number, a text, or true or false"),
        ({"settings": {"<b>": 1}}, "no setting"),
        ({"words": ["cat", "CAT"]}, "line 2: 'CAT' is a duplicate"),
        ({"words": []}, "holds no words"),
        ({"words": ["a\0b"]}, "not a letter"),
        ({"max_bytes": 2**18 + 1}, "at most 262,144"),
        ({"tie_break": "time"}, "tie_break"),
    ],
)
def test_bad_settings_are_refused_and_nothing_is_stored(web, create, fields, cause):
    refused = create("hangman", **fields)
    assert (refused.status_code, web.get("/api/v1/contests/own").status_code) == (422, 404)
    assert cause in refused.json()["error"]["message"]


@pytest.mark.parametrize(
    ("tie_break", "ranks"), [("none", [("ada", 1), ("bob", 1)]), ("bytes", [("bob", 1), ("ada", 2)])]
)
def test_the_size_is_capped_and_can_break_ties(web, database, create, ada, bob, tie_break, ranks):
    size = len(FIRST_FIT)
    assert create("guess-the-word", max_bytes=size + 1, tie_break=tie_break).status_code == 201

    def upload(user, padding):
        return web.post(
            "/api/v1/contests/own/submissions", files={"file": ("a.py", FIRST_FIT + b"\n" * padding)}, headers=user
        )

    assert upload(ada, 2).status_code == 413
    assert [upload(ada, 1).json()["bytes"], upload(bob, 0).json()["bytes"]] == [size + 1, size]
    play_all(database, [solved(3)])
    rows = web.get("/api/v1/contests/own/leaderboard").json()["rows"]
    assert [(row["name"], row["rank"]) for row in rows if not row["baseline"]] == ranks
    assert sum(row["baseline"] for row in rows) == len(BASELINES)


def test_results_outlast_the_plug_in_of_their_game(web, database, ada):
    def upload():
        return web.post("/api/v1/contests/test/submissions", files={"file": ("a.py", FIRST_FIT)}, headers=ada)

    path = upload().headers["location"]
    play_all(database, [solved(3)])
    with database.write() as session:
        session.query(Contest).one().game = "gone"
    assert web.get(path, headers=ada).json()["summary"]["cost"] == 3
    assert "ada" in web.get("/contests/test/leaderboard").text
    assert "no longer installed" in web.get("/contests/test").text
    assert (upload().status_code, upload().json()["error"]["code"]) == (409, "game_missing")
