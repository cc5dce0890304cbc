"""Where a submission's cost is lost, judged on its practice cases, since its hidden moves must stay hidden."""

import threading

from cachetools import LRUCache, cached
from sqlalchemy.orm import Session

from judge.contests.access.submissions import SubmissionAccess
from judge.contests.games import installed_game, require_game
from judge.contests.submissions.cases import judged_evaluation, played_cases
from judge.games import CaseSet
from judge.games.analysis.skill import Losses, losses
from judge.scheduling.results import read_some_outcomes
from judge.store.models import Contest, Evaluation

MOST_CASES = 20


def practice_losses(session: Session, allowed: SubmissionAccess) -> Losses | None:
    contest = allowed.submission.entrant.contest
    if CaseSet.PRACTICE not in allowed.moves or not installed_game(contest):
        return None
    evaluation = judged_evaluation(session, allowed, CaseSet.PRACTICE)
    return _losses(session, contest, evaluation) if evaluation else None


@cached(LRUCache(1_000), lambda _, __, played: (played.id, played.finished_at), condition=threading.Condition())
def _losses(session: Session, contest: Contest, evaluation: Evaluation) -> Losses | None:
    indexes = range(min(evaluation.cases, MOST_CASES))
    moves = [outcome.moves for outcome in read_some_outcomes(session, evaluation, indexes)]
    return losses(require_game(contest), contest.rules, played_cases(evaluation, indexes), moves)
