import pytest

from judge.games import PRACTICE_KEY, CaseSet
from judge.scheduling.completion import prepare_result, store_rejection
from judge.scheduling.results import Progress, latest_evaluation, progress, read_outcomes, read_samples
from judge.scheduling.workers import record_heartbeat
from judge.store.models import BatchState, Status
from tests.support.rows import KEY, get_batches, get_submission


def stored(desk, submission_id, case_set, read=read_outcomes):
    evaluation = desk.do(latest_evaluation, get_submission(desk.database, submission_id), case_set)
    return evaluation, evaluation and desk.do(read, evaluation)


def test_a_submission_plays_practice_then_the_hidden_set(desk):
    submission = desk.submit()
    assert get_submission(desk.database, submission).status is Status.QUEUED
    practice = desk.lease()
    assert (practice.case_set, practice.key, practice.indexes) == (CaseSet.PRACTICE, PRACTICE_KEY, range(2))
    assert desk.lease() is None
    desk.finish(practice, notes=("slow",))
    first, second, third = jobs = [desk.lease() for _ in range(3)]
    assert [(job.key, job.indexes) for job in jobs] == [(KEY, range(4)), (KEY, range(4, 8)), (KEY, range(8, 10))]
    assert repr(KEY) not in repr(first)

    desk.finish(third)
    desk.finish(first)
    assert get_submission(desk.database, submission).status is Status.RUNNING
    assert stored(
        desk, submission, CaseSet.PROVISIONAL, lambda session, one: list(next(read_samples(session, [one])).costs)
    )[1] == [1, 2, 3, 4]
    desk.finish(second)

    judged = get_submission(desk.database, submission)
    assert (judged.status, judged.notes, judged.message) == (Status.JUDGED, ["slow"], None)
    evaluation, outcomes = stored(desk, submission, CaseSet.PROVISIONAL)
    assert (evaluation.status, evaluation.tally.cost, evaluation.cpu_seconds) == (Status.JUDGED, 5.5, 1.5)
    assert [outcome.cost for outcome in outcomes] == list(range(1, 11))
    assert [outcome.cost for outcome in outcomes if not outcome.log] == [1, 5]
    assert {(batch.game_version, batch.runtime) for batch in get_batches(desk.database, submission)} == {
        (1, "Python 3")
    }


def test_a_bot_rejected_in_practice_keeps_its_outcomes_and_plays_no_hidden_case(desk):
    submission = desk.submit()
    desk.finish(desk.lease(), rejection="It always crashed.")
    rejected = get_submission(desk.database, submission)
    assert (rejected.status, rejected.message) == (Status.REJECTED, "It always crashed.")
    assert [outcome.log for outcome in stored(desk, submission, CaseSet.PRACTICE)[1]] == ["said"] * 2
    assert stored(desk, submission, CaseSet.PROVISIONAL) == (None, None)


def test_a_bot_that_stops_loading_is_rejected_and_its_other_batches_are_dropped(desk):
    submission = desk.submit()
    desk.serve(2)
    assert desk.do(store_rejection, desk.lease().lease, "It did not load.")
    assert get_submission(desk.database, submission).status is Status.REJECTED
    states = [batch.state for batch in get_batches(desk.database, submission)]
    assert states == [BatchState.DONE] * 2 + [BatchState.DROPPED] * 2


def test_a_result_with_cases_missing_is_refused(desk):
    desk.submit()
    with pytest.raises(ValueError, match="0 outcomes for 2 cases"):
        prepare_result(desk.lease(), [], 0, "Python 3")


def test_progress(desk):
    desk.submit("ada")
    submission = get_submission(desk.database, desk.submit("bob"))
    assert desk.do(progress, submission) == Progress(CaseSet.PRACTICE, 0, 2, ahead=1, has_worker=False)
    desk.do(record_heartbeat, "w", {"python": "3"}, 1, 3600)
    desk.serve(5)
    assert desk.do(progress, submission) == Progress(CaseSet.PROVISIONAL, 4, 10, ahead=0, has_worker=True)
    job = desk.lease()
    assert desk.do(progress, submission).ahead is None
    desk.finish(job)
    desk.serve()
    assert desk.do(progress, submission) is None
