"""Which submission counts, and how pinning, cancelling and disqualifying change that."""

from judge.contests.access.submissions import own_submission
from judge.contests.participants import entrants
from judge.contests.submissions import uploads
from judge.contests.submissions.uploads import pin
from judge.store.models import Status, utc_now
from tests.support.playing import play_all, play_batch, solved
from tests.support.rows import get_submission


def cancel(session, user, _contest, submission):
    uploads.cancel(session, own_submission(session, user, submission))


def test_a_pinned_submission_counts_over_later_ones_until_the_pin_is_moved_or_taken_back(scene):
    first, second = scene.judged("ada", 9), scene.judged("ada", 3)
    scene.call(pin, "ada", first)
    latest = scene.judged("ada", 4)
    assert scene.counted() == {"ada": first}
    scene.call(pin, "ada", second)
    assert scene.counted() == {"ada": second}
    scene.call(pin, "ada", None)
    assert scene.counted() == {"ada": latest}


def test_only_ones_own_judged_submission_can_be_pinned(scene):
    others, waiting = scene.judged("bob"), scene.queued("ada")
    assert scene.refusal(pin, "ada", others) == "unknown_submission"
    assert scene.refusal(pin, "olga", others) == "unknown_submission"
    assert scene.refusal(pin, "ada", waiting) == "not_judged"


def test_the_pinned_submission_plays_the_final(scene):
    pinned, _ = scene.judged("ada"), scene.judged("ada")
    scene.call(pin, "ada", pinned)
    scene.decide()
    assert [(row.submission, row.games) for row in scene.rows()] == [(pinned, 8)]


def test_a_cancelled_submission_is_never_played_and_cancelling_twice_is_harmless(scene, database):
    counted, waiting = scene.judged("ada"), scene.queued("ada")
    scene.call(cancel, "ada", waiting)
    scene.call(cancel, "ada", waiting)
    assert get_submission(database, waiting).status is Status.CANCELLED
    assert not play_batch(database, [solved(1)])
    assert scene.counted() == {"ada": counted}


def test_a_submission_that_has_begun_to_play_cannot_be_cancelled(scene, database):
    submission = scene.queued("ada")
    play_batch(database, [solved(5)])
    assert scene.refusal(cancel, "ada", submission) == "not_queued"
    play_all(database, [solved(5)])
    assert scene.refusal(cancel, "ada", submission) == "not_queued"


def test_after_the_deadline_nothing_can_be_pinned_or_cancelled(scene):
    judged, waiting = scene.judged("ada"), scene.queued("ada")
    scene.set(ends_at=utc_now())
    assert scene.refusal(pin, "ada", judged) == scene.refusal(cancel, "ada", waiting) == "contest_closed"


def test_a_disqualified_entrant_is_off_the_board_and_cannot_pin_until_restored(scene):
    submission, ada = scene.judged("ada"), scene.enter("ada")
    with scene.acting("olga") as (session, olga, contest):
        entrants.disqualify(session, olga, entrants.find_entrant(session, contest, ada), "Copied.")
    assert scene.counted() == {}
    assert scene.refusal(pin, "ada", submission) == "disqualified"
    with scene.acting("olga") as (session, olga, contest):
        entrants.restore(session, olga, entrants.find_entrant(session, contest, ada))
    assert scene.counted() == {"ada": submission}
