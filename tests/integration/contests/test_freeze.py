"""What a frozen leaderboard hides, and from whom."""

import pytest

from judge.contests import access
from judge.contests.access.submissions import submission_access
from judge.contests.freeze import unfreeze
from judge.contests.submissions.uploads import pin
from judge.games import CaseSet
from judge.schemas.refusals import NotFound
from judge.store.models import utc_now
from tests.support.playing import play_all, solved


def view(_session, viewer, contest, live):
    return access.visible_view(viewer, contest, live)


def test_later_submissions_are_hidden_until_the_freeze_is_lifted(scene):
    early = scene.judged("ada")
    scene.set(freeze_at=utc_now())
    late = {"ada": scene.judged("ada"), "bob": scene.judged("bob")}
    assert (scene.counted(), scene.counted(live=True)) == ({"ada": early}, late)
    with scene.acting("bob") as (session, bob, _), pytest.raises(NotFound):
        submission_access(session, bob, late["ada"])
    scene.call(unfreeze, "olga")
    assert scene.counted() == late
    assert scene.refusal(unfreeze, "olga") == "not_frozen"


def test_a_submission_sent_before_the_freeze_is_shown_when_it_is_judged_after(scene, database):
    submission = scene.queued("ada")
    scene.set(freeze_at=utc_now())
    play_all(database, [solved(4)])
    assert scene.counted() == {"ada": submission}


def test_only_staff_who_ask_see_the_live_board(scene):
    scene.set(freeze_at=utc_now())
    assert scene.call(view, "olga", False).frozen_at is not None
    assert scene.call(view, "olga", True).frozen_at is None
    assert {scene.refusal(view, name, True) for name in (None, "ada", "otto")} == {"organiser_only"}


def test_a_pin_made_during_the_freeze_moves_only_the_live_board(scene):
    first, second = scene.judged("ada"), scene.judged("ada")
    scene.set(freeze_at=utc_now())
    scene.call(pin, "ada", first)
    assert (scene.counted(), scene.counted(live=True)) == ({"ada": second}, {"ada": first})


def test_the_final_results_and_the_key_wait_for_the_freeze_to_be_lifted(scene):
    def published(_session, viewer, contest):
        return access.visible_view(viewer, contest).case_set, access.visible_key(contest) is not None

    scene.judged("ada")
    scene.set(freeze_at=utc_now())
    scene.decide()
    assert scene.call(published, "ada") == (CaseSet.PROVISIONAL, False)
    scene.call(unfreeze, "olga")
    assert scene.call(published, "ada") == (CaseSet.FINAL, True)
