"""A description that leaves a field out never opens a stored contest, and never changes how it is scored."""

import pytest

from tests.support.cup import refused, soon

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])
BARE = {"slug": "test", "title": "test", "game": "guess-the-word"}
WORDS = ["acckzz", "ccbazz", "eiowzz", "abcczz"]


def saved(cup, **fields):
    cup.do("PUT", **BARE | fields)
    return cup.get("/spec")


@pytest.mark.parametrize(
    "fields",
    [
        {"access": "invitation"},
        {"starts_at": soon(days=1), "freeze_at": soon(days=2), "ends_at": soon(days=3)},
        {"settings": {"limit": 6, "penalty": 50, "list_size": 20}, "limits": {"memory_mib": 256}},
        {"practice_games": 3, "provisional_games": 7, "final_games": 9, "isolated": True, "tie_break": "bytes"},
        {"words": WORDS, "every_secret": True},
        {"scoring": "luck_adjusted"},
    ],
    ids=lambda fields: next(iter(fields)),
)
def test_what_is_left_out_stays(cup, fields):
    before, whole = cup.get("/spec"), saved(cup, **fields)
    assert saved(cup) == whole != before


def test_settings_and_limits_stay_one_by_one_and_null_asks_for_the_default(cup):
    saved(cup, settings={"limit": 6, "list_size": 20}, limits={"memory_mib": 256, "case_seconds": 1}, words=None)
    spec = saved(cup, settings={"limit": None}, limits={"case_seconds": None})
    assert spec["settings"] == {"limit": 10, "penalty": 20, "list_size": 20}
    assert (spec["limits"]["memory_mib"], spec["limits"]["case_seconds"]) == (256, 2)


def test_what_follows_from_another_field_goes_on_following_it(cup):
    assert saved(cup, settings={"limit": 30})["settings"]["penalty"] == 31
    saved(cup, words=WORDS, every_secret=True)
    assert [cup.get()[name] for name in ("provisional_games", "isolated")] == [4, False]
    cup.edit(every_secret=False)
    assert [cup.get()[name] for name in ("provisional_games", "isolated")] == [1000, False]


def test_the_other_fields_go_back_to_their_defaults(cup):
    before = saved(cup)
    saved(cup, statement="Hello", team_size=2, open_sources=True, languages=["python"], quotas={"per_day": 3})
    assert saved(cup) == before


def test_a_given_time_is_checked_against_those_that_stay(cup):
    saved(cup, starts_at=soon(days=2))
    assert refused(cup.send("PUT", **BARE, ends_at=soon(days=1))) == (422, "bad_field", "ends_at")


def test_a_rejudge_changes_only_the_rules_that_are_given(cup):
    saved(cup, settings={"penalty": 50})
    cup.judged("ada", 5)
    begun = cup.do("POST", "/rejudge", reason="Why.", contest=BARE | {"limits": {"case_seconds": 3}})
    assert begun["changed_rules"] == ["limits.case_seconds"]
