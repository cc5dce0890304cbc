"""Entries that look like copies. A flag is a reason to look, not a proof: simple bots are alike by nature."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, joinedload, selectinload

from judge.contests.games import installed_game
from judge.contests.leaderboard.selection import View, counted
from judge.contests.participants.identities import describe_member
from judge.games import get_game
from judge.games.starters import all_starters
from judge.scheduling.results import read_moves_digests
from judge.schemas.management import Flagged, Match
from judge.store.models import Contest, Entrant, Member, Status, Submission
from submissions.intake import read_source
from submissions.intake.fingerprint import fingerprint
from submissions.languages import all_languages

Kind = Literal["source", "moves"]


def flags(session: Session, contest: Contest) -> list[Match]:
    """A counted source is compared with all that others have sent, since what was copied may be an earlier version."""
    evaluations = counted(session, View(contest))
    counting = {evaluation.submission_id for evaluation in evaluations}
    sent = select(Submission).join(Entrant).where(Entrant.contest_id == contest.id, Submission.status == Status.JUDGED)
    people = joinedload(Entrant.user), selectinload(Entrant.members).joinedload(Member.user)
    sent = sent.options(contains_eager(Submission.entrant).options(*people)).order_by(Submission.id)
    starters = _starters(contest.game) if installed_game(contest) else frozenset()
    by_source = ((submission.fingerprint, submission) for submission in session.scalars(sent))
    by_moves = zip(read_moves_digests(session, evaluations), (each.submission for each in evaluations), strict=True)
    digests: dict[Kind, Iterable[tuple[bytes | None, Submission]]] = {"source": by_source, "moves": by_moves}
    found: list[Match] = []
    # The flags that each entrant is in. Sharing a starter says nothing of a pair, so those are kept apart.
    flagged: defaultdict[tuple[int, bool], set[int]] = defaultdict(set)
    for kind, pairs in digests.items():
        for group in _groups(pairs, counting):
            starter = any(each.fingerprint in starters for each in group)
            alike, seen = [], set[int]()
            # Of entrants who are flagged together already, one stands for all.
            for submission in sorted(group, key=lambda each: not _is_suspect(each, counting)):
                if seen.isdisjoint(flagged[submission.entrant_id, starter]):
                    seen |= flagged[submission.entrant_id, starter]
                    alike.append(submission)
            if len(alike) > 1 and _is_suspect(alike[0], counting):
                for submission in alike:
                    flagged[submission.entrant_id, starter].add(len(found))
                named = [_flagged(each, counting) for each in sorted(alike, key=lambda each: each.id)]
                found.append(Match(kind=kind, starter=starter, submissions=named))
    return found


def _groups(pairs: Iterable[tuple[bytes | None, Submission]], counting: set[int]) -> list[list[Submission]]:
    """Those that share a digest, with one submission for each entrant. The largest come first."""
    groups: defaultdict[bytes, dict[int, Submission]] = defaultdict(dict)
    for digest, submission in pairs:
        if not digest or submission.entrant.removed_at:
            continue
        if submission.id in counting or submission.entrant_id not in groups[digest]:
            groups[digest][submission.entrant_id] = submission
    return sorted((list(group.values()) for group in groups.values() if len(group) > 1), key=len, reverse=True)


def _is_suspect(submission: Submission, counting: set[int]) -> bool:
    return submission.id in counting and submission.entrant.baseline is None


def _flagged(submission: Submission, counting: set[int]) -> Flagged:
    entrant = submission.entrant
    return Flagged(
        submission=submission.id,
        entrant=entrant.id,
        name=entrant.name,
        members=[describe_member(member) for member in entrant.members],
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
