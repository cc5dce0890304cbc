"""Making contests, finding them, and the state that they are in."""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from hashlib import sha256

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from judge.contests.entries import enter_baselines
from judge.contests.games import installed_game
from judge.errors import BadInput
from judge.games import KEY_BYTES, all_games, get_game
from judge.games.settings import GivenList, configure, describe, public_lists
from judge.games.solvability import warn_if_unsolvable
from judge.schemas import ContestInfo, ContestState, NewContest
from judge.schemas.fields import MAX_SLUG
from judge.schemas.refusals import Conflict, NotFound
from judge.store.models import Contest, TieBreak, utc_now


def draft_contest(wanted: NewContest) -> Contest:
    """A checked contest with a key of its own, not yet stored. It can take seconds: hold no transaction."""
    game = get_game(wanted.game)
    given = {"words": wanted.words, "guesses": wanted.guesses}
    lists = {
        kind: GivenList(words.encode(errors="replace") if isinstance(words, str) else words, kind)
        for kind, words in given.items()
        if words is not None
    }
    rules, notes = configure(game, wanted.settings, lists)
    if wanted.max_bytes and wanted.max_bytes > game.limits.source_bytes:
        raise BadInput("bad_field", f"max_bytes can be at most {game.limits.source_bytes:,} for {game.title}.")
    return Contest(
        slug=wanted.slug,
        title=wanted.title,
        game=game.name,
        game_version=game.version,
        key=secrets.token_bytes(KEY_BYTES),
        rules=rules,
        limits=replace(game.limits, source_bytes=wanted.max_bytes or game.limits.source_bytes),
        sizes=replace(
            game.sizes,
            provisional=wanted.provisional_games or game.sizes.provisional,
            final=wanted.final_games or game.sizes.final,
        ),
        starts_at=wanted.starts_at,
        ends_at=wanted.ends_at,
        tie_break=TieBreak(wanted.tie_break),
        warnings=[*notes, *filter(None, [warn_if_unsolvable(game, rules)])],
    )


def create_contest(session: Session, contest: Contest) -> Contest:
    """Stores a draft and queues its baselines. The caller commits, then wakes the workers."""
    try:
        with session.begin_nested():
            session.add(contest)
    except IntegrityError:
        raise Conflict("slug_taken", f"There is already a contest called {contest.slug!r}.") from None
    enter_baselines(session, contest, get_game(contest.game))
    return contest


def open_default_contests(session: Session, games: Iterable[str] | None = None) -> None:
    """A contest without a deadline for each of the games (all by default) that has none under its own name."""
    taken = set(session.scalars(select(Contest.slug)))
    for game in all_games() if games is None else map(get_game, games):
        if game.name not in taken:
            with suppress(Conflict):  # Another process is starting at the same moment.
                create_contest(session, draft_contest(NewContest(slug=game.name, title=game.title, game=game.name)))


def all_contests(session: Session) -> list[Contest]:
    return list(session.scalars(select(Contest).order_by(Contest.id)))


def find_contest(session: Session, slug: str) -> Contest:
    contest = session.scalar(select(Contest).where(Contest.slug == slug))
    if contest is None:
        raise NotFound("unknown_contest", f"There is no contest called {slug[:MAX_SLUG]!r}.")
    return contest


def state_at(contest: Contest, time: datetime) -> ContestState:
    """A contest is open from `starts_at`, and up to but not at `ends_at`."""
    if contest.starts_at and time < contest.starts_at:
        return ContestState.UPCOMING
    if contest.ends_at and time >= contest.ends_at:
        return ContestState.JUDGING
    return ContestState.OPEN


def describe_contest(contest: Contest) -> ContestInfo:
    game = installed_game(contest)
    lists = public_lists(game, contest.rules) if game else {}
    return ContestInfo(
        slug=contest.slug,
        title=contest.title,
        game=contest.game,
        state=state_at(contest, utc_now()),
        starts_at=contest.starts_at,
        ends_at=contest.ends_at,
        practice_games=contest.sizes.practice,
        provisional_games=contest.sizes.provisional,
        final_games=contest.sizes.final,
        settings=describe(game, contest.rules) if game else {},
        lists={name: f"/api/v1/contests/{contest.slug}/lists/{name}.txt" for name in lists},
        max_bytes=contest.limits.source_bytes,
        tie_break=contest.tie_break,
        warnings=contest.warnings,
        key_sha256=sha256(contest.key).hexdigest(),
        key=None,
    )
