"""Large contests, written straight into a database. The costs are made up, and no moves are stored."""

import zlib
from collections import Counter

import numpy as np
from sqlalchemy import func, insert, select

from judge.games import CaseSet, batches
from judge.outcomes import Verdict
from judge.ranking import Tally
from judge.store.models import Batch, BatchState, Contest, Entrant, Evaluation, Status, Submission, User, utc_now
from judge.store.packing import FORMAT
from tests.support.rows import FIRST_FIT

PENALTY = 20


def add_crowd(database, contest_id, entrants, source=lambda number: FIRST_FIT):
    """Each has one judged submission."""
    with database.write() as session:
        sizes = session.get_one(Contest, contest_id).sizes
        first = session.scalar(select(func.count(User.id)))
        for number in range(first, first + entrants):
            chance = np.random.default_rng(number)
            costs = 1 + chance.binomial(12, chance.uniform(0.4, 0.5), sizes.provisional).astype("<i4")
            costs[costs > 10] = PENALTY
            entrant = Entrant(contest_id=contest_id, user=User(name=f"crowd{number}", display_name=f"Entrant {number}"))
            about = {"filename": "bot.py", "language": "python", "style": "function"}
            done = {"status": Status.JUDGED, "finished_at": utc_now()}
            submission = Submission(entrant=entrant, source=source(number), **about, **done)
            evaluation = Evaluation(
                submission=submission, case_set=CaseSet.PROVISIONAL, cases=len(costs), tally=_tally(costs), **done
            )
            session.add(evaluation)
            session.flush()
            same = {"language": "python", "priority": 10, "turn": 1, "state": BatchState.DONE, "format": FORMAT}
            rows = [
                same
                | {"evaluation_id": evaluation.id, "first_case": span.start, "cases": len(span)}
                | {"costs": zlib.compress(costs[span.start : span.stop].tobytes() + bytes(4 * len(span)))}
                for span in batches(len(costs), sizes.batch)
            ]
            session.execute(insert(Batch), rows)


def _tally(costs):
    values, counts = np.unique(costs, return_counts=True)
    verdicts = [Verdict.OUT_OF_GUESSES if cost == PENALTY else Verdict.SOLVED for cost in values]
    return Tally(Counter(dict(zip(zip(verdicts, values.tolist(), strict=True), counts.tolist(), strict=True))))
