"""Entries with the same source up to names, comments and layout, or with the same moves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, contains_eager, joinedload, selectinload

from judge.contests.grading.similarity.texts import starters_of
from judge.contests.participants.identities import describe_member
from judge.scheduling.results import read_moves_digests
from judge.schemas.flags import Flagged, Match
from judge.store.models import Contest, Entrant, Evaluation, Member, Status, Submission
from submissions.errors import IntakeError
from submissions.intake import read_entry
from submissions.intake.entry import Entry
from submissions.intake.fingerprint import fingerprint

Kind = Literal["source", "moves"]


def exact_flags(session: Session, contest: Contest, evaluations: Sequence[Evaluation]) -> list[Match]:
    """A counted source is compared with all that others have sent, since what was copied may be an earlier version."""
    counting = {evaluation.submission_id for evaluation in evaluations}
    sent = select(Submission).join(Entrant).where(Entrant.contest_id == contest.id, Submission.status == Status.JUDGED)
    sent = with_people(sent).order_by(Submission.id)
    starters = {_of_starter(text, code.language) for code in starters_of(contest) for text in code.files.values()}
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
                named = [describe_flagged(each, counting) for each in sorted(alike, key=lambda each: each.id)]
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


def with_people(query: Select[Submission]) -> Select[Submission]:
    """Loads what `describe_flagged` reads. The query must join `Entrant`."""
    people = joinedload(Entrant.user), selectinload(Entrant.members).joinedload(Member.user)
    return query.options(contains_eager(Submission.entrant).options(*people))


def describe_flagged(submission: Submission, counting: set[int]) -> Flagged:
    entrant = submission.entrant
    return Flagged(
        submission=submission.id,
        entrant=entrant.id,
        name=entrant.name,
        members=[describe_member(member) for member in entrant.members],
        baseline=entrant.baseline is not None,
        counted=submission.id in counting,
    )


@lru_cache(maxsize=256)
def _of_starter(text: str, language: str) -> bytes:
    """As it would be after an upload's repairs. One that is no bot yet cannot be uploaded as it is."""
    with suppress(IntakeError):
        text = read_entry(Entry("", text.encode()), language=language, args_style=True).text
    return fingerprint(text, language)
