"""Compares a contest's entries in the background, and stores the similar pairs.

A comparison is stored in one transaction, with a stamp of what it was made from. One that was cut short leaves the old
stamp, and so is made again.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import islice

import numpy as np
from cachetools import LRUCache
from sqlalchemy import ColumnElement, delete, select, true
from sqlalchemy.exc import IntegrityError, NoResultFound
from sqlalchemy.orm import Session, aliased

from judge.contests.grading.similarity import texts
from judge.contests.grading.similarity.candidates import Candidate, Candidates, Links, find_candidates, is_earlier
from judge.contests.grading.similarity.scores import THRESHOLD, Numbers, most_per_entry, similarities
from judge.contests.submissions.sources import Code, read_code
from judge.schemas.flags import ComparisonInfo
from judge.store.database import Database
from judge.store.models import Comparison, Contest, Entrant, SimilarPair, Status, Submission, utc_now
from judge.store.models.snapshots import ContestRevision
from submissions.intake.fragments import Fragments

METHOD = 1
"""Raise it with any change to the fragments or the scores, and every contest is compared again."""
CACHE_BYTES = 64 * 1024 * 1024
CLOSEST = 20
"""The matches of one entry that are considered for a flag, besides baselines."""


def describe_comparison(session: Session, contest: Contest) -> ComparisonInfo:
    stored = session.get(Comparison, contest.id)
    if stored is None:
        return ComparisonInfo(state="pending", compared_at=None)
    waiting = select(Submission.id).join(Entrant).where(Entrant.contest_id == contest.id)
    waiting = waiting.where(Submission.status.in_([Status.QUEUED, Status.RUNNING])).limit(1)
    is_current = stored.stamp == _stamp(session, contest.id) and session.scalar(waiting) is None
    return ComparisonInfo(state="current" if is_current else "outdated", compared_at=stored.compared_at)


def outdated_contests(database: Database) -> list[int]:
    """Their ids, the newest first."""
    with database.read() as session:
        stored = dict(session.execute(select(Comparison.contest_id, Comparison.stamp)).all())
        stamps = _stamps(session, true())
    return sorted((number for number, stamp in stamps.items() if stored.get(number) != stamp), reverse=True)


def _stamp(session: Session, contest_id: int) -> str | None:
    """None if the contest is gone."""
    return _stamps(session, Contest.id == contest_id).get(contest_id)


def _stamps(session: Session, which: ColumnElement[bool]) -> dict[int, str]:
    """Each is of the revisions of the contest and of those that it is compared with."""
    other, revisions = aliased(Contest), defaultdict(list)
    read = select(Contest.id, other.id, ContestRevision.revision).select_from(Contest)
    read = read.join(other, (other.id == Contest.id) | is_earlier(other, Contest))
    read = read.outerjoin(ContestRevision, ContestRevision.contest_id == other.id)
    for number, *revision in session.execute(read.where(which).order_by(other.id)):
        revisions[number].append(revision)
    return {number: sha256(repr((METHOD, each)).encode()).hexdigest() for number, each in revisions.items()}


class Comparer:
    """Keeps the fragments of what it has read in memory, so that a second comparison reads only new uploads."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._fragments: LRUCache[int, Fragments] = LRUCache(CACHE_BYTES, getsizeof=lambda each: each.nbytes + 200)

    def compare(self, contest_id: int) -> None:
        """No transaction is open while it computes, so a deletion or a restore can take its rows away."""
        with self._database.read() as session:
            if (contest := session.get(Contest, contest_id)) is None:
                return
            stamp, began = _stamp(session, contest_id), utc_now()
            baselines = texts.built_in_baselines(contest)
            found = find_candidates(session, contest, baselines)
        try:
            pairs = self._similar_pairs(contest, found, baselines) if found.suspects else []
            self._store(Comparison(contest_id=contest_id, stamp=stamp, compared_at=began), pairs)
        except (NoResultFound, IntegrityError):
            with self._database.read() as session:
                if _stamp(session, contest_id) == stamp:
                    raise

    def _similar_pairs(self, contest: Contest, found: Candidates, baselines: Mapping[str, Code]) -> list[SimilarPair]:
        built_in = {Candidate(None, None, name): texts.winnowed(code) for name, code in baselines.items()}
        voters = [*found.suspects, *found.references, *built_in]
        everyone, starter = voters + found.versions, texts.starter_fragments(texts.starters_of(contest))

        def fragments(candidate: Candidate) -> Fragments:
            return self._read(candidate.submission) if candidate.submission else built_in[candidate]

        most = most_per_entry([len(fragments(each)) for each in everyone])
        entries = [np.setdiff1d(fragments(each)[:most], starter, assume_unique=True) for each in everyone]
        return _pairs(everyone, similarities(entries, len(found.suspects), len(voters)))

    def _store(self, comparison: Comparison, pairs: Sequence[SimilarPair]) -> None:
        with self._database.write() as session:
            session.execute(delete(Comparison).filter_by(contest_id=comparison.contest_id))
            session.add(comparison)
            session.flush()
            for number, pair in enumerate(pairs):
                pair.contest_id, pair.number = comparison.contest_id, number
            session.add_all(pairs)

    def _read(self, submission_id: int) -> Fragments:
        if (fragments := self._fragments.get(submission_id)) is None:
            with self._database.read() as session:
                code = read_code(session, session.get_one(Submission, submission_id))
            self._fragments[submission_id] = fragments = texts.winnowed(code)
        return fragments


def _pairs(everyone: Sequence[Candidate], rows: Iterator[Numbers]) -> list[SimilarPair]:
    """The most similar first, without those whose authors are linked already: a ring of n makes n - 1 pairs."""
    is_baseline = np.array([each.baseline is not None for each in everyone])
    matches = []
    for suspect, row in zip(everyone, rows, strict=False):
        alike = np.flatnonzero(row >= THRESHOLD)
        alike = alike[np.argsort(-row[alike], kind="stable")]
        rivals = (at for at in alike[~is_baseline[alike]] if _are_apart(suspect, everyone[at]))
        for at in (*alike[is_baseline[alike]], *islice(rivals, CLOSEST)):
            matches.append((round(float(row[at]), 3), suspect, everyone[at]))
    links = Links()
    return [
        SimilarPair(
            submission_id=suspect.submission,
            other_id=other.submission,
            built_in=None if other.submission else other.baseline,
            similarity=similarity,
        )
        for similarity, suspect, other in sorted(matches, key=lambda match: -match[0])
        if links.join([suspect.author, other.author])
    ]


def _are_apart(first: Candidate, second: Candidate) -> bool:
    return first.author != second.author and first.people.isdisjoint(second.people)
