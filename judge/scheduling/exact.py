"""Sets that play every secret once. A bot that remembers could gain by that, unless its moves form one tree."""

from dataclasses import replace

from sqlalchemy import update
from sqlalchemy.orm import Session

from judge.games import get_game, make_cases
from judge.games.analysis.tree import is_one_tree
from judge.ranking import Tally
from judge.scheduling.results import read_outcomes
from judge.scheduling.shares import Priority, open_share
from judge.store.models import Batch, BatchState, Evaluation


def confirm_or_isolate(session: Session, evaluation: Evaluation) -> bool:
    """Whether a set that has been played stands. If not, its batches are queued again, with a sandbox for each case."""
    contest, rules = evaluation.submission.owner.contest, evaluation.scoring.rules
    game, indexes = get_game(contest.game), range(evaluation.cases)
    cases = make_cases(game, rules, evaluation.key, evaluation.case_set, indexes, every_secret=True)
    if is_one_tree(game, cases, read_outcomes(session, evaluation)):
        evaluation.tally = replace(evaluation.tally, exact=True)
    elif not evaluation.is_isolated:
        evaluation.isolated, evaluation.tally, evaluation.cpu_seconds = True, Tally(), 0.0
        results = dict.fromkeys(("worker", "format", "costs", "outcomes", "moves_digest", "finished_at"))
        again = update(Batch).where(Batch.evaluation_id == evaluation.id)
        priorities = session.scalars(
            again.values(state=BatchState.WAITING, attempts=0, **results).returning(Batch.priority)
        )
        open_share(session, evaluation.submission, Priority(max(priorities)))
        return False
    return True
