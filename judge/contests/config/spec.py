"""Converts between a contest's description (`NewContest`) and its row."""

import re
import secrets
import unicodedata
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from itertools import chain, count

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts.codes import new_code
from judge.contests.config.baselines import set_bots
from judge.contests.state import in_utc, start_period
from judge.errors import BadInput
from judge.games import KEY_BYTES, Game, Limits, Rules, Sizes, get_game
from judge.games.analysis.solvability import warn_if_unsolvable
from judge.games.cases import ALIKE_NOTE, MOST_ALIKE_CASES, are_alike, with_provisional
from judge.games.luck.model import why_unadjusted
from judge.games.rules import MIB
from judge.games.settings import GivenList, configure, public_lists, require_takes_list, why_not_every_secret
from judge.schemas.contests import LimitsInfo
from judge.schemas.specs import GivenLimits, GivenQuotas, GivenReference, ListFile, NewContest
from judge.store.models import Board, Contest, Quotas, Scoring, TieBreak, utc_now
from submissions.errors import ExplainedError
from submissions.languages import get_language

_SUGGESTED_LENGTH = 40


def draft_contest(wanted: NewContest) -> Contest:
    """A checked contest with a key of its own, not yet stored. It can take seconds: hold no transaction."""
    with _errors_in_field("game"):
        game = get_game(wanted.game)
    with _errors_in_field("languages"):
        languages = wanted.languages and sorted({get_language(name).id for name in wanted.languages})
    _check_late_window(wanted.ends_at, wanted.late_until)
    if wanted.open_sources and wanted.board == "own_row":
        raise _bad("open_sources", "sources cannot open while the leaderboard shows each member only their own row")
    rules, notes = _rules(game, wanted)
    unadjusted = why_unadjusted(game, rules) if wanted.scoring == "luck_adjusted" else None
    asked = wanted.practice_games, wanted.provisional_games, wanted.final_games
    cut = ALIKE_NOTE if are_alike(game, rules) and any((each or 0) > MOST_ALIKE_CASES for each in asked) else None
    warnings = warn_if_unsolvable(game, rules.honest), cut, None if rules.has_adversary else unadjusted
    contest = Contest(
        slug=wanted.slug,
        title=wanted.title,
        statement=wanted.statement,
        game=game.name,
        game_version=game.version,
        key=secrets.token_bytes(KEY_BYTES),
        rules=rules,
        limits=_limits(game, wanted),
        sizes=_sizes(game, rules, wanted),
        isolated=wanted.isolated,
        every_secret=wanted.every_secret,
        luck_adjusted=wanted.scoring == "luck_adjusted" and not unadjusted,
        tie_break=TieBreak(wanted.tie_break),
        warnings=[*notes, *filter(None, warnings)],
        languages=languages,
        quotas=_quotas(wanted.quotas),
        invitation=new_code() if wanted.access == "invitation" else None,
        team_size=wanted.team_size,
        open_sources=wanted.open_sources,
        starts_at=wanted.starts_at,
        ends_at=wanted.ends_at,
        freeze_at=wanted.freeze_at,
        late_until=wanted.late_until,
        late_penalty_per_day=wanted.late_penalty_per_day or 0.0,
        board=Board(wanted.board),
        round=1,
        round_hours=wanted.round_hours,
    )
    set_bots(contest, wanted)
    start_period(contest, utc_now())
    return contest


def _check_late_window(ends_at: datetime | None, late_until: datetime | None) -> None:
    if late_until and ends_at is None:
        raise _bad("late_until", "a late window needs a deadline")
    if late_until and ends_at and late_until <= ends_at:
        raise _bad("late_until", f"it must be later than the deadline, {in_utc(ends_at)}")


def suggest_slug(session: Session, title: str, fallback: str) -> str:
    """One that is free. `fallback` stands in for a title that has no Latin letter or digit."""
    plain = re.sub("[\u0300-\u036f'\u2019]", "", unicodedata.normalize("NFKD", title).lower())
    stem = "-".join(re.findall("[a-z0-9]+", plain))[:_SUGGESTED_LENGTH].rstrip("-") or fallback
    taken = set(session.scalars(select(Contest.slug).where(Contest.slug.startswith(stem))))
    return next(slug for slug in chain([stem], (f"{stem}-{number}" for number in count(2))) if slug not in taken)


@contextmanager
def _errors_in_field(field: str) -> Iterator[None]:
    try:
        yield
    except ExplainedError as error:
        raise BadInput(error.code, f"{field}: {error.message}", field) from None


def _bad(field: str, reason: str) -> BadInput:
    return BadInput("bad_field", f"{field}: {reason}.", field)


def _rules(game: Game, wanted: NewContest) -> tuple[Rules, tuple[str, ...]]:
    given = {"words": wanted.words, "guesses": wanted.guesses}
    lists = {kind: _given_list(kind, words) for kind, words in given.items() if words is not None}
    for kind in lists:
        require_takes_list(game, kind)
    try:
        return configure(game, wanted.given_settings, lists)
    except BadInput as error:
        raise BadInput(error.code, error.message, error.field or "settings") from None


