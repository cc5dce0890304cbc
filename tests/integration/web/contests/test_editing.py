"""Creating a contest, saving it again, and what can no longer change."""

import pytest

from judge.games import CaseSet
from judge.scheduling.completion import store_result
from judge.store.models import Role
from tests.support.bots import BASELINES, sandbox
from tests.support.cup import refused, soon
from tests.support.playing import prepared
from workers.execute import play

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

OWN = {"slug": "own", "title": "Own", "game": "guess-the-word"}
WORDS = ["eiowzz", "acckzz", "ccbazz"]


def test_bad_input_is_refused_with_its_field_and_reason(cup):
    for fields, field, reason in [
        ({"provisional_games": 0}, "provisional_games", "greater than or equal to 1"),
        ({"starts_at": soon(days=2), "ends_at": soon(days=1)}, "ends_at", "later than starts_at"),
        ({"ends_at": soon(days=1), "freeze_at": soon(days=2)}, "freeze_at", "later than ends_at"),
        ({"ends_at": "2999-01-01T00:00:00"}, "ends_at", "with its zone"),
        ({"colour": 1}, "colour", "no such field"),
        ({"quotas": {"perday": 1}}, "quotas.perday", "no such field"),
        ({"game": "chess"}, "game", "chess"),
        ({"languages": ["cobol"]}, "languages", "cobol"),
        ({"settings": {"limt": 3}}, "settings", "no setting 'limt'"),
        ({"words": []}, "words", "no words"),
        ({"words": ["abc", "abcd"]}, "words", "abcd"),
        ({"guesses": ["abc"]}, "guesses", "no list of guesses"),
        ({"limits": {"average_seconds": 3}}, "limits.average_seconds", "above case_seconds"),
        ({"every_secret": True}, "every_secret", "needs `words`"),
        ({"every_secret": True, "words": WORDS, "final_games": 9}, "final_games", "makes it 3"),
    ]:
        response = cup.send("POST", "//contests", **OWN | fields)
        assert refused(response)[::2] == (422, field), response.text
        assert reason in response.json()["error"]["message"]
    assert len(cup.get("//contests")["contests"]) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"words": "eiowzz\r\nACCKZZ\r\nccbazz", "every_secret": True, "quotas": {"gap_seconds": 60}},
        {"game": "wordle", "words": ["crane", "slate"], "guesses": ["fuzzy"], "settings": {"limit": 30}},
        {"game": "hangman", "every_secret": True, "limits": {"memory_mib": 200, "case_seconds": 1}},
        {"game": "mastermind", "languages": ["Python", "c"], "access": "invitation", "team_size": 3, "max_bytes": 999},
    ],
)
def test_saving_again_moves_nothing(cup, fields):
    times = {"starts_at": "2001-03-25T01:30:00.5+05:45", "ends_at": "2999-10-27T02:30:00-03:00"}
    wanted = OWN | times | {"statement": "# One\r\nTwo", "freeze_at": times["ends_at"]} | fields
    created = cup.do("POST", "//contests", **wanted)
    cup.slug = "own"
    code = cup.get("/invitation")
    cup.submit("root")
    assert cup.do("PUT", **wanted) == cup.edit().json() == cup.get() == created
    assert (cup.acts(), cup.news(), cup.get("/invitation")) == (["contest_created"], [], code)


def test_rules_change_freely_until_the_first_entrant_submits(cup):
    before = cup.do("POST", "//contests", **OWN, provisional_games=3)
    cup.slug = "own"
    cup.play()
    after = cup.edit(provisional_games=5, final_games=1000).json()
    assert after["key_sha256"] == before["key_sha256"]
    assert 200 < after["final_worst_seconds"] < before["final_worst_seconds"] / 5
    assert cup.board() == []
    cup.judged("ada")
    assert {row["games"] for row in cup.get("/leaderboard")["rows"]} == {5}
    assert len(cup.board()) == 1 + len(BASELINES)


def test_what_is_locked_by_the_first_submission(cup):
    cup.submit("ada")
    for fields, code, field in [
        ({"settings": {"penalty": 30}}, "rejudge_needed", "settings.penalty"),
        ({"settings": {"list_size": 50}}, "rejudge_needed", "settings.list_size"),
        ({"limits": {"memory_mib": 256}}, "rejudge_needed", "limits.memory_mib"),
        ({"final_games": 9}, "rejudge_needed", "final_games"),
        ({"tie_break": "bytes"}, "rejudge_needed", "tie_break"),
        ({"open_sources": True}, "too_late", "open_sources"),
        ({"starts_at": soon(days=1)}, "too_late", "starts_at"),
    ]:
        assert refused(cup.edit(title="Lost", **fields)) == (409, code, field)
    assert refused(cup.edit(game="wordle", settings={})) == (422, "bad_field", "game")
    assert cup.edit(settings={"list_size": 100}).status_code == 200  # The default, written out.
    assert (cup.get()["title"], cup.acts()) == ("test", [])
    assert cup.edit(title="New", languages=["java"]).json()["title"] == "New"
    assert refused(cup.upload("ada")) == (422, "language_not_allowed", "language")


def test_the_deadline_moves_only_before_it_passes_and_an_old_file_does_not_take_it_back(cup):
    old = cup.get("/spec") | {"ends_at": soon(hours=1)}
    cup.do("PUT", **old)
    cup.submit("ada")
    cup.do("PUT", "/deadline", ends_at="2999-01-01T02:00:00+02:00")
    assert cup.news()[0] == "The deadline is now 2999-01-01 00:00:00 UTC."
    assert refused(cup.send("PUT", **old)) == (409, "deadline_earlier", "ends_at")
    assert refused(cup.send("PUT", "/deadline", ends_at=soon(hours=-1), shorten=True))[0] == 422
    cup.do("PUT", "/deadline", ends_at=soon(hours=2), shorten=True)
    cup.close()
    assert refused(cup.send("PUT", "/deadline", ends_at=soon(days=1))) == (409, "deadline_passed", "ends_at")
    assert refused(cup.edit(ends_at=None))[1] == "deadline_passed"
    assert cup.acts() == ["deadline_moved"] * 3


def test_an_organiser_runs_their_own_contests_only(cup):
    cup.user("olga", Role.ORGANISER)
    assert refused(cup.send("GET", "/spec", "olga"))[:2] == (403, "organiser_only")
    assert cup.do("POST", "//contests", "olga", **OWN)["manager"]
    cup.slug = "own"
    cup.do("POST", "/announcements", "olga", text="Hello")
    assert cup.do("PUT", "//users/olga/role", role="entrant")["role"] == "entrant"
    assert cup.send("POST", "/announcements", "olga", text="Again").status_code == 403


def test_every_secret_is_played_once_by_a_real_bot(cup, tmp_path):
    cup.edit(words=WORDS, every_secret=True, provisional_games=None, final_games=None, practice_games=1)
    number = cup.submit("ada")
    for case_set in (CaseSet.PRACTICE, CaseSet.PROVISIONAL):
        job = cup.lease()
        assert (job.case_set, job.isolated) == (case_set, False)
        with cup.database.write() as session:
            store_result(session, job.lease, play(job, prepared(session, job), sandbox(), tmp_path, lambda _: None))
    cases = cup.get(f"//submissions/{number}/cases?set=provisional")["cases"]
    assert sorted(case["secret"] for case in cases) == sorted(WORDS)
    assert all(case["moves"][-1] == [case["secret"], 6] for case in cases)
