"""What importing a roster would do to each row. Planning changes nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from sqlalchemy.orm import Session

from judge.accounts.users import key_of
from judge.contests.access.accounts import reset_refusal
from judge.contests.participants.identities import describe_member
from judge.contests.participants.roster.choices import Choice, Choices, choice_for
from judge.contests.participants.roster.claims import owners_of
from judge.contests.participants.roster.matching import Identification, KnownPeople, id_to_keep, resembles
from judge.contests.participants.roster.parser import RosterRow, bad_row
from judge.contests.participants.teams import has_submitted
from judge.schemas.rosters import Candidate, PlannedRow, RosterPlan
from judge.store.aliases import reveals
from judge.store.models import Contest, Member, User

MAX_CANDIDATES = 10


@dataclass(frozen=True)
class Step:
    """One row that is imported."""

    row: RosterRow
    known: Member | None
    """The person's record in this contest or another. None for someone new."""
    nickname: str
    """The display name to set, if any."""
    owner: User | None = None
    """For someone new: the account with which they have signed in through a provider before."""

    @property
    def makes_account(self) -> bool:
        return not (self.known or self.owner)


@dataclass(frozen=True)
class Plan:
    shown: RosterPlan
    steps: list[Step]
    people: KnownPeople


def organiser_of(contest: Contest, actor: User) -> int:
    """Whose pupils a roster's are. An admin imports on the organiser's behalf."""
    return contest.organiser_id or actor.id


def make_plan(session: Session, actor: User, contest: Contest, rows: Sequence[RosterRow], choices: Choices) -> Plan:
    people = KnownPeople(session, contest, organiser_of(contest, actor))
    found = people.identify(rows)
    certain = {each.match.user_id for line, each in found.items() if each.match and line not in choices}
    owners = owners_of(session, rows, taken=certain | people.listed | _chosen(choices, people))
    planned, steps = [], []
    lines: dict[int, int] = {}
    for row in _with_one_spelling_of_teams(rows):
        identified = found[row.line]
        candidates = [each for each in identified.candidates if each.user_id not in certain]
        choice = choice_for(choices, row.line, is_conflict=bool(identified.conflict))
        decided = _decide(row, identified, candidates, choice, people)
        shown = PlannedRow(
            row=row.line,
            action="conflict",
            roster_name=row.name,
            roster_id=row.roster_id,
            section=row.section,
            email=row.email,
            team=row.team or None if contest.team_size > 1 else None,
            conflict=identified.conflict,
            candidates=[_candidate(each) for each in candidates[:MAX_CANDIDATES]],
        )
        if choice and choice.kind == "skip":
            shown.action = "skipped"
        elif decided:
            known = decided.match
            if known and lines.setdefault(known.user_id, row.line) != row.line:
                raise bad_row(row, f"It is the same person as row {lines[known.user_id]}.")
            if known:
                stored = people.here.get(known.user_id, known).roster_id or known.roster_id
                row = replace(row, roster_id=id_to_keep(stored, row.roster_id))
            owner = None if known or choice else owners.get(row.line)
            steps.append(step := Step(row, known, "" if owner else _nickname(session, actor, row, known), owner))
            _describe(session, shown, step, people)
        planned.append(shown)
    undecided = {each.username for row in planned if row.action == "conflict" for each in row.candidates}
    absent = [
        each
        for each in reversed(people.here.values())
        if each.roster_name
        and each.user_id not in lines
        and not each.entrant.removed_at
        and each.user.name not in undecided
    ]
    if len(absent) <= MAX_CANDIDATES:  # Without an id, a corrected name looks like one person gone and another new.
        for row, shown in zip(rows, planned, strict=True):
            if not (shown.candidates or shown.roster_id or found[shown.row].match):
                shown.candidates = [_candidate(each) for each in absent if resembles(row, each)]
    return Plan(_summary(planned, absent), steps, people)


def _chosen(choices: Choices, people: KnownPeople) -> set[int]:
    names = (key_of(choice.username) for choice in choices.values())
    return {record.user_id for name in names for record in people.by_username.get(name, [])}


