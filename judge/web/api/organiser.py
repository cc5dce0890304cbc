"""Running a contest. Every route is for its organiser and for admins, and every act is logged."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from judge.accounts.audit import read_log
from judge.contests import access, messages
from judge.contests.config import edits
from judge.contests.config.descriptions import describe_contest
from judge.contests.config.spec import spec_of
from judge.contests.grading.similarity import flags
from judge.contests.judging import rejudges
from judge.contests.judging.rejudge_preview import describe_rejudge, require_preview
from judge.contests.participants import entrants, identities
from judge.contests.submissions import details
from judge.schemas.contests import ContestInfo
from judge.schemas.entries import AnnouncementInfo, NewAnswer, NewText, QuestionInfo
from judge.schemas.fields import MAX_ID
from judge.schemas.organising import (
    ActList,
    EntrantInfo,
    EntrantList,
    Extension,
    Invitation,
    MatchList,
    NewDeadline,
    NewEntrant,
    NewRejudge,
    Placement,
    Reason,
    RejudgeInfo,
    SentSubmissionList,
)
from judge.schemas.specs import NewContest
from judge.web.api.common import Before, Caller, refusals
from judge.web.backend import ManagedContest, TheBackend
from judge.web.deadline_retries import retried_near_deadline

router = APIRouter(prefix="/contests/{slug}", tags=["Organising"], responses=refusals(401, 403, 404, 409, 413))


def _desk(slug: str, caller: Caller, backend: TheBackend) -> ManagedContest:
    return ManagedContest.open(backend, caller, slug)


TheManagedContest = Annotated[ManagedContest, Depends(_desk)]


@router.get("/spec")
def get_spec(desk: TheManagedContest) -> NewContest:
    """The contest as it can be saved again."""
    with desk.reading() as (_, contest):
        return spec_of(contest)


@router.put("")
def save_contest(wanted: NewContest, desk: TheManagedContest) -> ContestInfo:
    """Replace its description. The key stays.

    `access`, the three times and whatever affects scores stay as they are if they are left out; null asks for the
    default. Any other field that is left out goes back to its default.
    """
    with desk.drafting(wanted) as (session, contest, draft):
        edits.save_contest(session, desk.user, contest, draft)
    return describe_contest(contest, desk.user)


@router.put("/deadline")
@retried_near_deadline
def move_deadline(wanted: NewDeadline, desk: TheManagedContest) -> ContestInfo:
    """For all, before it passes. It is announced."""
    with desk.acting() as (session, contest):
        edits.move_deadline(session, desk.user, contest, wanted.ends_at, shorten=wanted.shorten)
    return describe_contest(contest, desk.user)


@router.post("/unfreeze")
def unfreeze(desk: TheManagedContest) -> ContestInfo:
    """Lift the freeze. If the final has been played, this makes the contest final."""
    with desk.acting() as (session, contest):
        edits.unfreeze(session, desk.user, contest)
    return describe_contest(contest, desk.user)


@router.get("/invitation")
def get_invitation(desk: TheManagedContest) -> Invitation:
    """The code to hand out."""
    with desk.reading() as (_, contest):
        return Invitation(code=contest.invitation)


@router.post("/invitation")
def renew_invitation(desk: TheManagedContest) -> Invitation:
    """A new code, in place of the old."""
    with desk.acting() as (session, contest):
        edits.renew_invitation(session, desk.user, contest)
    return Invitation(code=contest.invitation)


@router.post("/announcements", status_code=201)
def announce(given: NewText, desk: TheManagedContest) -> AnnouncementInfo:
    """In Markdown, to everyone who can see the contest."""
    with desk.acting() as (session, contest):
        return messages.announce(session, desk.user, contest, given.text)


@router.put("/questions/{id}/answer")
def answer_question(id: int, given: NewAnswer, desk: TheManagedContest) -> QuestionInfo:
    """Privately, or to all without the asker's name."""
    with desk.acting() as (session, contest):
        return messages.answer(session, desk.user, contest, id, given)


@router.get("/entrants")
def list_entrants(desk: TheManagedContest) -> EntrantList:
    """With their members, usernames and roster ids."""
    with desk.reading() as (session, contest):
        return EntrantList(entrants=list(map(entrants.describe_entrant, entrants.all_entrants(session, contest))))


