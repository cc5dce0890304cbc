import pytest

from judge.outcomes import Move, Outcome, Verdict
from judge.scheduling.completion import prepare_result, store_result
from judge.scheduling.leases import lease_next
from tests.support.playing import prepared
from tests.support.rows import add_contest, add_entrant, add_submission


class Desk:
    """Does a worker's bookkeeping, one transaction a step. Case i is given the cost i + 1."""

    def __init__(self, database):
        self.database = database
        self.contest = add_contest(database)
        self.entrants = {}

    def submit(self, name="ada", *, baseline=False, language="python"):
        if name not in self.entrants:
            self.entrants[name] = add_entrant(self.database, self.contest, name, baseline=baseline)
        return add_submission(self.database, self.entrants[name], language=language)

    def do(self, function, *arguments, **options):
        with self.database.write() as session:
            return function(session, *arguments, **options)

    def lease(self, worker="w", languages=("python",), seconds=3600):
        return self.do(lease_next, worker, languages, seconds)

    def finish(self, job, **extras):
        outcomes = [Outcome(Verdict.SOLVED, index + 1, (Move("guess", 6),), log="said") for index in job.indexes]
        if job.language == "python":
            self.do(prepared, job)
        return self.do(store_result, job.lease, prepare_result(job, outcomes, 0.5, "Python 3", **extras))

    def serve(self, count=1000):
        """The submission of each batch, in the order they are played."""
        order = []
        while len(order) < count and (job := self.lease()):
            assert self.finish(job)
            order.append(job.lease.submission_id)
        return order


@pytest.fixture
def desk(database):
    return Desk(database)
