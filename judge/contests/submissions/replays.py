"""The replay of one of the cases of a submission or a try."""

from itertools import pairwise

from sqlalchemy.orm import Session

from judge.contests.access.submissions import SubmissionAccess
from judge.contests.games import require_game
from judge.contests.submissions.cases import case_result, judged_evaluation, played_cases, worst_first
from judge.contests.submissions.trials import trial_cases
from judge.games import Case, CaseSet, Game, Rules
from judge.games.adversary import as_played
from judge.games.analysis.diagnosis import diagnose
from judge.games.analysis.review import review
from judge.games.analysis.skill import decisions
from judge.scheduling.results import latest_evaluation, read_some_outcomes
from judge.schemas.refusals import NotFound
from judge.schemas.replays import Replay
from judge.schemas.submissions import CaseResult
from judge.store.models import Evaluation, Status, Trial


def replay_case(session: Session, allowed: SubmissionAccess, case_set: CaseSet, index: int) -> Replay:
    allowed.require_moves(case_set)
    evaluation = _played(judged_evaluation(session, allowed, case_set), case_set, index)
    contest = allowed.submission.entrant.contest
    [case], logs = played_cases(evaluation, [index]), case_set in allowed.logs
    return _replay(session, require_game(contest), evaluation.scoring.rules, evaluation, index, case, logs=logs)


def replay_trial(session: Session, trial: Trial, index: int) -> Replay:
    evaluation = _played(latest_evaluation(session, trial.submission, CaseSet.PRACTICE), CaseSet.PRACTICE, index)
    [case] = trial_cases(trial, [index])
    return _replay(session, require_game(trial.contest), trial.rules, evaluation, index, case, logs=True)


def _played(evaluation: Evaluation | None, case_set: CaseSet, index: int) -> Evaluation:
    if evaluation is None or evaluation.status is not Status.JUDGED:
        raise NotFound("unknown_case", f"This submission has not played the whole {case_set} set.")
    if not 0 <= index < evaluation.cases:
        raise NotFound("unknown_case", f"There is no such case: the {case_set} set has {evaluation.cases:,}.")
    return evaluation


def _replay(
    session: Session, game: Game, rules: Rules, evaluation: Evaluation, index: int, case: Case, *, logs: bool
) -> Replay:
    [outcome] = read_some_outcomes(session, evaluation, [index])
    case = as_played(game, rules, case, outcome)
    [decided] = decisions(game, rules, [case], [outcome.moves])
    best = [decision.best for decision in decided]
    reviewed = review(game, rules.limit, case, outcome.moves, best, has_adversary=rules.has_adversary)
    order = worst_first(session, evaluation)
    place = order.index(index)
    return Replay(
        set=evaluation.case_set,
        case=case_result(index, case, outcome, logs=logs),
        review=reviewed,
        decisions=decided,
        diagnosis=diagnose(outcome.verdict, reviewed, has_adversary=rules.has_adversary),
        place=place + 1,
        total=len(order),
        previous=order[place - 1] if place else None,
        next=order[place + 1] if place + 1 < len(order) else None,
    )


def log_parts(case: CaseResult) -> list[str]:
    """What the bot printed before each move, and then what it printed after the last."""
    marks = case.log_marks or [0] * len(case.moves)
    return [case.log[start:end] for start, end in pairwise([0, *marks, len(case.log)])]
