"""The replay of one of a submission's cases."""

from itertools import pairwise

from sqlalchemy.orm import Session

from judge.contests.access import Sight
from judge.contests.cases import contest_cases, judged_evaluation, results, worst_first
from judge.contests.games import require_game
from judge.games import CaseSet
from judge.games.diagnosis import diagnose
from judge.games.review import review
from judge.outcomes import Move
from judge.schemas import CaseResult
from judge.schemas.refusals import NotFound
from judge.schemas.replays import Replay


def replay_case(session: Session, sight: Sight, case_set: CaseSet, index: int) -> Replay:
    sight.require_moves(case_set)
    evaluation = judged_evaluation(session, sight, case_set)
    if evaluation is None:
        raise NotFound("unknown_case", f"This submission has not played the whole {case_set} set.")
    if not 0 <= index < evaluation.cases:
        raise NotFound("unknown_case", f"There is no such case: the {case_set} set has {evaluation.cases:,}.")
    contest, order = sight.submission.entrant.contest, worst_first(session, evaluation)
    [result], [case] = results(session, sight, evaluation, [index]), contest_cases(contest, case_set, [index])
    reviewed = review(require_game(contest), contest.rules.limit, case, [Move(*move) for move in result.moves])
    place = order.index(index)
    return Replay(
        set=case_set,
        case=result,
        review=reviewed,
        diagnosis=diagnose(result.verdict, reviewed),
        place=place + 1,
        total=len(order),
        previous=order[place - 1] if place else None,
        next=order[place + 1] if place + 1 < len(order) else None,
    )


def log_parts(case: CaseResult) -> list[str]:
    """What the bot printed before each move, and then what it printed after the last."""
    marks = case.log_marks or [0] * len(case.moves)
    return [case.log[start:end] for start, end in pairwise([0, *marks, len(case.log)])]
