"""Making contests."""

from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.contests.config.baselines import enter_baselines
from judge.contests.config.rule_changes import commit_to_terms
from judge.contests.config.spec import draft_contest
from judge.games import all_games, get_game
from judge.schemas.refusals import Conflict
from judge.schemas.specs import NewContest
from judge.store.models import Contest, DeletedContest, User

WORST_CASE = NewContest(
    slug="guess-the-word-worst-case",
    title="Guess the Word: worst case",
    game="guess-the-word",
    settings={"master": "adversary"},
)


def create_contest(session: Session, contest: Contest, organiser: User | None = None) -> Contest:
    """Stores a draft and queues its baselines. The caller commits, then wakes the workers."""
    contest.organiser_id = organiser.id if organiser else None
    commit_to_terms(contest)
    try:
        with session.begin_nested():
            session.add(contest)
    except IntegrityError:
        raise Conflict("slug_taken", f"There is already a contest called {contest.slug!r}.", "slug") from None
    enter_baselines(session, contest)
    if organiser:
        record(session, organiser, contest, "contest_created")
    return contest


def open_default_contests(session: Session, games: Iterable[str] | None = None) -> None:
    """A contest without a deadline for each of the games (all by default) that never had one under its own name.

    With all the games, a site that never had any contest also gets WORST_CASE.
    """
    taken = set(session.scalars(select(Contest.slug).union(select(DeletedContest.slug))))
    chosen = [game for game in all_games() if game.opens_contest] if games is None else map(get_game, games)
    wanted = [NewContest(slug=game.name, title=game.title, game=game.name) for game in chosen if game.name not in taken]
    if games is None and not taken:
        wanted.append(WORST_CASE)
    for each in wanted:
        with suppress(Conflict):  # Another process is starting at the same moment.
            create_contest(session, draft_contest(each))
