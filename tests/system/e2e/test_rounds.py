"""Rounds on a whole server, through the commands."""

import json

import pytest

from judge.contests.access import find_contest
from judge.games import CaseSet, make_cases
from tests.benchmarks import tuned
from tests.support.commands import run, sign_up
from tests.support.rows import FIRST_FIT, KEY

CASES = 20


@pytest.mark.parametrize(("backend", "scoring"), [("sqlite", "luck_adjusted"), ("postgresql", "raw")])
def test_a_bot_that_was_given_every_secret_has_no_advantage_in_the_next_round(site, database, scoring):
    teacher, honest, cheat = sign_up(site, "teacher", "--admin"), sign_up(site, "honest"), sign_up(site, "cheat")
    slug = site.add_contest(teacher.token, settings={}, provisional_games=CASES, scoring=scoring)
    with database.write() as session:
        contest = find_contest(session, slug)
        contest.key = KEY  # So that the small gain of a narrow search does not depend on the draw.
    cases = list(make_cases(tuned.GAME, contest.rules, contest.key, CaseSet.PROVISIONAL, range(CASES)))
    lines = [[case.secret] if scoring == "raw" else tuned.best_line(contest.rules, case, 2) for case in cases]
    for person, source in ((honest, tuned.HONEST), (cheat, tuned.tuned_bot(lines, cases))):
        site.result(person.token, site.submit(person.token, source, contest=slug))

    def board():
        return {row["name"]: (row["score"], row["confirmed"]) for row in honest.json("leaderboard", slug)["rows"]}

    before = board()
    assert before["cheat"][0] < before["honest"][0]
    assert before["cheat"][1] is False
    teacher("contest", "end-round", slug)
    site.wait_for(lambda: honest.json("contest", "show", slug)["round"] == 2)
    after = board()
    assert after["cheat"] == after["honest"] == (after["honest"][0], True)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_round_ends_on_time_and_is_verified_and_replayed(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "bot.py").write_bytes(FIRST_FIT)
    ada = sign_up(site, "ada")
    slug = site.add_contest(ada.token, round_hours=0.001)
    page, published = f"{site.url}/contests/{slug}", ada.json("contest", "show", slug)
    assert "still in round 1" in run("verify", page).output
    sent = ada.json("submit", "bot.py", "--contest", slug)
    site.wait_for(lambda: ada.json("contest", "show", slug)["round"] == 2)

    [past] = ada.json("contest", "rounds", slug)["rounds"]
    assert (past["key_sha256"], past["terms_sha256"]) == (published["key_sha256"], published["terms_sha256"])
    assert past["key"] in ada("contest", "rounds", slug)
    assert "Not confirmed" in ada("leaderboard", slug, "--round", 1)
    assert "Not confirmed" not in ada("leaderboard", slug)
    file = ada.json("contest", "export", slug, "archive")["file"]
    [row] = ada.json("leaderboard", slug, "--round", 1)["rows"]
    for source in (file, page, f"{page}/rounds/1", f"{page}/leaderboard?round=1"):
        done = run("verify", source, "--terms-sha256", published["terms_sha256"])
        assert done.exit_code == 0, done.output
        assert f"{row['score']:.3f}" in done.output
    assert [run("verify", f"{page}/rounds/{number}").exit_code for number in (2, 3, "x")] == [2, 2, 2]

    stored = ada.json("cases", sent["id"], "--set", "provisional", "--round", 1)["cases"]
    for source in (file, f"{page}/rounds/1"):
        again = json.loads(run("run", "bot.py", "--contest", source, "--jobs=1", "--json").stdout)
        assert [case["moves"] for case in again["results"]] == [case["moves"] for case in stored]
        assert again["summary"]["score"] == row["score"]
