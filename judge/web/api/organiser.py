"""Running a contest. Every route is for its organiser and admins, and some for its staff. Every change is logged."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from judge.accounts.audit import read_log
from judge.contests import access, freeze, messages
from judge.contests.config import edits
from judge.contests.config.descriptions import describe_contest
from judge.contests.config.spec import spec_of
from judge.contests.grading.similarity import flags
from judge.contests.judging import rejudges, rounds
from judge.contests.judging.rejudge_preview import describe_rejudge, require_preview
from judge.contests.participants import entrants, identities
from judge.contests.submissions import details
from judge.schemas.contests import ContestInfo
from judge.schemas.entries import AnnouncementInfo, NewAnswer, NewText, QuestionInfo
from judge.schemas.fields import MAX_ID
from judge.schemas.flags import MatchList
from judge.schemas.management import (
    AuditEventList,
    EntrantInfo,
    EntrantList,
    Invitation,
    NewDeadline,
    NewEntrant,
    NewRejudge,
    Placement,
    Reason,
    RejudgeInfo,
    SentSubmissionList,
)
from judge.schemas.specs import NewContest
from judge.web.api.common import Before, Caller, Section, refusals
from judge.web.backend import ManagedContest, TheBackend
from judge.web.deadline_retries import retried_near_deadline
from judge.web.ratelimit.large_bodies import large_contest

router = APIRouter(prefix="/contests/{slug}", tags=["Organising"], responses=refusals(401, 403, 404, 409, 413))


def _managed(slug: str, caller: Caller, backend: TheBackend) -> ManagedContest:
    return ManagedContest(backend, caller, slug).checked()


def _staffed(slug: str, caller: Caller, backend: TheBackend) -> ManagedContest:
    return ManagedContest(backend, caller, slug, for_staff=True).checked()


TheManagedContest = Annotated[ManagedContest, Depends(_managed)]
TheStaffedContest = Annotated[ManagedContest, Depends(_staffed)]


@router.get("/spec")
def get_spec(managed: TheManagedContest) -> NewContest:
    """The contest as it can be saved again."""
    with managed.read() as (_, contest):
        return spec_of(contest)


@router.put("")
@large_contest
def save_contest(wanted: NewContest, managed: TheManagedContest) -> ContestInfo:
    """Replace its description. The key stays.

    `access`, `board`, the times, the starters and whatever affects scores or marks stay as they are if they are left
    out; null asks for the default. Any other field that is left out goes back to its default.
    """
    with managed.write_draft(wanted) as (session, contest, draft):
        edits.save_contest(session, managed.user, contest, draft)
    return describe_contest(contest, managed.user)


@router.put("/deadline")
@retried_near_deadline
def move_deadline(wanted: NewDeadline, managed: TheManagedContest) -> ContestInfo:
    """For all, before it passes. It is announced."""
    with managed.write() as (session, contest):
        edits.move_deadline(session, managed.user, contest, wanted.ends_at, shorten=wanted.shorten)
    return describe_contest(contest, managed.user)


@router.post("/unfreeze")
def unfreeze(managed: TheManagedContest) -> ContestInfo:
    """Lift the freeze. If the final has been played, this makes the contest final."""
    with managed.write() as (session, contest):
        freeze.unfreeze(session, managed.user, contest)
    return describe_contest(contest, managed.user)


@router.post("/rounds", status_code=202)
def end_round(managed: TheManagedContest) -> ContestInfo:
    """End the round now, even an idle one. Until `round` has risen, a repeat changes nothing."""
    with managed.write() as (session, contest):
        rounds.end_round(session, managed.user, contest)
    return describe_contest(contest, managed.user)


@router.get("/invitation")
def get_invitation(managed: TheManagedContest) -> Invitation:
    """The code to hand out."""
    with managed.read() as (_, contest):
        return Invitation(code=contest.invitation)


@router.post("/invitation")
def renew_invitation(managed: TheManagedContest) -> Invitation:
    """A new code, in place of the old."""
    with managed.write() as (session, contest):
        edits.renew_invitation(session, managed.user, contest)
    return Invitation(code=contest.invitation)


@router.post("/announcements", status_code=201)
def announce(given: NewText, managed: TheStaffedContest) -> AnnouncementInfo:
    """In Markdown, to everyone who can see the contest."""
    with managed.write() as (session, contest):
        return messages.announce(session, managed.user, contest, given.text)


@router.put("/questions/{id}/answer")
def answer_question(id: int, given: NewAnswer, managed: TheStaffedContest) -> QuestionInfo:
    """Privately, or to all without the asker's name."""
    with managed.write() as (session, contest):
        return messages.answer(session, managed.user, contest, id, given)


