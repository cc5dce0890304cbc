"""Which submissions use a quota, and when the next is allowed."""

from datetime import UTC, datetime, timedelta

import pytest

from judge.contests.submissions.quotas import usage
from judge.store.models import Entrant, Quotas, Status, Submission
from tests.support.rows import add_contest, add_entrant, add_submission

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])
NOW = datetime(2030, 6, 2, 12, tzinfo=UTC)
HOUR = 3600


@pytest.fixture
def after(database):
    """The usage under the given quotas, after submissions that are pairs of seconds ago and a status."""

    def used(*submissions, **quotas):
        entrant_id = add_entrant(database, add_contest(database), "ada")
        ids = [add_submission(database, entrant_id) for _ in submissions]
        with database.write() as session:
            for number, (seconds, status) in zip(ids, submissions, strict=True):
                submission = session.get_one(Submission, number)
                submission.created_at, submission.status = NOW - timedelta(seconds=seconds), status
            return usage(session, Quotas(**quotas), session.get_one(Entrant, entrant_id), NOW)

    return used


def test_the_day_is_the_last_24_hours(after):
    used = after((24 * HOUR, Status.JUDGED), (23 * HOUR, Status.JUDGED), (HOUR, Status.JUDGED), per_day=2)
    assert (used.refusal.field, used.refusal.retry_at) == ("quotas.per_day", NOW + timedelta(hours=1))


def test_failed_and_cancelled_ones_are_free_and_a_rejected_one_starts_no_gap(after):
    used = after((3, Status.FAILED), (2, Status.CANCELLED), (1, Status.REJECTED), per_day=5, gap_after=1)
    assert (used.refusal, used.allowance.left_today) == (None, 4)


@pytest.mark.parametrize(("gap_after", "next_at"), [(2, NOW + timedelta(seconds=50)), (3, None)])
def test_the_gap_holds_once_there_are_enough(after, gap_after, next_at):
    used = after((HOUR, Status.JUDGED), (10, Status.JUDGED), gap_seconds=60, gap_after=gap_after)
    assert used.allowance.next_at == next_at


def test_a_waiting_one_counts_however_old_it_is(after):
    used = after((48 * HOUR, Status.QUEUED), (HOUR, Status.RUNNING), pending=2)
    assert (used.refusal.field, used.allowance.left_today) == ("quotas.pending", 99)
