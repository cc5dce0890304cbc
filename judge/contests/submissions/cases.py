"""A submission's cases, and two submissions side by side, as far as `access` lets the viewer see them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Literal

from sqlalchemy.orm import Session

from judge.contests.access import is_final
from judge.contests.access.submissions import SubmissionAccess, submission_access
from judge.contests.games import installed_game, require_game
from judge.errors import BadInput
from judge.games import Case, CaseSet, make_cases
from judge.games.adversary import as_played
from judge.games.cases import is_longest_set
from judge.outcomes import SCORE_UNIT, Outcome
from judge.ranking.paired import compare, most_different
from judge.scheduling.results import (
    latest_evaluation,
    read_outcomes,
    read_samples,
    read_some_outcomes,
    round_evaluation,
)
from judge.schemas.refusals import Conflict, Forbidden, NotFound
from judge.schemas.standings import ComparisonInfo, Difference, Side
from judge.schemas.submissions import CaseList, CaseResult
from judge.store.models import Evaluation, Status

PAGE_SIZE = 100
DIFFERENCES = 5

Order = Literal["played", "worst"]


def played_cases(played: Evaluation, indexes: Sequence[int]) -> list[Case]:
    game, rules = require_game(played.submission.entrant.contest), played.scoring.rules
    return list(make_cases(game, rules, played.key, played.case_set, indexes, every_secret=played.plays_every_secret))


def list_cases(
    session: Session,
    allowed: SubmissionAccess,
    case_set: CaseSet,
    order: Order = "played",
    offset: int = 0,
    size: int = PAGE_SIZE,
) -> CaseList:
    """Empty until the submission has played the whole set."""
    allowed.require_moves(case_set)
    evaluation = judged_evaluation(session, allowed, case_set)
    game = allowed.submission.entrant.contest.game
    if evaluation is None:
        return CaseList(set=case_set, round=allowed.round, game=game, total=0, cases=[])
    indexes = worst_first(session, evaluation) if order == "worst" else range(evaluation.cases)
    cases = results(session, allowed, evaluation, indexes[offset : offset + size])
    return CaseList(set=case_set, round=allowed.round, game=game, total=evaluation.cases, cases=cases)


def worst_first(session: Session, evaluation: Evaluation) -> Sequence[int]:
    """Of equally costly cases, one where the bot broke says the most. Only then are more than the costs read."""
    badness: Sequence[Any]
    if len({verdict.is_fault for verdict in evaluation.tally.verdicts}) > 1:
        badness = [(outcome.cost, outcome.verdict.is_fault) for outcome in read_outcomes(session, evaluation)]
    else:
        badness = list(map(int, next(read_samples(session, [evaluation])).costs))
    return sorted(range(evaluation.cases), key=badness.__getitem__, reverse=True)


def judged_evaluation(session: Session, allowed: SubmissionAccess, case_set: CaseSet) -> Evaluation | None:
    if case_set is CaseSet.PROVISIONAL:
        return round_evaluation(session, allowed.submission, allowed.round)
    evaluation = latest_evaluation(session, allowed.submission, case_set)
    return evaluation if evaluation and evaluation.status is Status.JUDGED else None


def results(
    session: Session, allowed: SubmissionAccess, evaluation: Evaluation, indexes: Sequence[int]
) -> list[CaseResult]:
    allowed.require_moves(evaluation.case_set)
    logs = evaluation.case_set in allowed.logs
    game, rules = require_game(evaluation.submission.entrant.contest), evaluation.scoring.rules
    cases = played_cases(evaluation, indexes)
    outcomes = read_some_outcomes(session, evaluation, indexes)
    return [
        case_result(index, as_played(game, rules, case, outcome), outcome, logs=logs)
        for index, case, outcome in zip(indexes, cases, outcomes, strict=True)
    ]


def case_result(index: int, case: Case, outcome: Outcome, *, logs: bool) -> CaseResult:
    return CaseResult(
        index=index,
        secret=case.secret,
        verdict=outcome.verdict,
        cost=outcome.cost,
        score=outcome.score / SCORE_UNIT,
        moves=list(outcome.moves),
        detail=outcome.detail if logs else "",
        log=outcome.log if logs else "",
        log_marks=list(outcome.log_marks) if logs else [],
    )


def compare_submissions(
    session: Session, first: SubmissionAccess, second: SubmissionAccess, case_set: CaseSet | None
) -> ComparisonInfo:
    """By default on the set that the public board shows, or on the provisional one if either has played no final."""
    contest = first.submission.entrant.contest
    if contest.id != second.submission.entrant.contest_id:
        raise BadInput("other_contest", "These submissions are in different contests, so they played different cases.")
    if case_set is None:
        has_final = is_final(contest) and _pair(session, first, second, CaseSet.FINAL)
        case_set = CaseSet.FINAL if has_final else CaseSet.PROVISIONAL
    if case_set not in first.totals & second.totals:
        raise Forbidden("hidden_cases", f"The {case_set} results are hidden until the contest is final.")
    if case_set is CaseSet.PROVISIONAL and first.round != second.round:
        first, second = _in_one_round(session, first, second)
    pair = _pair(session, first, second, case_set)
    if pair is None:
        raise Conflict("not_judged", f"Both submissions must have played the whole {case_set} set.")
    one, other = read_samples(session, pair)
    game, rules = installed_game(contest), pair[0].scoring.rules
    no_more = pair[0].plays_every_secret or (game is not None and is_longest_set(game, rules, pair[0].cases))
    comparison = compare(one, other, rules.penalty, every_secret=no_more)
    names = [allowed.submission.entrant.name for allowed in (first, second)]
    if names[0] == names[1]:
        names = [f"{name} #{allowed.submission.id}" for name, allowed in zip(names, (first, second), strict=True)]
    shown = next((each for each in (case_set, CaseSet.PRACTICE) if each in first.moves & second.moves), None)
    return ComparisonInfo(
        contest=contest.slug,
        set=case_set,
        round=first.round,
        first=_side(pair[0], names[0]),
        second=_side(pair[1], names[1]),
        **asdict(comparison),
        sentence=comparison.sentence(*names),
        differences=_differences(session, first, second, shown) if shown and game else [],
        differences_set=shown,
    )


def _in_one_round(
    session: Session, first: SubmissionAccess, second: SubmissionAccess
) -> tuple[SubmissionAccess, SubmissionAccess]:
    """The last round of the one that stopped counting, if the other played that too."""
    number = min(first.round, second.round)
    with suppress(NotFound):
        one, other = (submission_access(session, each.viewer, each.submission.id, number) for each in (first, second))
        if _pair(session, one, other, CaseSet.PROVISIONAL):
            return one, other
    message = (
        f"These submissions played different cases: those of rounds {first.round} and {second.round}. "
        "Pin the older one and it plays the current round, or compare them on the practice set."
    )
    raise Conflict("other_round", message)


def _side(evaluation: Evaluation, name: str) -> Side:
    tally = evaluation.tally
    return Side(submission=evaluation.submission_id, name=name, score=tally.score, cost=tally.cost)


def _pair(
    session: Session, first: SubmissionAccess, second: SubmissionAccess, case_set: CaseSet
) -> tuple[Evaluation, Evaluation] | None:
    one, other = (judged_evaluation(session, allowed, case_set) for allowed in (first, second))
    return (one, other) if one and other else None


def _differences(
    session: Session, first: SubmissionAccess, second: SubmissionAccess, case_set: CaseSet
) -> list[Difference]:
    pair = _pair(session, first, second, case_set)
    if pair is None:
        return []
    one, other = read_samples(session, pair)
    indexes = most_different(one.costs, other.costs, DIFFERENCES)
    sides = results(session, first, pair[0], indexes), results(session, second, pair[1], indexes)
    return [Difference(first=left, second=right) for left, right in zip(*sides, strict=True)]