def _with_one_spelling_of_teams(rows: Sequence[RosterRow]) -> list[RosterRow]:
    first: dict[str, str] = {}
    return [replace(row, team=first.setdefault(key_of(row.team), row.team)) for row in rows]


def _decide(
    row: RosterRow, identified: Identification, candidates: Sequence[Member], choice: Choice | None, people: KnownPeople
) -> Identification | None:
    """None while it is a conflict."""
    if choice is None:
        return None if identified.conflict else identified
    if choice.kind != "same":
        return Identification()
    if choice.username:
        if records := people.by_username.get(key_of(choice.username)):
            return Identification(match=records[0])
        raise bad_row(row, f"{choice.username[:60]!r} is not in this contest, nor on another roster of yours.")
    meant = [each for each in candidates if key_of(each.roster_name) == key_of(row.name)] or candidates
    if len(meant) == 1:
        return Identification(match=meant[0])
    if not identified.match and not identified.conflict:
        raise bad_row(row, f"Say who it is the same as: {row.line}=USERNAME.")
    return identified if identified.match else None


def _nickname(session: Session, actor: User, row: RosterRow, known: Member | None) -> str:
    """Gradebooks fill a column of display names with real ones, and those stay off the board."""
    if not row.display_name or reveals(row.display_name, row.name or row.username):
        return ""
    if known and (row.display_name == known.user.display_name or reset_refusal(session, actor, known.user)):
        return ""
    return row.display_name


def _describe(session: Session, shown: PlannedRow, step: Step, people: KnownPeople) -> None:
    row, known = step.row, step.known
    if step.owner:  # Its username is withheld, or a preview would look up anyone's account without a trace.
        shown.action, shown.changes = "matched", ["Has signed in through a provider, and keeps that account."]
        return
    if known is None:
        is_free = key_of(row.username) not in people.by_username
        shown.action, shown.display_name = "new", step.nickname or None
        shown.username = row.username if row.username and is_free else None
        return
    renamed = row.name and known.roster_name and row.name != known.roster_name
    shown.action = "renamed" if renamed else "matched"
    shown.username, shown.display_name = known.user.name, step.nickname or known.user.display_name
    here = people.here.get(known.user_id)
    shown.changes = list(_changes(step, known, here, shown.team))
    if here and shown.team not in (None, here.entrant.team) and has_submitted(session, here.entrant_id):
        shown.changes.append("Their entry has submissions, which go along only if all its members move together.")


def _changes(step: Step, known: Member, here: Member | None, team: str | None) -> Iterator[str]:
    if here is None:
        yield f"Known from {known.entrant.contest.title}."
    elif here.entrant.removed_at:
        yield f"Was removed, and comes back{f' with the team {here.entrant.team}' if here.entrant.team else ''}."
    if here and not here.roster_name and not known.user.made_by_id:
        yield "No roster made this account. Check that it is theirs."
    for label, old, new in (
        ("Name", known.roster_name, step.row.name),
        ("Id", (here or known).roster_id, step.row.roster_id),
        ("Section", here and here.section, here and step.row.section),
        ("E-mail address", (here or known).email, step.row.email),
        ("Nickname", known.user.display_name, step.nickname),
        ("Team", here and here.entrant.team, here and team),
    ):
        if new and new != old:
            yield f"{label}: {new!r}, in place of {old!r}." if old else f"{label}: {new!r}."


def _candidate(record: Member) -> Candidate:
    return Candidate(**dict(describe_member(record)), contest=record.entrant.contest.slug)


def _summary(rows: list[PlannedRow], absent: Sequence[Member]) -> RosterPlan:
    effects = [row.model_dump(exclude={"candidates", "conflict", "display_name"}) for row in rows]
    nicknames = [row.display_name for row in rows if row.action == "new"]
    return RosterPlan(
        plan=sha256(ascii((effects, nicknames)).encode()).hexdigest()[:16],
        conflicts=sum(row.action == "conflict" for row in rows),
        rows=rows,
        absent=[describe_member(member) for member in absent],
    )
