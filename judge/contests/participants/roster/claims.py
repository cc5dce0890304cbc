"""Which accounts the owner of an address or id gets through roster rows.

An organiser can write anything in a row. So a row hands over only an account which that organiser could reset anyway,
and a person who has an account keeps it: the row's place in the contest moves there.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import false, func, or_, select, update
from sqlalchemy.orm import Session

from judge.accounts.audit import record
from judge.accounts.identities import identities_of
from judge.accounts.self_service import erase_account
from judge.contests.access.accounts import require_may_enter, reset_refusal
from judge.contests.participants import names
from judge.contests.participants.roster.parser import RosterRow
from judge.store.models import Contest, Entrant, Member, Question, Role, SavedDraft, Submission, User
from judge.store.models.accounts import Identity


def rows_with(session: Session, email: str, roster_id: str = "") -> Sequence[Member]:
    """Both are in lower case, and an empty one matches nothing."""
    wanted = (
        func.lower(column) == text for column, text in ((Member.email, email), (Member.roster_id, roster_id)) if text
    )
    rows = select(Member).join(Entrant).where(or_(false(), *wanted), Entrant.removed_at.is_(None))
    return session.scalars(rows.order_by(Member.id)).all()


def unambiguous(rows: Iterable[Member], roster_id: str) -> list[Member]:
    """Leaves out an organiser's rows if they are several people's, as with siblings, unless the id tells which."""
    by_organiser: defaultdict[int | None, list[Member]] = defaultdict(list)
    for row in rows:
        by_organiser[row.entrant.contest.organiser_id].append(row)
    groups = (
        [row for row in group if roster_id and row.roster_id.lower() == roster_id] or group
        for group in by_organiser.values()
    )
    return [row for group in groups if len({each.user_id for each in group}) == 1 for row in group]


def hands_over(session: Session, row: Member) -> bool:
    """Whether the row's word is enough for its account. That ends once the account is linked to a provider."""
    user, organiser_id = row.user, row.entrant.contest.organiser_id
    if user.made_by_id is None or user.role is not Role.ENTRANT or identities_of(session, user):
        return False
    maker = session.get_one(User, user.made_by_id)
    is_makers_row = organiser_id == maker.id or (organiser_id is None and maker.role is Role.ADMIN)
    return is_makers_row and not reset_refusal(session, maker, user)


def lock_accounts(session: Session, user_ids: Collection[int]) -> None:
    """With several, their contests first, since places may move. What the session has read is then read again."""
    if len(user_ids) > 1:
        entered = Contest.id.in_(select(Member.contest_id).where(Member.user_id.in_(user_ids)))
        session.execute(select(Contest.id).where(entered).order_by(Contest.id).with_for_update(key_share=True))
    session.execute(select(User.id).where(User.id.in_(user_ids)).order_by(User.id).with_for_update(key_share=True))
    session.expire_all()


def move_places(session: Session, row: Member, user: User) -> bool:
    """Gives the user the places, with the work, that the row's account has in that organiser's contests.

    False if they are in the row's contest already. The caller has locked both accounts, and has asked `hands_over`.
    """
    old, organiser_id = row.user, row.entrant.contest.organiser_id
    entered = set(session.scalars(select(Member.contest_id).where(Member.user_id == user.id)))
    if row.contest_id in entered:
        return False
    places = session.scalars(select(Member).where(Member.user_id == old.id)).all()
    for member in places:
        if member.entrant.contest.organiser_id == organiser_id and member.contest_id not in entered:
            _move(session, member, user)
    if not old.first_signed_in_at and all(member.user_id != old.id for member in places):
        erase_account(session, old)  # Nothing is left of it but a username that was made from a real name.
    return True


def _move(session: Session, member: Member, user: User) -> None:
    old, contest = member.user, member.entrant.contest
    require_may_enter(session, user, contest)
    record(session, user, contest, "account_joined", "Their place on the class list moved to their own account.", user)
    entrants = select(Entrant.id).where(Entrant.contest_id == contest.id)
    sent = update(Submission).where(Submission.user_id == old.id, Submission.entrant_id.in_(entrants))
    session.execute(sent.values(user_id=user.id))
    for table in Entrant, Question, SavedDraft:
        theirs = update(table).where(table.user_id == old.id, table.contest_id == contest.id)
        session.execute(theirs.values(user_id=user.id))
    member.user = user
    session.flush()
    session.expire(member.entrant)
    names.number_if_taken(session, member)


def owners_of(session: Session, rows: Sequence[RosterRow], taken: Collection[int]) -> dict[int, User]:
    """By row number: who has signed in with the row's address or id, if that fits one user and one row."""
    emails, ids = {row.email.lower() for row in rows} - {""}, {row.roster_id.lower() for row in rows} - {""}
    by_email: defaultdict[str, set[int]] = defaultdict(set)
    by_id: defaultdict[str, set[int]] = defaultdict(set)
    for identity in session.scalars(select(Identity).where(Identity.email.in_(emails) | Identity.roster_id.in_(ids))):
        by_email[identity.email].add(identity.user_id)
        by_id[identity.roster_id].add(identity.user_id)
    by_email[""] = by_id[""] = set()
    found = {row.line: by_id[row.roster_id.lower()] or by_email[row.email.lower()] for row in rows}
    rows_of = Counter(user_id for users in found.values() for user_id in users)
    return {
        line: session.get_one(User, user_id)
        for line, users in found.items()
        for user_id in users
        if len(users) == rows_of[user_id] == 1 and user_id not in taken
    }
