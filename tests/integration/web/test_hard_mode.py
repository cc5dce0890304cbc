"""Wordle's hard mode through the API, with bots that are really played."""

from dataclasses import replace

import pytest

from judge.cli.admin.contest_file import read_contest_file
from judge.client.organising import as_body
from judge.contests.access import find_contest
from judge.games import get_game
from judge.scheduling.completion import store_result
from judge.web.pages.organise.spec_form import draft_of, fields_of
from tests.support import bots
from tests.support.commands import run
from tests.support.cup import Cup, soon
from tests.support.in_process import json_of
from tests.support.playing import prepared
from workers.execute import play

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

PROBES = bots.solution("for word in ('crane', 'moist', 'plumb'): master.guess(word)").encode()


def created(web, database, **fields):
    cup = Cup(web, database, "cup")
    sizes = {"practice_games": 3, "provisional_games": 12, "final_games": 12}
    cup.do("POST", "//contests", slug="cup", title="Cup", game="wordle", **sizes, **fields)
    return cup


def play_all(cup):
    while job := cup.lease():
        with cup.database.write() as session:
            result = play(job, prepared(session, job), bots.sandbox(), bots.compiled, lambda _: None)
            store_result(session, job.lease, result)


def finish(cup):
    cup.close()
    for _ in range(3):
        cup.advance()
        play_all(cup)


def test_false_leaves_the_terms_as_they_were(web, database):
    cup = created(web, database, settings={"hard": False})
    terms = cup.get("/terms")
    assert terms["rules"]["options"] == {}
    assert not [name for name in terms["history"][0]["terms"] if "hard" in name]
    assert cup.get()["settings"] == {"limit": 6, "penalty": 20}


def test_a_hard_contest_is_played_tried_and_verified(web, database, tmp_path):
    cup = created(web, database, settings={"hard": True}, ends_at=soon(hours=1))
    assert cup.get()["settings"]["hard"] is cup.get("/spec")["settings"]["hard"] is True
    own = {"words": "crane moist abide", "secret": "abide"}
    trial = web.post("/api/v1/contests/cup/trials", files={"file": ("b.py", PROBES)}, data=own, headers=cup.user("ada"))
    play_all(cup)
    [case] = cup.get(f"//trials/{trial.json()['id']}", "ada")["cases"]
    assert (case["verdict"], "hard mode: letter 5 must stay 'e'" in case["detail"]) == ("invalid_move", True)
    rows = cup.get("/leaderboard")["rows"]
    assert [row["solved"] > 9 for row in rows] == [True, True]
    for page in ("", "/cases/practice/0"):
        assert web.get(f"/submissions/{rows[1]['submission']}{page}").status_code == 200

    finish(cup)
    (tmp_path / "cup.zip").write_bytes(cup.send("GET", "/archive.zip", None).content)
    checked = run("verify", tmp_path / "cup.zip")
    assert checked.exit_code == 0, checked.output
    (tmp_path / "probes.py").write_bytes(PROBES)
    assert "invalid_move" in json_of("run", tmp_path / "probes.py", "--contest", tmp_path / "cup.zip")["verdicts"]


@pytest.mark.parametrize("hard", ["true", "false"])
def test_a_contest_file_sets_it_and_the_settings_form_keeps_it(web, database, tmp_path, hard):
    cup = created(web, database, settings={"hard": hard == "false"})
    (path := tmp_path / "cup.toml").write_text(f'slug="cup"\ntitle="Cup"\ngame="wordle"\n[settings]\nhard = {hard}')
    cup.do("PUT", **as_body(read_contest_file(path)))
    assert cup.get("/terms")["rules"]["options"] == ({"hard": True} if hard == "true" else {})
    with database.read() as session:
        contest, game = find_contest(session, "cup"), get_game("wordle")
        assert draft_of(fields_of(contest, game) | {"slug": "cup"}, game, contest.rules).rules == contest.rules


def test_verify_finds_moves_that_break_the_rule(web, database, tmp_path):
    cup = created(web, database, ends_at=soon(hours=1))
    cup.upload("ada", PROBES)
    play_all(cup)
    finish(cup)
    with database.read() as session:
        rules = find_contest(session, "cup").rules
    cup.set(rules=replace(rules, options={"hard": True}))
    (tmp_path / "cup.zip").write_bytes(cup.send("GET", "/archive.zip", None).content)
    checked = run("verify", tmp_path / "cup.zip")
    assert (checked.exit_code, "is not allowed in hard mode" in " ".join(checked.output.split())) == (1, True)
