"""A try takes what `tenguess run` takes, and its cases are drawn and replayed like a submission's."""

import pytest

from judge.games import get_game
from judge.scheduling.completion import store_result
from judge.scheduling.leases import lease_next
from judge.web.views import pictures
from tests.support import bots
from tests.support.forms import be
from tests.support.playing import prepared
from tests.support.rows import FIRST_FIT, open_contest
from workers.execute import play

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

LIST = '["ccbazz","eiowzz","acckzz","abcczz"]'


def send(web, who, slug="test", source=FIRST_FIT, **fields):
    return web.post(f"/api/v1/contests/{slug}/trials", files={"file": ("bot.py", source)}, data=fields, headers=who)


def tried(web, database, who, *arguments, **fields):
    response = send(web, who, *arguments, **fields)
    assert response.status_code == 202, response.text
    with database.write() as session:
        job = lease_next(session, "test", ["python"], 60)
        store_result(
            session, job.lease, play(job, prepared(session, job), bots.sandbox(), bots.compiled, lambda _: None)
        )
    return web.get(response.headers["location"], headers=who).json()


@pytest.mark.parametrize(
    "fields",
    [
        {"words": f'"acckzz"\n{LIST}\n10'},
        {"words": f'Input: secret = "acckzz", words = {LIST}, allowedGuesses = 10\nOutput: You guessed it.'},
        {"secret": f'"acckzz" {LIST} 10'},
        {"secret": "ACCKZZ", "words": f'"acckzz"\n{LIST}'},
        {"secret": '"acckzz"', "words": LIST},
        {"secret": "secret = “acckzz”,", "words": f"Words\n{LIST}"},
    ],
)
def test_a_test_case_is_taken_in_each_of_its_forms(web, database, ada, fields):
    [case] = tried(web, database, ada, **fields)["cases"]
    assert (case["secret"], case["moves"]) == ("acckzz", [["ccbazz", 3], ["acckzz", 6]])


def test_a_test_case_brings_its_limit_and_is_refused_with_its_cause(web, database, ada):
    trial = tried(web, database, ada, words=f'"acckzz"\n{LIST}\n1')
    assert trial["cases"][0]["verdict"] == "out_of_guesses"
    assert "Your test case has a limit of 1, and the contest one of 10." in trial["notes"]
    assert "the secret 'zzzzzz' is not in the list" in send(web, ada, words=f'"zzzzzz"\n{LIST}').text
    assert "leave the other secret out" in send(web, ada, secret="ccbazz", words=f'"acckzz"\n{LIST}').text


def test_the_contests_legal_guesses_stay_legal_beside_an_own_list(web, database, ada):
    open_contest(database, slug="wordle", title="Wordle", game="wordle")
    source = bots.solution('master.guess("crane"); master.guess("abide")').encode()
    [case] = tried(web, database, ada, "wordle", source, words="abide speed erase", secret="abide")["cases"]
    assert (case["verdict"], case["cost"]) == ("solved", 2)
    [case] = tried(web, database, ada, "wordle", source, words="cat dog", secret="cat")["cases"]
    assert case["verdict"] == "invalid_move"


def test_a_try_has_a_replay_for_its_author_alone(web, database, ada):
    number = tried(web, database, ada, words=LIST, secret="acckzz")["id"]
    path = f"/contests/test/try/{number}/cases/practice/0"
    be(web, database, "ada")
    assert f'href="{path}"' in web.get(f"/contests/test/try/{number}").text
    replay = web.get(path).text
    assert "4 secrets fit" in replay
    assert "ccbazz: 3 letters in the right place" in replay
    assert web.get(path[:-1] + "1").status_code == 404
    be(web, database, "bob")
    assert web.get(path).status_code == 404


def test_a_repeated_letter_is_drawn_as_the_miss_that_it_costs(backend):
    drawn = pictures.picture(get_game("hangman"), "people", [("e", "_e___e"), ("e", "_e___e")])
    assert [row.cells[0].mark for row in drawn.rows] == ["hit", "miss"]
    assert drawn.rows[1].reading == "Named before, which is a miss"
