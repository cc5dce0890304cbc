"""Entries that look like copies. A flag is a reason to look, not a proof: simple bots are alike by nature."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager

from judge.contests.counting import View, counted
from judge.contests.games import installed_game
from judge.games import get_game
from judge.games.starters import all_starters
from judge.scheduling import read_moves_digests
from judge.schemas import Flagged, Match
from judge.store.models import Contest, Entrant, Status, Submission
from submissions.fingerprint import fingerprint
from submissions.intake import read_source
from submissions.languages import all_languages


def flags(session: Session, contest: Contest) -> list[Match]:
    """A counted source is held against all that others have sent, since what was copied may be an earlier version."""
    evaluations = counted(session, View(contest))
    counting = {evaluation.submission_id for evaluation in evaluations}
    sent = select(Submission).join(Entrant).where(Entrant.contest_id == contest.id, Submission.status == Status.JUDGED)
    sent = sent.options(contains_eager(Submission.entrant).joinedload(Entrant.user)).order_by(Submission.id)
    starters = _starters(contest.game) if installed_game(contest) else frozenset()

    def matches(kind: Literal["source", "moves"], marked: Iterable[tuple[bytes | None, Submission]]) -> Iterator[Match]:
        groups: defaultdict[bytes | None, dict[int, Submission]] = defaultdict(dict)
        for mark, submission in marked:
            if mark and (submission.id in counting or submission.entrant_id not in groups[mark]):
                groups[mark][submission.entrant_id] = submission
        for group in groups.values():
            alike = [_flagged(each, counting) for each in sorted(group.values(), key=lambda each: each.id)]
            if len(alike) > 1 and any(each.counted and not each.baseline for each in alike):
                starter = any(each.fingerprint in starters for each in group.values())
                yield Match(kind=kind, starter=starter, submissions=alike)

    by_source = ((submission.fingerprint, submission) for submission in session.scalars(sent))
    by_moves = zip(read_moves_digests(session, evaluations), (each.submission for each in evaluations), strict=True)
    return [*matches("source", by_source), *matches("moves", by_moves)]


def _flagged(submission: Submission, counting: set[int]) -> Flagged:
    entrant = submission.entrant
    return Flagged(
        submission=submission.id,
        entrant=entrant.id,
        name=entrant.name,
        baseline=entrant.baseline is not None,
        counted=submission.id in counting,
    )


@cache
def _starters(game_name: str) -> frozenset[bytes]:
    game = get_game(game_name)
    paths = (path for language in all_languages() for path in all_starters(game, language).values())
    sources = (
        read_source(path.read_bytes(), path.name, args_style=game.has_args_style, max_bytes=game.limits.source_bytes)
        for path in paths
    )
    return frozenset(fingerprint(source.text, source.language) for source in sources)
