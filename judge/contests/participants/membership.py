"""A user's membership of a contest."""

from datetime import datetime

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload

from judge.accounts.codes import is_code
from judge.accounts.self_service import lock_account
from judge.contests import access
from judge.contests.access.accounts import require_may_enter
from judge.contests.leaderboard.selection import View, counted_id, marked_id
from judge.contests.marks.scale import own_mark
from judge.contests.participants import names
from judge.contests.state import closing_of, deadline_of, in_utc, is_late, is_over_for
from judge.contests.submissions.pins import shown_pin
from judge.contests.submissions.quotas import usage
from judge.errors import BadInput
from judge.schemas.entries import EntryInfo
from judge.schemas.refusals import Conflict, Forbidden
from judge.store.models import Contest, Entrant, Member, User, utc_now

# Built once: every page of a contest asks these, and building one takes longer than running it.
_OWN = Member.contest_id == bindparam("contest"), Member.user_id == bindparam("user")
_MEMBER = select(Member).where(*_OWN).options(joinedload(Member.entrant))
# Not a join: until it has statistics, PostgreSQL takes `removed_at` for selective and reads every entrant.
_ENTRANT_ID = select(Member.entrant_id).where(*_OWN).scalar_subquery()
_ENTRANT = select(Entrant).where(Entrant.id == _ENTRANT_ID, Entrant.removed_at.is_(None))
_NAMES = select(User.display_name).join(Member).where(Member.entrant_id == bindparam("entrant")).order_by(Member.id)


def member_of(session: Session, contest: Contest, user: User) -> Member | None:
    """Also of an entry that was removed."""
    return session.scalar(_MEMBER, {"contest": contest.id, "user": user.id})


def entrant_of(session: Session, contest: Contest, user: User) -> Entrant | None:
    return session.scalar(_ENTRANT, {"contest": contest.id, "user": user.id})


def enrol(session: Session, contest: Contest, user: User) -> Member:
    """The user's membership. If they have none, they get one as a lone entrant. A removed entry comes back."""
    if member_of(session, contest, user) is None:
        # Locks all users with this display name, or two who enter at once would each find it free.
        namesakes = select(User.id).where(User.display_key == user.display_key).order_by(User.id)
        session.execute(namesakes.with_for_update(key_share=True))
    # Locks the account, or two concurrent first requests would each create the entrant.
    user = lock_account(session, user)
    if member := member_of(session, contest, user):
        member.entrant.removed_at = None
        return member
    require_may_enter(session, user, contest)
    member = Member(contest_id=contest.id, user=user, entrant=Entrant(contest_id=contest.id, user=user))
    session.add(member)
    names.number_if_taken(session, member)
    return member


def join(session: Session, user: User, slug: str, code: str) -> Contest:
    contest = access.find_contest(session, slug, "shared")
    require_invitation(contest, code)
    access.require_not_archived(contest)
    member = member_of(session, contest, user)
    if member and member.entrant.removed_at and is_over_for(contest, member.entrant, utc_now()):
        raise Forbidden("removed", "You were removed from this contest, and it has closed. Ask its organiser.")
    enrol(session, contest, user)
    return contest


def require_invitation(contest: Contest, code: str) -> None:
    if contest.invitation and not is_code(code, contest.invitation):
        raise Forbidden("bad_invitation", "That is not this contest's invitation code.", "code")


def entry_refusal(contest: Contest, entrant: Entrant | None, time: datetime) -> BadInput | None:
    """Why the entrant could change nothing about their entry at that time, if they could not."""
    if refusal := access.archived_refusal(contest):
        return refusal
    if is_over_for(contest, entrant, time):
        message = f"{contest.title} closed at {in_utc(closing_of(contest, entrant))}."
        return Conflict("contest_closed", message, "ends_at")
    return disqualification(entrant)


def disqualification(entrant: Entrant | None) -> Forbidden | None:
    if entrant and entrant.disqualified:
        return Forbidden("disqualified", f"You are disqualified from this contest: {entrant.disqualified}")
    return None


def upload_refusal(contest: Contest, entrant: Entrant | None, time: datetime) -> BadInput | None:
    if contest.starts_at and time < contest.starts_at:
        return access.not_yet_open(contest)
    return entry_refusal(contest, entrant, time)


def describe_entry(session: Session, contest: Contest, user: User) -> EntryInfo:
    entrant, now = entrant_of(session, contest, user), utc_now()
    counted, late = marked_id(session, contest, entrant) if entrant else None, is_late(contest, entrant, now)
    return EntryInfo(
        entrant=entrant.id if entrant else None,
        name=entrant.name if entrant else user.display_name,
        team=entrant.team if entrant else None,
        team_code=entrant.team_code if entrant else None,
        members=list(session.scalars(_NAMES, {"entrant": entrant.id})) if entrant else [],
        ends_at=deadline_of(contest, entrant),
        closes_at=closing_of(contest, entrant),
        late=late,
        mark=own_mark(session, entrant, user) if entrant else None,
        can_submit=upload_refusal(contest, entrant, now) is None,
        disqualified=entrant.disqualified if entrant else None,
        pinned=shown_pin(session, entrant) if entrant else None,
        counted=counted,
        ranked=counted_id(session, View(contest), entrant) if entrant and late else counted,
        allowance=usage(session, contest.quotas, entrant, now).allowance,
    )
