"""A contest as the API and the pages describe it."""

import math
from dataclasses import asdict
from hashlib import sha256

from judge.contests import access
from judge.contests.config.spec import limits_info
from judge.contests.games import installed_game
from judge.contests.state import is_frozen, state_at
from judge.games import batches
from judge.games.settings import describe, public_lists
from judge.referee.batch import longest_seconds
from judge.schemas.contests import ContestInfo, QuotasInfo
from judge.schemas.terms import ContestTerms, TermsVersion, digest_of
from judge.store.models import Contest, utc_now
from submissions.languages import all_languages


def describe_contest(contest: Contest, viewer: access.Viewer) -> ContestInfo:
    game, now = installed_game(contest), utc_now()
    sees_task = access.sees_task(viewer, contest)
    lists = public_lists(game, contest.rules) if game and sees_task else {}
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
        warnings=contest.warnings if sees_task else [],
        key_sha256=sha256(contest.key).hexdigest(),
        terms_sha256=_terms_sha256(contest),
        key=access.visible_key(contest),
        manager=access.runs(viewer, contest),
    )


def final_worst_seconds(contest: Contest) -> int:
    """For one entry in the allowed language that has the highest time factor, compiled once."""
    allowed = [language for language in all_languages() if language.id in (contest.languages or [language.id])]
    factor = max((language.time_factor for language in allowed), default=1)
    spans = batches(contest.sizes.final, contest.sizes.final_batch)
    plays = {contest.isolated, contest.isolated or contest.every_secret}  # Moves that form no tree are played again.
    playing = sum(longest_seconds(contest.limits, factor, len(span), isolated) for span in spans for isolated in plays)
    return math.ceil(contest.limits.compile_seconds + playing)


def terms_of(contest: Contest) -> ContestTerms:
    return ContestTerms(
        slug=contest.slug,
        title=contest.title,
        game=contest.game,
        game_version=contest.game_version,
        rules=contest.rules,
        limits=contest.limits,
        sizes=contest.sizes,
        isolated=contest.isolated,
        every_secret=contest.every_secret,
        scoring=contest.score_kind,
        tie_break=contest.tie_break.value,
        key_sha256=sha256(contest.key).hexdigest(),
        key=access.visible_key(contest),
        terms_sha256=_terms_sha256(contest),
        history=[TermsVersion.model_validate(version) for version in contest.terms_history or ()],
    )


def _terms_sha256(contest: Contest) -> str | None:
    return digest_of(contest.terms_history[0]["terms"]) if contest.terms_history else None
