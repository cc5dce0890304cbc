"""Cloning, archiving and deleting a contest."""

from fastapi import APIRouter, Response

from judge.contests.config import archiving
from judge.contests.config.descriptions import describe_contest
from judge.schemas.contests import Confirmation, ContestInfo, Deleted, NewClone
from judge.web import next_term
from judge.web.api.common import PREFIX, refusals
from judge.web.api.organiser import TheManagedContest

router = APIRouter(prefix="/contests/{slug}", tags=["Organising"], responses=refusals(401, 403, 404, 409, 413))


@router.post("/clone", status_code=201)
def clone_contest(wanted: NewClone, managed: TheManagedContest, response: Response) -> ContestInfo:
    """A new contest of the caller's, with these settings and attachments, its own key, and no entrants."""
    contest = next_term.clone(managed, wanted)
    response.headers["Location"] = f"{PREFIX}/contests/{contest.slug}"
    return describe_contest(contest, managed.user)


@router.post("/archive")
def archive_contest(managed: TheManagedContest) -> ContestInfo:
    """Take it off the lists, and make it read-only for entrants. With a deadline, its final must have been played."""
    with managed.write() as (session, contest):
        archiving.archive(session, managed.user, contest)
    return describe_contest(contest, managed.user)


@router.post("/unarchive")
def unarchive_contest(managed: TheManagedContest) -> ContestInfo:
    """Undo the archiving."""
    with managed.write() as (session, contest):
        archiving.unarchive(session, managed.user, contest)
    return describe_contest(contest, managed.user)


@router.post("/delete")
def delete_contest(given: Confirmation, managed: TheManagedContest) -> Deleted:
    """Remove it with all its submissions, results, messages and files. It cannot be undone."""
    next_term.delete(managed, given.confirm)
    return Deleted(deleted=managed.slug)