def _given_list(kind: str, words: list[str] | str | ListFile) -> GivenList:
    if not isinstance(words, ListFile):
        return GivenList(words.encode(errors="replace") if isinstance(words, str) else words, kind)
    try:
        return GivenList(b64decode("".join(words.base64.split()), validate=True), words.filename)
    except ValueError:
        raise _bad(kind, "its `base64` is not valid Base64") from None


def _limits(game: Game, wanted: NewContest) -> Limits:
    if wanted.max_bytes and wanted.max_bytes > game.limits.source_bytes:
        raise _bad("max_bytes", f"it can be at most {game.limits.source_bytes:,} for {game.title}")
    given = wanted.limits.model_dump(exclude_none=True)
    limits = replace(game.limits.overridden(given), source_bytes=wanted.max_bytes or game.limits.source_bytes)
    if limits.average_seconds > limits.case_seconds:
        raise _bad("limits.average_seconds", f"it cannot be above case_seconds, which is {limits.case_seconds:g}")
    return limits


def _sizes(game: Game, rules: Rules, wanted: NewContest) -> Sizes:
    sizes = replace(game.sizes, practice=wanted.practice_games or game.sizes.practice)
    if not wanted.every_secret:
        provisional, final = wanted.provisional_games or sizes.provisional, wanted.final_games or sizes.final
        if are_alike(game, rules):
            provisional, final = min(provisional, MOST_ALIKE_CASES), min(final, MOST_ALIKE_CASES)
            sizes = replace(sizes, practice=min(sizes.practice, MOST_ALIKE_CASES))
        return replace(with_provisional(sizes, provisional), final=final)
    if why := why_not_every_secret(game, rules, "`words`"):
        raise _bad("every_secret", f"it {why}")
    size = len(public_lists(game, rules)["words"])
    for field, cases in (("provisional_games", wanted.provisional_games), ("final_games", wanted.final_games)):
        if cases not in (None, size):
            raise _bad(field, f"leave it out, since every_secret makes it {size:,}")
    return replace(with_provisional(sizes, size), final=size)


def _quotas(wanted: GivenQuotas) -> Quotas:
    # Someone who asks for a gap means it from the second submission on.
    return replace(Quotas(gap_after=1) if wanted.gap_seconds else Quotas(), **wanted.model_dump(exclude_none=True))


def limits_info(limits: Limits) -> LimitsInfo:
    return LimitsInfo(**asdict(limits), memory_mib=limits.memory_bytes // MIB)


def spec_of(contest: Contest) -> NewContest:
    """Saving this changes nothing."""
    rules, sizes = contest.rules, contest.sizes
    return NewContest.model_construct(
        slug=contest.slug,
        title=contest.title,
        game=contest.game,
        statement=contest.statement,
        starts_at=contest.starts_at,
        ends_at=contest.ends_at,
        freeze_at=contest.freeze_at,
        late_until=contest.late_until,
        late_penalty_per_day=contest.late_penalty_per_day,
        board=contest.board.value,
        baselines=contest.baselines,
        references=[GivenReference.model_construct(**asdict(each)) for each in contest.references],
        starters=contest.starters,
        round_hours=contest.round_hours,
        access="invitation" if contest.invitation else "public",
        team_size=contest.team_size,
        open_sources=contest.open_sources,
        languages=contest.languages,
        max_bytes=contest.limits.source_bytes,
        practice_games=sizes.practice,
        provisional_games=None if contest.every_secret else sizes.provisional,
        final_games=None if contest.every_secret else sizes.final,
        every_secret=contest.every_secret,
        isolated=contest.isolated,
        scoring=contest.score_kind,
        tie_break=contest.tie_break.value,
        words=list(rules.words) if rules.words else None,
        guesses=list(rules.guesses) if rules.guesses else None,
        settings={"limit": rules.limit, "penalty": rules.penalty, **rules.options},
        limits=GivenLimits.model_construct(**dict(limits_info(contest.limits))),
        quotas=GivenQuotas.model_construct(**asdict(contest.quotas)),
    )


def copy_scoring(source: Scoring, target: Scoring, source_bytes: int) -> None:
    target.rules, target.sizes, target.warnings = source.rules, source.sizes, source.warnings
    target.limits = replace(source.limits, source_bytes=source_bytes)
    target.isolated, target.every_secret, target.tie_break = source.isolated, source.every_secret, source.tie_break
    target.luck_adjusted = source.luck_adjusted


def require_same_contest(contest: Contest, draft: Contest) -> None:
    for field, old, new in (("slug", contest.slug, draft.slug), ("game", contest.game, draft.game)):
        if old != new:
            raise _bad(field, f"it is {old!r} and cannot be changed. Create another contest")
