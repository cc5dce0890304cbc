"""The real identities behind the names on a board. This is for a contest's staff only."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from judge.schemas.entries import MemberInfo
from judge.schemas.management import SentSubmission
from judge.schemas.submissions import SubmissionBrief
from judge.store.models import Entrant, Member, Submission, User


def describe_member(member: Member) -> MemberInfo:
    return MemberInfo(
        username=member.user.name,
        display_name=member.user.display_name,
        roster_name=member.roster_name,
        roster_id=member.roster_id,
        section=member.section,
        email=member.email,
    )


@dataclass(frozen=True)
class Directory:
    """For a page that names many entrants. It reads the contest's members once, and only if it is asked."""

    session: Session
    contest_id: int

    def user(self, user: User) -> MemberInfo:
        """Someone can ask a question without having entered."""
        if member := self._by_user.get(user.id):
            return describe_member(member)
        return MemberInfo(username=user.name, display_name=user.display_name, roster_name="", roster_id="")

    def entrant(self, entrant_id: int) -> list[MemberInfo]:
        return list(map(describe_member, self._by_entrant[entrant_id]))

    @cached_property
    def _by_user(self) -> dict[int, Member]:
        query = select(Member).where(Member.contest_id == self.contest_id).options(joinedload(Member.user))
        return {member.user_id: member for member in self.session.scalars(query.order_by(Member.id))}

    @cached_property
    def _by_entrant(self) -> defaultdict[int, list[Member]]:
        found = defaultdict(list)
        for member in self._by_user.values():
            found[member.entrant_id].append(member)
        return found


def senders(submission: Submission) -> list[MemberInfo]:
    """The member who sent it or, if they have left its entry, those who own it now."""
    members = submission.entrant.members
    return list(map(describe_member, [each for each in members if each.user_id == submission.user_id] or members))


def with_senders(session: Session, briefs: Sequence[SubmissionBrief]) -> list[SentSubmission]:
    people = joinedload(Submission.entrant).selectinload(Entrant.members).joinedload(Member.user)
    query = select(Submission).where(Submission.id.in_([brief.id for brief in briefs])).options(people)
    found = {submission.id: senders(submission) for submission in session.scalars(query)}
    return [SentSubmission(**dict(brief), people=found[brief.id]) for brief in briefs]
