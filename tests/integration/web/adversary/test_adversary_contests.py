"""Contests against the adversary, with bots that are really played."""

import re

import pytest
from sqlalchemy import select

from judge.contests.access import find_contest
from judge.contests.config.creation import WORST_CASE, open_default_contests
from judge.games import get_game
from judge.store.models import Contest, DeletedContest
from judge.web.pages.organise.spec_form import draft_of, fields_of
from tests.integration.cli.test_adversary import assert_fits
from tests.integration.web.test_hard_mode import finish, play_all
from tests.support.commands import run
from tests.support.cup import Cup, refused, soon
from tests.support.forms import be
from tests.support.in_process import json_of
from tests.support.rows import FIRST_FIT
from tests.unit.archive.contest import altered

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

ADVERSARY = {"master": "adversary"}


def created(web, database, **fields):
    cup = Cup(web, database, "cup")
    cup.do("POST", "//contests", **{"slug": "cup", "title": "Cup", "game": "guess-the-word"} | fields)
    return cup


def try_out(cup, **own):
    files = {"file": ("bot.py", FIRST_FIT)}
    return cup.web.post("/api/v1/contests/cup/trials", files=files, data=own, headers=cup.user("ada"))


def test_it_is_played_tried_compared_and_verified(web, database, tmp_path):
    sizes = {"practice_games": 3, "provisional_games": 4, "final_games": 4}
    cup = created(web, database, settings=ADVERSARY, baselines=["worst case"], ends_at=soon(hours=1), **sizes)
    assert (cup.get()["scoring"], cup.get()["warnings"], cup.get("/terms")["game_package"]) == ("raw", [], "tenguess")
    assert refused(try_out(cup, secret="abcdef")) == (422, "bad_secret", "secret")
    ada, trial = cup.upload("ada").json()["id"], try_out(cup, words="aaa bbb ccc").json()["id"]
    play_all(cup)
    for case in cup.get(f"//trials/{trial}", "ada")["cases"]:
        assert_fits(case)
        assert case["cost"] == 3
    finish(cup)

    cases = cup.get(f"//submissions/{ada}/cases?set=final")["cases"]
    for case in cases:
        assert_fits(case)
    assert cases[0]["secret"] in web.get(f"/submissions/{ada}/cases/final/0").text
    [other] = (row["submission"] for row in cup.get("/leaderboard")["rows"] if row["baseline"])
    differences = cup.get(f"//submissions/{ada}/compare/{other}")["differences"]
    page = web.get(f"/contests/cup/compare?first={ada}&second={other}").text
    assert differences
    for side in (each[name] for each in differences for name in ("first", "second")):
        assert_fits(side)
        assert f"<code>{side['secret']}</code> fits" in page
    assert "the Master is an adversary" in web.get("/contests/cup").text

    (path := tmp_path / "cup.zip").write_bytes(archive := cup.send("GET", "/archive.zip", None).content)
    checked = run("verify", path)
    assert checked.exit_code == 0, checked.output
    (tmp_path / "bot.py").write_bytes(FIRST_FIT)
    local = json_of("run", tmp_path / "bot.py", "--contest", path)["results"]
    assert [(each["secret"], each["moves"]) for each in local] == [(each["secret"], each["moves"]) for each in cases]

    def kinder(records):
        records[0]["moves"][0][1] += 1

    path.write_bytes(altered(f"submissions/{ada}/final.jsonl", kinder, archive))
    checked = run("verify", path)
    assert (checked.exit_code, "move 1" in checked.output) == (1, True)


def test_verify_finds_a_tie_that_was_broken_the_other_way(web, database, tmp_path):
    """After `aa`, the replies 0 and 1 each keep one word."""
    sizes = {"practice_games": 1, "provisional_games": 1, "final_games": 1}
    cup = created(web, database, settings=ADVERSARY, words="aa ab bb", baselines=[], ends_at=soon(hours=1), **sizes)
    ada = cup.upload("ada").json()["id"]
    play_all(cup)
    finish(cup)

    def other_way(records):
        games = [["aa", 0], ["bb", 2]], [["aa", 1], ["ab", 2]]
        records[0]["moves"] = games[1 - games.index(records[0]["moves"])]

    archive = cup.send("GET", "/archive.zip", None).content
    (path := tmp_path / "cup.zip").write_bytes(altered(f"submissions/{ada}/final.jsonl", other_way, archive))
    checked = run("verify", path)
    assert (checked.exit_code, "move 1" in checked.output) == (1, True)


def test_with_one_list_a_set_has_at_most_100_cases(web, database):
    cup = created(web, database, game="mastermind", settings=ADVERSARY, final_games=5_000)
    info = cup.get()
    assert [info[f"{name}_games"] for name in ("practice", "provisional", "final")] == [20, 100, 100]
    assert ["at most 100" in warning for warning in info["warnings"]] == [True]
    response = cup.edit(every_secret=True, provisional_games=None, final_games=None)
    assert (refused(response)[2], "adversary" in response.text) == ("every_secret", True)


def test_a_change_of_master_is_announced_and_the_form_keeps_it(web, database):
    cup, game = created(web, database), get_game("guess-the-word")
    assert "worst case" not in cup.get()["baselines"]
    cup.do("PUT", slug="cup", title="Cup", game=game.name, settings=ADVERSARY)
    assert re.search("Master .*honest.*adversary", cup.news()[0])
    assert "worst case" in cup.get()["baselines"]
    with database.read() as session:
        contest = find_contest(session, "cup")
        assert draft_of(fields_of(contest, game) | {"slug": "cup"}, game, contest.rules).rules == contest.rules
    be(web, database, "root")
    assert '<option value="adversary" selected>' in web.get("/contests/cup/organise/edit").text


@pytest.mark.parametrize("past", ["none", "a contest", "a deleted one"])
def test_only_a_new_site_opens_the_worst_case(request, database, past):
    if past == "a contest":
        request.getfixturevalue("web")
    with database.write() as session:
        if past == "a deleted one":
            session.add(DeletedContest(slug=WORST_CASE.slug))
        open_default_contests(session)
        found = session.scalar(select(Contest).filter_by(slug=WORST_CASE.slug))
        assert (found is not None) == (past == "none")
        assert not found or (found.rules.has_adversary, found.warnings, "worst case" in found.baselines) == (
            True,
            [],
            True,
        )


def test_a_rejudge_brings_the_adversary_in(web, database):
    cup = created(web, database, words="aaa bbb ccc", baselines=[], practice_games=1, provisional_games=5)
    cup.upload("ada")
    play_all(cup)
    assert refused(cup.edit(settings=ADVERSARY))[1] == "rejudge_needed"
    cup.do("POST", "/rejudge", reason="Harder.", contest=cup.get("/spec") | {"settings": ADVERSARY})
    for _ in range(2):
        cup.advance()
        play_all(cup)
    cup.do("POST", "/rejudge/apply")
    assert (cup.board(), cup.get()["scoring"]) == ([(1, "ada", 3)], "raw")
