"""Rounds: a contest without a deadline replaces its hidden cases, so that tuning a bot to them is of no use.

A round ends with a changeover. A new key is made, and the chosen submissions play its cases beside the live results.
Then one transaction makes those results live and opens the old key. As with a final, nothing is remembered between
steps. Each function that changes something needs the contest's exclusive lock.
"""

import secrets
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests.access import not_yet_open, require_not_archived
from judge.contests.config.rule_changes import commit_to_terms
from judge.contests.config.spec import copy_scoring
from judge.contests.freeze import is_frozen
from judge.contests.judging.backlog import select_playing, select_unplayed, step_catch_up, tries_at, unsettled_entrants
from judge.contests.judging.rejudges import has_open_rejudge, require_no_open_rejudge
from judge.contests.leaderboard.selection import View, select_rows
from judge.contests.state import is_changing_round, runs_rounds, start_period, state_at
from judge.games import KEY_BYTES, CaseSet
from judge.scheduling.enqueue import MAX_ENQUEUED, start_evaluation
from judge.schemas.contests import ContestState
from judge.schemas.refusals import Conflict
from judge.store.models import Contest, Entrant, Evaluation, Round, Submission, User, utc_now

PASSES = 3
"""The first plays everyone, and the others what was uploaded, pinned or failed on meanwhile. Whatever comes during
the last catches up after the switch, so that uploads cannot hold it off."""


def end_round(session: Session, actor: User, contest: Contest) -> None:
    """During a changeover it changes nothing."""
    now = utc_now()
    require_not_archived(contest)
    if contest.ends_at:
        raise Conflict("no_rounds", "This contest has a deadline, so it has a final and no rounds.", "ends_at")
    if state_at(contest, now) is ContestState.UPCOMING:
        raise not_yet_open(contest)
    if is_frozen(contest, now):
        raise Conflict("frozen", "The board is frozen, and a new round would show what that hides. Lift the freeze.")
    require_no_open_rejudge(session, contest)
    if contest.next_key is None:
        record(session, actor, contest, "round_ended", f"Round {contest.round}.")
        _begin_changeover(session, contest, now)


def step_round(session: Session, contest: Contest, *, apply: bool) -> bool:
    """Whether there is a step to take. With `apply`, it is taken."""
    now = utc_now()
    is_due = runs_rounds(contest, now) and now >= contest.round_ends_at
    if not (is_due or is_changing_round(contest, now)) or is_frozen(contest, now) or has_open_rejudge(session, contest):
        return False
    if contest.next_key:
        return _step_changeover(session, contest, now, apply=apply)
    if apply and _is_idle(session, contest):
        start_period(contest, now)
        step_catch_up(session, contest, apply=True, retry=True)  # Or a failure would last as long as the round.
    elif apply:
        _begin_changeover(session, contest, now)
    return True


def _is_idle(session: Session, contest: Contest) -> bool:
    active = select(Entrant.id).join(Submission).where(Entrant.contest_id == contest.id, ~View(contest).confirmed)
    return session.scalar(active.limit(1)) is None


def _begin_changeover(session: Session, contest: Contest, now: datetime) -> None:
    contest.next_key, contest.next_key_made_at, contest.changeover_passes = secrets.token_bytes(KEY_BYTES), now, 0
    if not unsettled_entrants(session, contest, now):
        _queue_pass(session, contest, _unplayed(session, contest))


def _step_changeover(session: Session, contest: Contest, now: datetime, *, apply: bool) -> bool:
    if session.scalar(select_playing(contest, contest.round + 1).limit(1)):
        return False
    if unsettled_entrants(session, contest, contest.next_key_made_at):  # They were sent in time for this round.
        return False
    if apply and contest.changeover_passes < PASSES and (unplayed := _unplayed(session, contest)):
        _queue_pass(session, contest, unplayed)
    elif apply:
        _switch(session, contest, now)
    return True


def _unplayed(session: Session, contest: Contest) -> Sequence[Submission]:
    return session.scalars(select_unplayed(contest, contest.round + 1).limit(MAX_ENQUEUED + 1)).all()


def _queue_pass(session: Session, contest: Contest, unplayed: Sequence[Submission]) -> None:
    """A long one is queued in parts, and has been made once it leaves out none that is older than the new key."""
    assert contest.next_key_made_at
    for submission in unplayed[:MAX_ENQUEUED]:
        start_evaluation(session, submission, CaseSet.PROVISIONAL, next_round=True)
    contest.changeover_passes += all(each.created_at >= contest.next_key_made_at for each in unplayed[MAX_ENQUEUED:])


def _switch(session: Session, contest: Contest, now: datetime) -> None:
    assert contest.next_key
    view = View(contest)
    for evaluation, entrant, confirmed in session.execute(
        select_rows(view).add_columns(Entrant.id, view.confirmed)
    ).all():
        evaluation.stood_for, evaluation.confirmed = entrant, confirmed
    past = Round(
        contest_id=contest.id, number=contest.round, key=contest.key, terms_history=contest.terms_history, ended_at=now
    )
    copy_scoring(contest, past, contest.limits.source_bytes)
    session.add(past)

    own = Evaluation.submission_id.in_(select(Submission.id).join(Entrant).where(Entrant.contest_id == contest.id))
    session.execute(update(Evaluation).where(own, tries_at(contest, contest.round + 1)).values(live=True))
    session.execute(
        update(Entrant).where(Entrant.contest_id == contest.id, Entrant.chose_at.is_not(None)).values(chose_at=None)
    )
    contest.round, contest.key, contest.key_made_at = contest.round + 1, contest.next_key, contest.next_key_made_at
    contest.next_key = contest.next_key_made_at = None
    commit_to_terms(contest)
    start_period(contest, now)
    step_catch_up(session, contest, apply=True)
