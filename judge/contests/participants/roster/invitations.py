"""Who is due an invitation to a contest, and what it says."""

from datetime import timedelta

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from judge.accounts.links import LIFE, new_link
from judge.accounts.mail import Letter, as_address
from judge.contests.participants.entrants import all_entrants
from judge.contests.participants.identities import describe_member
from judge.contests.participants.roster.password_links import is_invitable
from judge.schemas.rosters import InvitationResult, Undelivered
from judge.settings import Settings
from judge.store.models import Contest, Member, TokenKind, utc_now
from judge.store.models.accounts import SentInvitation

PAUSE = timedelta(hours=1)
"""Between two invitations to one member at one address."""


def due_members(session: Session, contest: Contest, everyone: bool) -> tuple[list[Member], InvitationResult]:
    """Those who have waited longest come first. The result counts the rest."""
    invited = select(SentInvitation).join(Member).where(Member.contest_id == contest.id)
    last = {each.member_id: each for each in session.scalars(invited)}
    due, result = [], InvitationResult()
    for member in (member for entrant in all_entrants(session, contest) for member in entrant.members):
        if member.user.deleted_at:
            continue
        if member.user.first_signed_in_at and not everyone:
            result.signed_in += 1
        elif not as_address(member.email):
            reason = f"Mail cannot go to {member.email!r}." if member.email else "The class list has no address."
            result.undelivered.append(undelivered(member, reason))
        elif _is_recent(last.get(member.id), member):
            result.recent += 1
        else:
            due.append(member)
    return sorted(due, key=lambda each: last[each.id].sent_at.timestamp() if each.id in last else 0), result


def undelivered(member: Member, reason: str) -> Undelivered:
    return Undelivered(**dict(describe_member(member)), reason=reason)


def invite(session: Session, settings: Settings, member_id: int) -> Letter | None:
    """Notes it as sent, so that no other request sends it too. None if one has, or if the member has gone."""
    member = session.scalar(select(Member).where(Member.id == member_id).with_for_update(key_share=True))
    if member is None or member.entrant.removed_at or not (address := as_address(member.email)):
        return None
    if _is_recent(session.get(SentInvitation, member_id), member):
        return None
    session.merge(SentInvitation(member_id=member_id, address=address, sent_at=utc_now()))
    contest, site_url = member.entrant.contest, settings.public_url or ""
    page = f"{site_url}/contests/{contest.slug}"
    parts = [f"Hello {member.roster_name or member.user.name},", f"You are entered in {contest.title}:", page]
    if is_invitable(session, member):
        if providers := " or ".join(each.label for each in settings.oidc.values()):
            parts.append(f"You can sign in there with {providers}, if you have this address there.")
        days = LIFE[TokenKind.INVITATION].days
        parts += [
            f"To choose a password, or to use an account that you have already, open this link. It works once, for "
            f"{days} days, so keep it to yourself:",
            new_link(session, site_url, TokenKind.INVITATION, member.user, address),
        ]
    else:
        parts.append("Sign in there as you did before.")
    return Letter(address, f"Your invitation to {contest.title}", "\n\n".join(parts) + "\n")


def note_unsent(session: Session, member_id: int) -> None:
    session.execute(delete(SentInvitation).where(SentInvitation.member_id == member_id))


def _is_recent(last: SentInvitation | None, member: Member) -> bool:
    return last is not None and last.address == as_address(member.email) and utc_now() - last.sent_at < PAUSE