@router.post("/entrants")
def add_entrant(wanted: NewEntrant, desk: TheManagedContest) -> EntrantInfo:
    """Enter an account that exists."""
    with desk.acting() as (session, contest):
        return entrants.describe_entrant(entrants.add_entrant(session, desk.user, contest, wanted.username))


@router.delete("/entrants/{id}")
def remove_entrant(id: int, desk: TheManagedContest) -> EntrantInfo:
    """They leave the board, the lists and the exports. Their work is kept, and comes back if they enter again."""
    with desk.acting() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        removed = entrants.describe_entrant(entrant)
        entrants.remove(session, desk.user, entrant)
    return removed


@router.put("/entrants/{id}/deadline")
@retried_near_deadline
def extend_deadline(id: int, wanted: Extension, desk: TheManagedContest) -> EntrantInfo:
    """For one entrant, before theirs passes. The final waits for it."""
    with desk.acting() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        entrants.extend(session, desk.user, contest, entrant, wanted.ends_at)
        return entrants.describe_entrant(entrant)


@router.post("/entrants/{id}/disqualify")
def disqualify(id: int, given: Reason, desk: TheManagedContest) -> EntrantInfo:
    """They leave the board, cannot submit, and are shown the reason."""
    with desk.acting() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        entrants.disqualify(session, desk.user, entrant, given.reason)
        return entrants.describe_entrant(entrant)


@router.post("/entrants/{id}/restore")
def restore(id: int, desk: TheManagedContest) -> EntrantInfo:
    """Undo a disqualification."""
    with desk.acting() as (session, contest):
        entrant = entrants.find_entrant(session, contest, id)
        entrants.restore(session, desk.user, entrant)
        return entrants.describe_entrant(entrant)


@router.put("/members/{name}/team")
def place_member(name: str, wanted: Placement, desk: TheManagedContest) -> EntrantInfo:
    """Move a user to another team."""
    with desk.acting() as (session, contest):
        return entrants.describe_entrant(entrants.place_member(session, desk.user, contest, name, wanted.team))


@router.get("/submissions")
def list_contest_submissions(
    desk: TheManagedContest, entrant: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None, before: Before = None
) -> SentSubmissionList:
    """A page of everyone's, or of one entrant's, newest first."""
    with desk.reading() as (session, contest):
        found = details.contest_submissions(session, contest, entrant, before=before)
        return SentSubmissionList(submissions=identities.with_senders(session, found))


@router.post("/rejudge", status_code=202)
def start_rejudge(wanted: NewRejudge, desk: TheManagedContest) -> RejudgeInfo:
    """Play submissions again, beside the live results."""
    if wanted.contest:
        with desk.drafting(wanted.contest) as (session, contest, draft):
            rejudges.start_rejudge(session, desk.user, contest, wanted.reason, draft, wanted.submission)
    else:
        with desk.acting() as (session, contest):
            rejudges.start_rejudge(session, desk.user, contest, wanted.reason, None, wanted.submission)
    return get_rejudge(desk)


@router.get("/rejudge")
def get_rejudge(desk: TheManagedContest) -> RejudgeInfo:
    """The latest rejudge, with its preview once it is ready."""
    with desk.reading() as (session, contest):
        return describe_rejudge(session, contest)


@router.post("/rejudge/apply")
def apply_rejudge(
    desk: TheManagedContest,
    preview: Annotated[
        str, Query(max_length=64, description="A `preview_id`. It is refused if that has changed.")
    ] = "",
) -> RejudgeInfo:
    """Its results, and its rules, become the live ones."""
    with desk.acting() as (session, contest):
        require_preview(session, contest, preview)
        rejudges.apply_rejudge(session, desk.user, contest)
    return get_rejudge(desk)


@router.post("/rejudge/drop")
def drop_rejudge(desk: TheManagedContest) -> RejudgeInfo:
    """Nothing changes."""
    with desk.acting() as (session, contest):
        rejudges.drop_rejudge(session, desk.user, contest)
    return get_rejudge(desk)


@router.get("/flags")
def list_flags(desk: TheManagedContest) -> MatchList:
    """Entries whose source or moves match another's."""
    with desk.reading() as (session, contest):
        return MatchList(flags=flags(session, contest))


@router.get("/log")
def get_log(desk: TheManagedContest, before: Before = None) -> ActList:
    """A page of what was done in this contest, newest first."""
    with desk.reading() as (session, contest):
        return ActList(acts=read_log(session, access.contest_acts(contest), before))
