"""Who each row of a roster is. Where the row and the organiser's earlier rosters disagree, the organiser must say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from anyascii import anyascii
from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, joinedload

from judge.accounts.users import find_user, key_of
from judge.contests.participants.roster.parser import RosterRow, bad_row
from judge.store.models import Contest, Entrant, Member, User

_SIMILAR = 0.65
"""The share of letters that two spellings of a name have in common, at least. One wrong in three is within it."""


@dataclass(frozen=True)
class Identification:
    """With neither a `match` nor a `conflict`, the row is someone new."""

    match: Member | None = None
    conflict: str | None = None
    candidates: Sequence[Member] = field(default=())
    """Who the row may be."""


class KnownPeople:
    """The contest's members, and everyone on a roster of its organiser's other contests. Never another organiser's."""

    def __init__(self, session: Session, contest: Contest, organiser_id: int) -> None:
        self._session, self._contest = session, contest
        own = Contest.organiser_id == organiser_id
        own |= Contest.organiser_id.is_(None) & (User.made_by_id == organiser_id)
        listed = (Member.roster_name != "") | (Member.roster_id != "") | (User.made_by_id == organiser_id)
        query = select(Member).join(User).join(Contest, Contest.id == Member.contest_id)
        query = query.where((Contest.id == contest.id) | (own & listed), User.deleted_at.is_(None))
        query = query.options(contains_eager(Member.user), joinedload(Member.entrant).joinedload(Entrant.contest))
        # A person's first record takes precedence: this contest's, or else the latest.
        records = session.scalars(query.order_by((Contest.id == contest.id).desc(), Member.id.desc())).all()
        self.here = {member.user_id: member for member in records if member.contest_id == contest.id}
        self.listed = {member.user_id for member in records if member.roster_name or member.roster_id}
        """The users whom a roster has named."""
        self.by_username: defaultdict[str, list[Member]] = defaultdict(list)
        self._by_id: defaultdict[str, list[Member]] = defaultdict(list)
        self._by_name: defaultdict[str, list[Member]] = defaultdict(list)
        self._by_address: defaultdict[str, list[Member]] = defaultdict(list)
        for member in records:
            self.by_username[member.user.name_key].append(member)
            if member.roster_id:
                self._by_id[id_key(member.roster_id)].append(member)
            if member.roster_name:
                self._by_name[key_of(member.roster_name)].append(member)
            if member.email:
                self._by_address[member.email.lower()].append(member)

    def identify(self, rows: Sequence[RosterRow]) -> dict[int, Identification]:
        """By row number. Usernames and ids are matched first, and names only among the people who are left."""
        found = {row.line: identified for row in rows if (identified := self._by_identifier(row))}
        claimed = {identified.match.user_id for identified in found.values() if identified.match}
        rest = [row for row in rows if row.line not in found]
        repeats = Counter(key_of(row.name) for row in rest)
        for row in rest:
            found[row.line] = self._by_name_alone(row, claimed, repeats[key_of(row.name)] > 1)
        return {row.line: self._checked_by_address(row, found[row.line]) for row in rows}

    def _checked_by_address(self, row: RosterRow, found: Identification) -> Identification:
        """Siblings can share an address, so one that is someone else's is a conflict and never a match."""
        owners = _people(self._by_address.get(row.email.lower(), []))
        if not owners or (found.match and any(each.user_id == found.match.user_id for each in owners)):
            return found
        conflict = f"{found.conflict or ''} The e-mail address {row.email!r} belongs to {self._describe(owners)}."
        candidates = [found.match] if found.match else found.candidates
        return Identification(conflict=conflict.lstrip(), candidates=_people([*candidates, *owners]))

    def _by_identifier(self, row: RosterRow) -> Identification | None:
        named = self.by_username.get(key_of(row.username), [])
        holders = self._by_id.get(id_key(row.roster_id), []) if row.roster_id else []
        if row.username and not named and (stranger := find_user(self._session, row.username)):
            # They would get into the contest, while the pupil got no password.
            advice = "Choose another username, or add that account to the contest first."
            raise bad_row(row, f"The account {stranger.name!r} exists, and no roster of yours made it. {advice}")
        if not named and not holders:
            return None
        owners = named or holders
        label = f"The username {row.username!r}" if named else f"The id {row.roster_id!r}"
        agreeing = _people(each for each in owners if self._agrees(row, each))
        agreeing = [each for each in agreeing if each.contest_id == self._contest.id] or agreeing
        holders_here = [each for each in holders if each.contest_id == self._contest.id]
        if not agreeing:
            conflict = f"{label} belongs to {self._describe(owners)}."
        elif len(agreeing) > 1:
            conflict = f"{label} belongs to several people: {self._describe(agreeing)}."
        elif row.username and not named:
            conflict = f"{label} belongs to {self._describe(agreeing)}, whose username is not {row.username!r}."
        elif holders_here and agreeing[0] not in holders_here:
            conflict = f"The id {row.roster_id!r} belongs to {self._describe(holders_here)}."
        else:
            return Identification(match=agreeing[0])
        return Identification(conflict=conflict, candidates=_people([*named, *holders, *self._namesakes(row)]))

    def _agrees(self, row: RosterRow, record: Member) -> bool:
        here = self.here.get(record.user_id)
        known = [here] if here and here.roster_name else self.by_username[record.user.name_key]
        names = {key_of(each.roster_name) for each in known if each.roster_name}
        if row.name and names:
            return key_of(row.name) in names
        ids = {id_key(each.roster_id) for each in self.by_username[record.user.name_key] if each.roster_id}
        return not (row.roster_id and ids) or id_key(row.roster_id) in ids

    def _by_name_alone(self, row: RosterRow, claimed: set[int], repeated: bool) -> Identification:
        namesakes = [each for each in _people(self._namesakes(row)) if each.user_id not in claimed]
        # Two different ids say that they are two people.
        possible = [each for each in namesakes if not (row.roster_id and each.roster_id)]
        same_address = [each for each in possible if row.email and each.email.lower() == row.email.lower()]
        if len(same_address) == 1 and not row.username:
            return Identification(match=same_address[0])
        here = [each for each in possible if each.contest_id == self._contest.id]
        if len(here) == 1 and not row.username and not repeated:
            if _has_other_address(row, here[0]):
                conflict = f"The name is that of {self._describe(here)}, whose e-mail address is {here[0].email!r}."
                return Identification(conflict=conflict, candidates=namesakes)
            return Identification(match=here[0])
        if possible:
            conflict = f"The name is that of {self._describe(possible)}, and no id or username says if it is them."
            return Identification(conflict=conflict, candidates=namesakes)
        return Identification(candidates=namesakes)

    def _namesakes(self, row: RosterRow) -> list[Member]:
        return self._by_name.get(key_of(row.name), [])

    def _describe(self, records: Iterable[Member]) -> str:
        def one(record: Member) -> str:
            where = "" if record.contest_id == self._contest.id else f", in {record.entrant.contest.title}"
            return f"{record.roster_name or record.user.name} ({record.user.name}{where})"

        people = _people(records)
        return " and ".join(map(one, people[:3])) + (f" and {len(people) - 3:,} more" if people[3:] else "")


def resembles(row: RosterRow, record: Member) -> bool:
    """Whether the row could be this person under a corrected or changed name."""
    new, old = (re.findall(r"\w+", anyascii(name).lower()) for name in (row.name, record.roster_name))
    is_close = bool(set(new) & set(old)) or SequenceMatcher(None, "".join(new), "".join(old)).ratio() >= _SIMILAR
    return is_close and not _has_other_address(row, record)


def _has_other_address(row: RosterRow, record: Member) -> bool:
    return bool(row.email and record.email) and row.email.lower() != record.email.lower()


def _people(records: Iterable[Member]) -> list[Member]:
    """The first record of each person."""
    first: dict[int, Member] = {}
    for record in records:
        first.setdefault(record.user_id, record)
    return list(first.values())


def id_key(roster_id: str) -> str:
    """A spreadsheet drops the zeros that an id starts with, and some exports write 7 as 7.0."""
    return key_of(roster_id).removesuffix(".0").lstrip("0")


def id_to_keep(stored: str, given: str) -> str:
    """The given one, unless it is missing or is the stored one as a spreadsheet has damaged it."""
    if not given or id_key(given) == id_key(stored):
        return max(given, stored, key=lambda each: (bool(each), not each.endswith(".0"), len(each)))
    return given
