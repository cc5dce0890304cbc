"""Making a class's accounts, entering them, and resetting their passwords. Each needs the contest's exclusive lock."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from random import SystemRandom

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.accounts import administration, users
from judge.accounts.audit import record
from judge.accounts.self_service import lock_account
from judge.contests.access.accounts import is_roster_account, reset_refusal
from judge.contests.participants import membership, names, teams
from judge.contests.participants.entrants import all_entrants
from judge.contests.participants.identities import describe_member
from judge.contests.participants.roster.choices import Choices
from judge.contests.participants.roster.parser import SHOWN_ROWS, Roster, RosterRow, bad_row
from judge.contests.participants.roster.plan import Plan, Step, make_plan, organiser_of
from judge.contests.participants.roster.table import bad_roster
from judge.errors import BadInput
from judge.schemas.refusals import Conflict
from judge.schemas.rosters import Enrolled, RosterPlan
from judge.store.models import Contest, Entrant, Member, User
from judge.store.models.accounts import Identity


def preview_roster(session: Session, actor: User, contest: Contest, roster: Roster, choices: Choices) -> RosterPlan:
    """A plan without conflicts is also carried out and undone, so the preview refuses what the import would."""
    if roster.layout.question:
        return roster.describe(RosterPlan(plan="", conflicts=0, rows=[], absent=[]))
    plan = make_plan(session, actor, contest, roster.rows, choices)
    if not plan.shown.conflicts:
        with session.begin_nested() as rehearsal:
            _apply(session, contest, organiser_of(contest, actor), plan)
            rehearsal.rollback()
    return roster.describe(plan.shown)


def import_roster(
    session: Session, actor: User, contest: Contest, roster: Roster, choices: Choices, previewed: str = ""
) -> list[Enrolled]:
    """`previewed` is the `plan` of a preview, which must still hold. After an error, the caller rolls back."""
    if roster.layout.question:
        advice = "Nothing was imported. Say which column is which, or head them as in `name,id,username,team`."
        raise bad_roster(f"{roster.layout.question} {advice}", "columns")
    # Locks the organiser, or concurrent imports into two contests could each make an account for one pupil.
    session.get(User, organiser_of(contest, actor), with_for_update={"key_share": True})
    plan = make_plan(session, actor, contest, roster.rows, choices)
    if previewed and previewed != plan.shown.plan:
        raise Conflict("stale_plan", "The import would no longer do what its preview showed. Nothing was imported.")
    if plan.shown.conflicts:
        raise _unresolved(plan.shown)
    members = _apply(session, contest, organiser_of(contest, actor), plan)
    counts = Counter(row.action for row in plan.shown.rows)
    detail = f"Rows: {len(roster.rows)}. New accounts: {counts['new']}."
    detail += "".join(f" {action.title()}: {counts[action]}." for action in ("renamed", "skipped") if counts[action])
    record(session, actor, contest, "roster_imported", detail)
    return [
        _enrolled(member, users.issue_password(member.user) if step.makes_account else None)
        for step, member in zip(plan.steps, members, strict=True)
    ]


def reset_passwords(session: Session, actor: User, contest: Contest) -> list[Enrolled]:
    """Everyone in the contest. Those whose account a roster made get a new password, if the actor may give it."""
    members = [member for entrant in all_entrants(session, contest) for member in entrant.members]
    passwords = {}
    for member in sorted(with_slips(session, actor, contest, members), key=lambda member: member.user_id):
        if not reset_refusal(session, actor, lock_account(session, member.user)):
            passwords[member] = administration.reset_password(session, actor, member.user).password
    return [_enrolled(member, passwords.get(member)) for member in members]


def with_slips(session: Session, actor: User, contest: Contest, members: list[Member]) -> list[Member]:
    """Those whom a reset of the class is for. Whoever signs in through a provider has no use for a slip."""
    linked = select(Member.id).join(Identity, Identity.user_id == Member.user_id).where(Member.contest_id == contest.id)
    spared = set(session.scalars(linked))
    return [each for each in members if each.id not in spared and is_roster_account(each.user, contest, actor)]


def _enrolled(member: Member, password: str | None) -> Enrolled:
    return Enrolled(**dict(describe_member(member)), team=member.entrant.team, password=password)


def _unresolved(plan: RosterPlan) -> Conflict:
    lines = [f"Row {row.row} ({row.roster_name}): {row.conflict}" for row in plan.rows if row.action == "conflict"]
    lead = "Nothing was imported. Say of each of these rows whether it is the same person, or a different one."
    more = [f"There are {len(lines):,} such rows in all."] * (len(lines) > SHOWN_ROWS)
    return Conflict("roster_conflict", "\n".join([lead, *lines[:SHOWN_ROWS], *more]), "file")


@contextmanager
def _errors_in_row(row: RosterRow) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise bad_row(row, error.message) from None


def _apply(session: Session, contest: Contest, organiser_id: int, plan: Plan) -> list[Member]:
    """The member for each step."""
    accounts: dict[Step, User] = {}
    reserved = names.reserved_names(session)
    # Usernames that are asked for come first, so that none of them has just been made up for someone else.
    for step in sorted(plan.steps, key=lambda step: not step.row.username):
        with _errors_in_row(step.row):
            existing = step.known.user if step.known else step.owner
            accounts[step] = existing or _new_user(session, step.row, organiser_id, plan)
            if step.nickname:
                names.require_not_among(reserved, step.nickname, "file")
                users.checked_display_name(step.nickname)
    members: dict[Step, Member] = {}
    newcomers: dict[str, Entrant] = {}
    # Entrants' ids are public. In the order of the class list, they would tell who is behind each alias.
    random_order: defaultdict[object, float] = defaultdict(SystemRandom().random)
    for step in sorted(plan.steps, key=lambda step: random_order[step.row.team or step.row.line]):
        with _errors_in_row(step.row):
            if step.known:
                members[step] = _enter_known(session, contest, step.row, step.known, plan)
            elif step.owner:
                members[step] = _as_in(step.row, membership.enrol(session, contest, step.owner))
            else:
                members[step] = _enter_new(session, contest, step.row, accounts[step], newcomers)
            if step.nickname:
                accounts[step].display_name = users.checked_display_name(step.nickname)
    ordered = {step: members[step] for step in plan.steps}
    if contest.team_size > 1:
        _place(session, contest, {member: step.row for step, member in ordered.items() if step.row.team})
    _check_names(session, contest, ordered)
    return list(ordered.values())


def _check_names(session: Session, contest: Contest, members: dict[Step, Member]) -> None:
    """After all are set, so that two pupils can exchange nicknames."""
    taken = names.TakenNames(session, contest.id)
    for step, member in reversed(members.items()):
        with _errors_in_row(step.row):
            if step.nickname:
                taken.require_free(step.nickname, [member], "file")
            if step.row.username and step.makes_account:
                taken.require_free(member.user.name, [member], "file")
        if step.nickname and step.known:
            names.rename(session, member.user, member.user.display_name)


def _enter_known(session: Session, contest: Contest, row: RosterRow, known: Member, plan: Plan) -> Member:
    member = plan.people.here.get(known.user_id)
    if member is None or member.entrant.removed_at:
        member = membership.enrol(session, contest, known.user)
    old_name = known.roster_name
    for other in plan.people.by_username[known.user.name_key]:
        if row.name and other.roster_name == old_name != "":  # A correction holds in their other contests too.
            other.roster_name = row.name
    member.roster_name = row.name or member.roster_name or old_name
    member.roster_id = row.roster_id
    member.section = row.section or member.section or ""
    member.email = row.email or member.email or known.email
    return member


def _new_user(session: Session, row: RosterRow, organiser_id: int, plan: Plan) -> User:
    username = row.username
    if not username or users.key_of(username) in plan.people.by_username:
        username = users.free_name(session, username or row.name)
    user = users.add_user(session, username, aliased=True)
    user.made_by_id = organiser_id
    return user


def _enter_new(session: Session, contest: Contest, row: RosterRow, user: User, by_team: dict[str, Entrant]) -> Member:
    """New teammates share an entrant from the start, which is then named or merged into their team."""
    entrant = Entrant(contest_id=contest.id)
    if row.team and contest.team_size > 1:
        entrant = by_team.setdefault(users.key_of(row.team), entrant)
    else:
        entrant.user = user
    member = _as_in(row, Member(contest_id=contest.id, user=user, entrant=entrant))
    session.add(member)
    return member


def _as_in(row: RosterRow, member: Member) -> Member:
    member.roster_name, member.roster_id, member.section, member.email = row.name, row.roster_id, row.section, row.email
    return member


def _place(session: Session, contest: Contest, rows: dict[Member, RosterRow]) -> None:
    for row in rows.values():
        with _errors_in_row(row):
            users.checked_display_name(row.team)
    try:
        teams.place(session, contest, {member: row.team for member, row in rows.items()}, may_merge=False)
    except BadInput as error:
        raise bad_roster(f"{error.message} Nothing was imported.", "file") from None
    for member, row in reversed(rows.items()):
        with _errors_in_row(row):
            teams.require_room(contest, member.entrant)
