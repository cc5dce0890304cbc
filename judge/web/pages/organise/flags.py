"""Flags on entries that look like copies, and two sources side by side."""

from collections.abc import Iterator
from itertools import islice

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from judge.contests import access
from judge.contests.access.submissions import submission_access
from judge.contests.grading.similarity import flags, texts
from judge.contests.grading.similarity.candidates import is_earlier
from judge.contests.submissions.sources import Code, read_code
from judge.schemas.refusals import NotFound
from judge.store.models import Contest, Submission, User
from judge.web.api.common import Section
from judge.web.pages.organise.context import PREFIX, OrganiserRequest, TheStaffRequest
from judge.web.ratelimit.decorators import costly

SHOWN_LINES = 2_000

Side = tuple[Submission | str, Code]
"""With a submission, or the name of a built-in baseline."""

router = APIRouter(prefix=PREFIX)


@router.get("/flags")
def list_flags(managed: TheStaffRequest, section: Section = "") -> Response:
    with managed.read() as (session, contest):
        found = flags.list_flags(session, managed.user, contest, section)
        shown = sorted(found.flags, key=lambda it: it.starter)
        return managed.render(session, contest, "flags", flags=shown, comparison=found.comparison, section=section)


@router.get("/submissions/{id}/compare/{other}")
@costly
def compare_sources(id: int, other: int, managed: TheStaffRequest) -> Response:
    with managed.read() as (session, contest):
        first, second = (_side(session, managed.user, contest, number) for number in (id, other))
        return _side_by_side(managed, session, contest, first, second)


@router.get("/submissions/{id}/compare")
@costly
def compare_with_built_in(id: int, baseline: str, managed: TheStaffRequest) -> Response:
    with managed.read() as (session, contest):
        own, baselines = _side(session, managed.user, contest, id), texts.built_in_baselines(contest)
        if baseline not in baselines:
            raise NotFound("unknown_baseline", "This contest's game has no such baseline.")
        return _side_by_side(managed, session, contest, (baseline, baselines[baseline]), own)


def _side(session: Session, user: User, contest: Contest, number: int) -> Side:
    allowed = submission_access(session, user, number)
    origin = allowed.submission.entrant.contest
    if origin.id != contest.id and not (is_earlier(origin, contest) and access.runs(user, origin)):
        raise NotFound("unknown_submission", "This contest has no such submission.")
    allowed.require_source()
    return allowed.submission, read_code(session, allowed.submission)


def _side_by_side(managed: OrganiserRequest, session: Session, contest: Contest, first: Side, second: Side) -> Response:
    shared = texts.shared_lines(contest, first[1], second[1])
    sides = [
        (owner, list(islice(_lines(code, marked), SHOWN_LINES + 1)))
        for (owner, code), marked in zip((first, second), shared, strict=True)
    ]
    return managed.render(session, contest, "sources", sides=sides, max_lines=SHOWN_LINES)


def _lines(code: Code, marked: dict[str, set[int]]) -> Iterator[tuple[str, str]]:
    """Each with its kind. Of several files, those that share the most come first, each under its path."""
    for path in sorted(code.files, key=lambda path: -len(marked[path])):
        if len(code.files) > 1:
            yield "path", path
        for number, line in enumerate(code.files[path].removesuffix("\n").split("\n")):
            yield "shared" if number in marked[path] else "own", line
