"""Changing a contest. Each function needs the contest's exclusive lock."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.accounts.codes import new_code
from judge.contests.config.baselines import BOT_FIELDS, enter_baselines, set_bots
from judge.contests.config.rule_changes import add_to_history, as_markdown, change_rules, has_begun, rule_changes
from judge.contests.config.spec import require_same_contest, spec_of
from judge.contests.judging.late_work import reopen, require_none_left_out
from judge.contests.judging.rejudges import requeue_submissions, require_no_open_rejudge
from judge.contests.messages import post_announcement
from judge.contests.request_time import request_time
from judge.contests.state import in_utc, is_late, start_period, state_at
from judge.errors import BadInput
from judge.schemas.contests import ContestState
from judge.schemas.fields import checked
from judge.schemas.refusals import Conflict
from judge.schemas.specs import NewContest
from judge.store.models import Board, Contest, Entrant, Member, Submission, User, utc_now

_PLAIN_FIELDS = (
    "title",
    "statement",
    "starts_at",
    "freeze_at",
    "round_hours",
    "team_size",
    "open_sources",
    "languages",
    "quotas",
    "board",
    *BOT_FIELDS,
    "late_until",
    "late_penalty_per_day",
)


def save_contest(
    session: Session, actor: User, contest: Contest, draft: Contest, *, keep_rules: bool = False
) -> list[str]:
    """Make the contest what the draft says, keeping its key and its invitation code. Returns what changed.

    `keep_rules` leaves out what affects scores, for a rejudge to bring in.
    """
    require_same_contest(contest, draft)
    changes = [] if keep_rules else rule_changes(contest, draft)
    rules = [change.name for change in changes]
    changed = [field for field in _PLAIN_FIELDS if getattr(contest, field) != getattr(draft, field)]
    if _has_results(session, contest):
        _require_changeable_after_entries(contest, draft, rules, changed)
    if "team_size" in changed and draft.team_size < (largest := _largest_team(session, contest)):
        raise Conflict("team_too_large", f"team_size: a team already has {largest} members.", "team_size")
    if "starts_at" in changed and has_begun(contest):
        add_to_history(contest, "The start was moved.")
    marking = _marking(contest)
    for field in changed:
        setattr(contest, field, getattr(draft, field))
    if "starts_at" in changed or "round_hours" in changed:
        start_period(contest, utc_now())
    if "freeze_at" in changed:
        contest.unfrozen_at = None
    if bool(contest.invitation) != bool(draft.invitation):
        contest.invitation = draft.invitation
        changed.append("access")
    if contest.limits.source_bytes != draft.limits.source_bytes:
        contest.limits = replace(contest.limits, source_bytes=draft.limits.source_bytes)
        changed.append("max_bytes")
    if rules:
        require_no_open_rejudge(session, contest)
        if has_begun(contest):
            post_announcement(session, contest, as_markdown(changes))
        change_rules(contest, draft, "Nobody had submitted yet.")
        requeue_submissions(session, contest)
    if "baselines" in changed or "references" in changed:
        enter_baselines(session, contest)
    if "late_until" in changed:
        require_none_left_out(session, contest, "late_until")
        reopen(contest, contest.late_until)
    if changed := changed + rules:
        record(session, actor, contest, "contest_edited", ", ".join(changed))
    _record_marking(session, actor, contest, marking)
    if contest.ends_at != draft.ends_at:
        move_deadline(
            session, actor, contest, draft.ends_at, shorten=state_at(contest, utc_now()) is ContestState.UPCOMING
        )
        changed.append("ends_at")
    return changed


class Plan(NamedTuple):
    at_once: list[str]
    by_rejudge: list[str]


def plan_changes(session: Session, actor: User, contest: Contest, draft: Contest) -> Plan:
    """The fields that saving would change, or its refusal. It is tried and undone, so the two cannot disagree."""
    by_rejudge = [change.name for change in rule_changes(contest, draft)] if _has_results(session, contest) else []
    if by_rejudge:
        require_no_open_rejudge(session, contest)
    with session.begin_nested() as trial:
        at_once = save_contest(session, actor, contest, draft, keep_rules=bool(by_rejudge))
        trial.rollback()
    session.refresh(contest)
    return Plan(at_once, by_rejudge)


def has_entries(session: Session, contest: Contest) -> bool:
    entries = select(Submission.id).join(Entrant).where(Entrant.contest_id == contest.id, Entrant.baseline.is_(None))
    return session.scalar(entries.limit(1)) is not None


def _has_results(session: Session, contest: Contest) -> bool:
    return contest.decided_at is not None or has_entries(session, contest)


def _require_changeable_after_entries(contest: Contest, draft: Contest, rules: list[str], changed: list[str]) -> None:
    if rules:
        reason = "this affects scores, so it now changes only with a rejudge of everyone, under the new rules"
        raise Conflict("rejudge_needed", f"{', '.join(rules)}: {reason}.", rules[0])
    if "starts_at" in changed:
        raise Conflict("too_late", "starts_at: the contest has begun, so its start stays.", "starts_at")
    if "open_sources" in changed and draft.open_sources:
        raise Conflict("too_late", "open_sources: entrants must know this before they submit.", "open_sources")
    if "board" in changed and list(Board).index(draft.board) < list(Board).index(contest.board):
        raise Conflict(
            "too_late", "board: entrants have submitted to a private board, so it cannot be widened.", "board"
        )
    if "freeze_at" in changed and (contest.decided_at or (contest.freeze_at and contest.freeze_at <= utc_now())):
        raise Conflict("too_late", "freeze_at: its time has passed. A freeze is lifted, not moved.", "freeze_at")


def _largest_team(session: Session, contest: Contest) -> int:
    sizes = select(func.count()).where(Member.contest_id == contest.id).group_by(Member.entrant_id)
    return max(session.scalars(sizes), default=0)


def move_deadline(session: Session, actor: User, contest: Contest, ends_at: datetime | None, *, shorten: bool) -> None:
    if ends_at == contest.ends_at:
        return
    now, old = request_time(), in_utc(contest.ends_at)
    if is_late(contest, None, now):
        raise Conflict("deadline_passed", f"ends_at: the deadline passed at {old}, and cannot be moved.", "ends_at")
    if ends_at and ends_at <= max(now, contest.starts_at or now):
        raise BadInput("bad_field", "ends_at: it must be in the future, and later than starts_at.", "ends_at")
    if ends_at and contest.freeze_at and ends_at < contest.freeze_at:
        raise BadInput("bad_field", "ends_at: it cannot be earlier than freeze_at.", "ends_at")
    if contest.late_until and (ends_at is None or ends_at >= contest.late_until):
        message = (
            f"ends_at: it must be before the end of the late window, {in_utc(contest.late_until)}. Move that first."
        )
        raise BadInput("bad_field", message, "ends_at")
    if ends_at and contest.ends_at and ends_at < contest.ends_at and not shorten:
        # A file that was written before an extension must not take it back by being saved again.
        message = f"ends_at: the deadline is {old}. To bring it forward, move the deadline itself, with `shorten`."
        raise Conflict("deadline_earlier", message, "ends_at")
    contest.ends_at = ends_at
    start_period(contest, now)
    record(session, actor, contest, "deadline_moved", f"From {old} to {in_utc(ends_at)}.")
    if contest.starts_at is None or contest.starts_at <= now:
        news = f"The deadline is now {in_utc(ends_at)}." if ends_at else "There is no longer a deadline."
        post_announcement(session, contest, news)


def change_bots(session: Session, actor: User, contest: Contest, **fields: object) -> None:
    """Only `baselines`, `references` or `starters`, given as in a contest's description."""
    kept = spec_of(contest).model_dump(include={"slug", "title", "game", *BOT_FIELDS})
    before, marking = {field: getattr(contest, field) for field in BOT_FIELDS}, _marking(contest)
    set_bots(contest, checked(NewContest, **kept | fields))
    if changed := [field for field in BOT_FIELDS if getattr(contest, field) != before[field]]:
        enter_baselines(session, contest)
        record(session, actor, contest, "contest_edited", ", ".join(changed))
        _record_marking(session, actor, contest, marking)


def _marking(contest: Contest) -> str:
    marks = ", ".join(f"{name} {mark:g}" for name, mark in contest.marks.items()) or "no marks"
    late = f"late work until {in_utc(contest.late_until)}, less {100 * contest.late_penalty_per_day:g}% a day"
    return f"{marks}; {late}" if contest.late_until else marks


def _record_marking(session: Session, actor: User, contest: Contest, before: str) -> None:
    """With the values, since such a change can move every mark."""
    if _marking(contest) != before:
        record(session, actor, contest, "marking_changed", f"Was: {before}. Now: {_marking(contest)}.")


def renew_invitation(session: Session, actor: User, contest: Contest) -> None:
    """The old code stops working. Those who have joined stay."""
    if contest.invitation is None:
        raise Conflict("public_contest", "This contest is public, so it has no invitation code.")
    contest.invitation = new_code()
    record(session, actor, contest, "invitation_renewed")
