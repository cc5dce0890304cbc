"""Forming, joining and leaving teams, and where the submissions go."""

import pytest

from judge.contests.participants.entrants import place_member
from judge.contests.participants.membership import describe_entry
from judge.contests.participants.teams import join_team, leave_team, name_team
from judge.contests.submissions.uploads import pin
from judge.store.models import utc_now


def entry(scene, name):
    return scene.call(lambda session, user, contest: describe_entry(session, contest, user), name)


@pytest.fixture
def owls(scene):
    """The code of a team of two places, in which `ada` has one."""
    scene.set(team_size=2)
    scene.call(name_team, "ada", "Owls")
    return entry(scene, "ada").team_code


def test_a_contest_of_lone_entrants_has_no_teams(scene):
    assert scene.refusal(name_team, "ada", "Owls") == "no_teams"


def test_a_team_takes_members_with_its_code_until_it_is_full(scene, owls):
    assert scene.refusal(join_team, "bob", "aaaa-bbbb-cccc") == "unknown_team"
    scene.call(join_team, "bob", owls.upper().replace("-", " "))
    assert scene.refusal(join_team, "cy", owls) == "team_full"
    assert entry(scene, "bob").members == ["ada", "bob"]


@pytest.mark.parametrize("name", ["OWLS", "Ada", "minimax"])
def test_a_team_cannot_take_the_name_of_a_team_an_entrant_or_a_baseline(scene, owls, name):
    assert scene.refusal(name_team, "bob", name) == "name_taken"


def test_a_lone_entrant_brings_their_submissions_and_the_team_keeps_its_pin(scene, owls):
    adas, bobs = scene.judged("ada"), scene.judged("bob")
    scene.call(pin, "ada", adas)
    scene.call(pin, "bob", bobs)
    scene.call(join_team, "bob", owls)
    assert scene.counted() == {"Owls": adas}
    scene.call(pin, "bob", None)
    assert scene.counted() == {"Owls": bobs}


def test_whoever_leaves_cannot_come_back_with_the_old_code(scene, owls):
    scene.call(join_team, "bob", owls)
    scene.call(leave_team, "bob")
    assert (entry(scene, "bob").team, entry(scene, "ada").members) == (None, ["ada"])
    assert scene.refusal(join_team, "bob", owls) == "unknown_team"


def test_only_the_organiser_takes_a_member_out_of_a_team_that_has_submitted(scene, owls):
    scene.call(join_team, "bob", owls)
    submission = scene.judged("bob")
    scene.call(name_team, "cy", "Larks")
    assert scene.refusal(leave_team, "bob") == "has_submitted"
    assert scene.refusal(join_team, "bob", entry(scene, "cy").team_code) == "has_submitted"
    scene.call(place_member, "olga", "bob", "Larks")
    assert entry(scene, "bob").team == "Larks"
    assert scene.counted() == {"Owls": submission}


def test_after_the_deadline_nobody_joins_and_two_scores_are_not_merged(scene, owls):
    scene.judged("ada")
    scene.judged("bob")
    scene.set(ends_at=utc_now())
    assert scene.refusal(join_team, "bob", owls) == "contest_closed"
    assert scene.refusal(place_member, "olga", "bob", "Owls") == "has_submitted"