@router.get("/entrants")
def list_entrants(managed: TheStaffedContest, section: Section = "") -> EntrantList:
    """With their members, usernames and roster ids."""
    with managed.read() as (session, contest):
        found = entrants.all_entrants(session, contest, section)
        return EntrantList(entrants=list(map(entrants.describe_entrant, found)))


@router.post("/entrants")
def add_entrant(wanted: NewEntrant, managed: TheManagedContest) -> EntrantInfo:
    """Enter an account that exists."""
    with managed.write() as (session, contest):
        return entrants.describe_entrant(entrants.add_entrant(session, managed.user, contest, wanted.username))


@router.delete("/entrants/{id}")
def remove_entrant(id: int, managed: TheManagedContest) -> EntrantInfo:
    """They leave the board, the lists and the exports. Their work is kept, and comes back if they enter again."""
    with managed.write() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        removed = entrants.describe_entrant(entrant)
        entrants.remove(session, managed.user, entrant)
    return removed


@router.post("/entrants/{id}/disqualify")
def disqualify(id: int, given: Reason, managed: TheManagedContest) -> EntrantInfo:
    """They leave the board, cannot submit, and are shown the reason."""
    with managed.write() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        entrants.disqualify(session, managed.user, entrant, given.reason)
        return entrants.describe_entrant(entrant)


@router.post("/entrants/{id}/restore")
def restore(id: int, managed: TheManagedContest) -> EntrantInfo:
    """Undo a disqualification."""
    with managed.write() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        entrants.restore(session, managed.user, entrant)
        return entrants.describe_entrant(entrant)


@router.put("/members/{name}/team")
def place_member(name: str, wanted: Placement, managed: TheManagedContest) -> EntrantInfo:
    """Move a user to another team."""
    with managed.write() as (session, contest):
        return entrants.describe_entrant(entrants.place_member(session, managed.user, contest, name, wanted.team))


@router.get("/submissions")
def list_contest_submissions(
    managed: TheStaffedContest,
    entrant: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
    before: Before = None,
    section: Section = "",
) -> SentSubmissionList:
    """A page of everyone's, or of one entrant's, newest first."""
    with managed.read() as (session, contest):
        found = details.contest_submissions(session, contest, entrant, before=before, section=section)
        return SentSubmissionList(submissions=identities.with_senders(session, found))


@router.post("/rejudge", status_code=202)
@large_contest
def start_rejudge(wanted: NewRejudge, managed: TheManagedContest) -> RejudgeInfo:
    """Play submissions again, beside the live results."""
    if wanted.contest:
        with managed.write_draft(wanted.contest) as (session, contest, draft):
            rejudges.start_rejudge(session, managed.user, contest, wanted.reason, draft, wanted.submission)
    else:
        with managed.write() as (session, contest):
            rejudges.start_rejudge(session, managed.user, contest, wanted.reason, None, wanted.submission)
    return get_rejudge(managed)


@router.get("/rejudge")
def get_rejudge(managed: TheManagedContest) -> RejudgeInfo:
    """The latest rejudge, with its preview once it is ready."""
    with managed.read() as (session, contest):
        return describe_rejudge(session, contest)


@router.post("/rejudge/apply")
def apply_rejudge(
    managed: TheManagedContest,
    preview: Annotated[
        str, Query(max_length=64, description="A `preview_id`. It is refused if that has changed.")
    ] = "",
) -> RejudgeInfo:
    """Its results, and its rules, become the live ones."""
    with managed.write() as (session, contest):
        require_preview(session, contest, preview)
        rejudges.apply_rejudge(session, managed.user, contest)
    return get_rejudge(managed)


@router.post("/rejudge/drop")
def drop_rejudge(managed: TheManagedContest) -> RejudgeInfo:
    """Nothing changes."""
    with managed.write() as (session, contest):
        rejudges.drop_rejudge(session, managed.user, contest)
    return get_rejudge(managed)


@router.get("/flags")
def list_flags(managed: TheStaffedContest, section: Section = "") -> MatchList:
    """Entries whose source matches or resembles another's, or whose moves match."""
    with managed.read() as (session, contest):
        return flags.list_flags(session, managed.user, contest, section)


@router.get("/log")
def get_log(managed: TheStaffedContest, before: Before = None) -> AuditEventList:
    """A page of what was done in this contest, newest first."""
    with managed.read() as (session, contest):
        return AuditEventList(acts=read_log(session, access.contest_audit_events(contest), before))
