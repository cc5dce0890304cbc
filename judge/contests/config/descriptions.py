"""A contest as the API and the pages describe it."""

import math
from dataclasses import asdict
from hashlib import sha256

from sqlalchemy import select
from sqlalchemy.orm import Session, load_only

from judge.contests import access
from judge.contests.config.spec import limits_info
from judge.contests.freeze import is_frozen
from judge.contests.games import baseline_names, installed_game
from judge.contests.state import is_changing_round, runs_rounds, state_at
from judge.games import batches
from judge.games.packages import package_of
from judge.games.settings import describe, public_lists
from judge.referee.batch import longest_seconds
from judge.schemas.contests import ContestInfo, QuotasInfo, ReferenceInfo, RoundInfo
from judge.schemas.fields import MAX_ID
from judge.schemas.terms import ContestTerms, TermsVersion, digest_of
from judge.store.models import Contest, Round, utc_now
from submissions.languages import all_languages

PAGE_SIZE = 100


def describe_contest(contest: Contest, viewer: access.Viewer) -> ContestInfo:
    game, now = installed_game(contest), utc_now()
    sees_task = access.sees_task(viewer, contest)
    lists = public_lists(game, contest.rules) if game and sees_task else {}
    next_key = contest.next_key if is_changing_round(contest, now) else None
    return ContestInfo(
        slug=contest.slug,
        title=contest.title,
        game=contest.game,
        statement=contest.statement if sees_task else "",
        state=state_at(contest, now),
        starts_at=contest.starts_at,
        ends_at=contest.ends_at,
        freeze_at=contest.freeze_at,
        frozen=is_frozen(contest, now),
        late_until=contest.late_until,
        late_penalty_per_day=contest.late_penalty_per_day,
        board=contest.board.value,
        baselines=baseline_names(contest),
        references=[ReferenceInfo(name=each.name, mark=each.mark) for each in contest.references],
        archived=contest.archived_at is not None,
        round=contest.round,
        round_hours=contest.round_hours,
        round_ends_at=contest.round_ends_at if runs_rounds(contest, now) else None,
        next_key_sha256=sha256(next_key).hexdigest() if next_key else None,
        access="invitation" if contest.invitation else "public",
        team_size=contest.team_size,
        open_sources=contest.open_sources,
        languages=contest.languages,
        practice_games=contest.sizes.practice,
        provisional_games=contest.sizes.provisional,
        final_games=contest.sizes.final,
        every_secret=contest.every_secret,
        isolated=contest.isolated,
        scoring=contest.score_kind,
        settings=describe(game, contest.rules) if game else {},
        lists={name: f"/api/v1/contests/{contest.slug}/lists/{name}.txt" for name in lists},
        limits=limits_info(contest.limits),
        quotas=QuotasInfo(**asdict(contest.quotas)),
        max_bytes=contest.limits.source_bytes,
        tie_break=contest.tie_break,
        final_worst_seconds=final_worst_seconds(contest),
        warnings=list(contest.warnings) if sees_task else [],
        key_sha256=sha256(contest.key).hexdigest(),
        terms_sha256=_terms_sha256(contest),
        key=access.visible_key(contest),
        manager=access.owns(viewer, contest),
        staff=access.runs(viewer, contest),
    )


def final_worst_seconds(contest: Contest) -> int:
    """For one entry in the allowed language that has the highest time factor, compiled once."""
    allowed = [language for language in all_languages() if language.id in (contest.languages or [language.id])]
    factor = max((language.time_factor for language in allowed), default=1)
    spans = batches(contest.sizes.final, contest.sizes.final_batch)
    plays = {contest.isolated, contest.isolated or contest.every_secret}  # Moves that form no tree are played again.
    playing = sum(longest_seconds(contest.limits, factor, len(span), isolated) for span in spans for isolated in plays)
    return math.ceil(contest.limits.compile_seconds + playing)


def terms_of(contest: Contest, past: Round | None = None) -> ContestTerms:
    own = past or contest
    return ContestTerms(
        slug=contest.slug,
        title=contest.title,
        game=contest.game,
        game_version=contest.game_version,
        game_package=package_of(contest.game),
        rules=own.rules,
        limits=own.limits,
        sizes=own.sizes,
        isolated=own.isolated,
        every_secret=own.every_secret,
        scoring=own.score_kind,
        tie_break=own.tie_break.value,
        round=past.number if past else contest.round,
        round_ended_at=past.ended_at if past else None,
        key_sha256=sha256(own.key).hexdigest(),
        key=past.key.hex() if past else access.visible_key(contest),
        terms_sha256=_terms_sha256(own),
        history=[TermsVersion.model_validate(version) for version in own.terms_history or ()],
    )


def past_rounds(session: Session, contest: Contest, before: int | None) -> list[RoundInfo]:
    """A page of them, newest first."""
    query = select(Round).where(Round.contest_id == contest.id, Round.number < min(before or MAX_ID, contest.round))
    query = query.options(load_only(Round.key, Round.terms_history, Round.ended_at))
    return [describe_round(each) for each in session.scalars(query.order_by(Round.number.desc()).limit(PAGE_SIZE))]


def describe_round(past: Round) -> RoundInfo:
    return RoundInfo(
        round=past.number,
        ended_at=past.ended_at,
        key=past.key.hex(),
        key_sha256=sha256(past.key).hexdigest(),
        terms_sha256=_terms_sha256(past),
    )


def _terms_sha256(own: Contest | Round) -> str | None:
    return digest_of(own.terms_history[0]["terms"]) if own.terms_history else None
