"""Who may see a contest, its task, and each part of a submission."""

from datetime import timedelta

import pytest

from judge.contests import access
from judge.contests.access.submissions import submission_access
from judge.contests.participants import entrants
from judge.games import CaseSet
from judge.schemas.refusals import NotFound
from judge.store.models import Role, utc_now
from tests.support.playing import play_all, solved
from tests.support.rows import add_entrant, add_submission

EVERYONE = None, "ada", "bob", "otto", "olga", "root"
ALL = set(CaseSet)


def who(scene, allows):
    return [name for name in EVERYONE if scene.call(allows, name)]


def lists_it(session, viewer, contest):
    return contest in access.visible_contests(session, viewer)


def opens(session, viewer, contest):
    return access.visible_contest(session, viewer, contest.slug)


def seen(scene, name, submission):
    """Its details, its source, and the sets whose totals, moves and logs are shown. None if it is hidden."""
    with scene.acting(name) as (session, viewer, _):
        try:
            allowed = submission_access(session, viewer, submission)
        except NotFound:
            return None
    return allowed.details, allowed.source, allowed.totals, allowed.moves, allowed.logs


def test_a_contest_is_run_by_admins_and_by_its_organiser_while_they_have_that_role(scene):
    def staff_rows():
        return sorted(row.name for row in scene.rows() if row.organiser)

    for name in EVERYONE[1:]:
        scene.judged(name)
    assert who(scene, lambda _, viewer, contest: access.runs(viewer, contest)) == staff_rows() == ["olga", "root"]
    with scene.acting("olga") as (_, olga, _):
        olga.role = Role.ENTRANT
    assert who(scene, lambda _, viewer, contest: access.runs(viewer, contest)) == staff_rows() == ["root"]


def test_a_contest_without_an_organiser_is_run_by_admins_only(scene):
    scene.set(organiser_id=None)
    for name in ("olga", "root"):
        scene.judged(name)
    assert who(scene, lambda _, viewer, contest: access.runs(viewer, contest)) == ["root"]
    assert [row.name for row in scene.rows() if row.organiser] == ["root"]


def test_a_contest_by_invitation_is_seen_by_its_staff_and_by_entrants_until_they_are_removed(scene):
    assert who(scene, lists_it) == list(EVERYONE)
    ada = scene.enter("ada")
    scene.set(invitation="k3vd-x8ma-pq2e")
    assert who(scene, lists_it) == ["ada", "olga", "root"]
    assert scene.call(opens, "ada").slug == "test"
    assert [scene.refusal(opens, name) for name in (None, "bob", "otto")] == ["no_token", *["invitation_needed"] * 2]
    with scene.acting("olga") as (session, olga, contest):
        entrants.remove(session, olga, entrants.find_entrant(session, contest, ada))
    assert scene.refusal(opens, "ada") == "invitation_needed"


def test_only_staff_see_the_task_before_the_start(scene):
    scene.enter("ada")
    scene.set(starts_at=utc_now() + timedelta(hours=1))
    assert who(scene, lambda _, viewer, contest: access.sees_task(viewer, contest)) == ["olga", "root"]
    scene.set(starts_at=utc_now())
    assert who(scene, lambda _, viewer, contest: access.sees_task(viewer, contest)) == list(EVERYONE)


def test_before_the_final_only_staff_see_hidden_cases_and_others_see_only_totals(scene):
    submission = scene.judged("ada")
    before_final, practice = ALL - {CaseSet.FINAL}, {CaseSet.PRACTICE}
    assert seen(scene, "olga", submission) == seen(scene, "root", submission) == (True, True, ALL, ALL, ALL)
    assert seen(scene, "ada", submission) == (True, True, before_final, practice, practice)
    for name in (None, "bob", "otto"):
        assert seen(scene, name, submission) == (False, False, before_final, set(), set())


@pytest.mark.parametrize("open_sources", [False, True])
def test_the_final_opens_the_key_and_the_moves_but_sources_only_if_the_contest_says_so(scene, open_sources):
    def key():
        return scene.call(lambda _, __, contest: access.visible_key(contest), "root")

    scene.set(open_sources=open_sources)
    submission = scene.judged("ada")
    assert (key(), seen(scene, "bob", submission)[1]) == (None, False)
    scene.decide()
    assert key() == bytes(range(32)).hex()
    assert seen(scene, "ada", submission) == (True, True, ALL, ALL, ALL)
    assert seen(scene, "bob", submission) == (False, open_sources, ALL, ALL, set())


def test_a_submission_that_is_not_on_the_public_board_does_not_exist_for_others(scene):
    replaced, counted, waiting = scene.judged("ada"), scene.judged("ada"), scene.queued("ada")
    assert [seen(scene, "bob", each) is not None for each in (replaced, counted, waiting)] == [False, True, False]
    assert all(seen(scene, "ada", each) for each in (replaced, counted, waiting))
    scene.set(invitation="k3vd-x8ma-pq2e")
    assert seen(scene, "bob", counted) is None


def test_a_baseline_shows_its_source_and_practice_moves_from_the_start(scene, database):
    submission = add_submission(database, add_entrant(database, scene.id, "minimax", baseline=True))
    play_all(database, [solved(5)])
    assert seen(scene, None, submission) == (False, True, ALL - {CaseSet.FINAL}, {CaseSet.PRACTICE}, set())
    scene.set(starts_at=utc_now() + timedelta(hours=1))
    assert seen(scene, None, submission) == (False, False, ALL - {CaseSet.FINAL}, set(), set())
