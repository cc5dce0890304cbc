"""The first release kept trials in a hidden contest."""

from contextlib import closing

from sqlalchemy import select

from judge.contests.submissions.trials import describe_trial
from judge.store.database import Database
from judge.store.models import Contest, Trial
from tests.integration.store.test_populated import open_as_it_was
from tests.support.populated import SLUGS


def test_a_stored_trial_stays_readable_without_its_hidden_contest(settings):
    with closing(Database(settings)) as database:
        open_as_it_was(database, "0001")
        with database.read() as session:
            assert set(session.scalars(select(Contest.slug))) == set(SLUGS)
            (trial,) = session.scalars(select(Trial))
            assert (trial.submission.owner, trial.submission.user.name) == (trial, "ada")
            info = describe_trial(session, trial)
            assert (info.status, [case.secret for case in info.cases]) == ("judged", [trial.secret])
