"""A class's roster, invitations and passwords. Passwords are shown once, so their file is created first."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from judge.cli.remote.files import new_file, read_file
from judge.cli.remote.site_command import Call
from judge.cli.terminal import count, say, table, warn
from judge.contests.spreadsheets import as_csv
from judge.errors import BadInput, JudgeFailure
from judge.schemas.rosters import MAX_BYTES, Enrolled, PlannedRow, RosterPlan, RosterResult

_HOW_TO_RESOLVE = (
    "Add --same ROWS for the same person, who keeps their account and takes this name; --different ROWS for someone "
    "new; or --skip ROWS. ROWS is like 3,5 or all. Where a row could be several people, write --same 3=USERNAME."
)
_HOW_TO_ANSWER = (
    "Add --columns with the number of each column and of the row of headings, as in last=1,first=2,id=4,header=1. The "
    "fields are name, first, last, id, username, nickname, team, section and email. header=0 means no headings."
)


def preview_roster(call: Call, contest: str, path: Path, choices: Mapping[str, str]) -> None:
    plan = call.client.organise(contest).upload_roster(RosterPlan, path.name, read_file(path, MAX_BYTES), choices)
    call.output(plan, lambda: _show_plan(plan))


def import_roster(call: Call, contest: str, path: Path, choices: Mapping[str, str], output: Path | None) -> None:
    organiser, data = call.client.organise(contest), read_file(path, MAX_BYTES)
    try:
        _save_passwords(
            call,
            contest,
            output,
            lambda: organiser.upload_roster(RosterResult, path.name, data, choices),
            lambda people, made: f"Imported {count(people, 'row')}, with {count(made, 'new account')}.",
        )
    except BadInput as error:
        if error.code == "roster_conflict":
            raise BadInput(error.code, f"{error.message}\n{_HOW_TO_RESOLVE}", error.field) from None
        if (error.code, error.field) == ("bad_roster", "columns"):
            raise BadInput(
                error.code, f"{error.message}\n{_HOW_TO_ANSWER} --dry-run lists them.", error.field
            ) from None
        raise


def reset_passwords(call: Call, contest: str, output: Path | None) -> None:
    def summary(people: int, reset: int) -> str:
        others = f" {count(people - reset, 'other')} cannot be reset with the class." * (people > reset)
        return f"Reset {count(reset, 'password')}.{others}"

    _save_passwords(call, contest, output, call.client.organise(contest).reset_passwords, summary)


def invite(call: Call, contest: str, everyone: bool) -> None:
    """The site sends for a limited time in each request, so a large class takes several."""
    organiser = call.client.organise(contest)
    result = last = organiser.send_invitations(everyone=everyone)
    while last.left and last.sent:
        last = organiser.send_invitations(everyone=everyone)
        result = last.model_copy(update={"sent": result.sent + last.sent, "recent": result.recent})
    for each in result.undelivered:
        warn(f"{each.identity}: {each.reason}")
    call.output(result, lambda: say(result.summary))


def _save_passwords(
    call: Call, contest: str, output: Path | None, ask: Callable[[], RosterResult], summary: Callable[[int, int], str]
) -> None:
    """`summary` is given the number of people, and of new passwords."""
    output, result = output or Path(f"{contest}-passwords.csv"), None
    try:
        with new_file(output, private=True) as file:
            result = ask()
            file.write(as_csv(Enrolled.COLUMNS, (person.cells for person in result.members)))
    except JudgeFailure as error:
        advice = f"If `tenguess contest log {contest}` says so, use `tenguess contest reset-passwords {contest}`."
        raise JudgeFailure(error.code, f"{error.message} The passwords may have been made. {advice}") from error
    except BadInput as error:
        if error.code == "file_exists":
            message = f"{output} already exists, so nothing was changed. Name another file for the passwords with -o."
            raise BadInput(error.code, message) from None
        if result is None:
            raise
        warn(f"{error.message} The passwords were made. Keep this output.", "red")
        people = result.members
        call.output({"members": people, "file": None}, lambda: _show_passwords(people))
        return
    for note in result.notes:
        warn(note)
    made = sum(person.password is not None for person in result.members)
    if not made:
        output.unlink()
    kept = f"The passwords are in {output}, and cannot be shown again." if made else "No password changed."
    line = f"{summary(len(result.members), made)} {kept}"
    call.output({**dict(result), "file": str(output) if made else None}, lambda: say(line))


def _show_passwords(people: Sequence[Enrolled]) -> None:
    for person in people:
        if person.password:
            say(f"{person.password}  {person.username}")


def _show_plan(plan: RosterPlan) -> None:
    for note in plan.notes:
        say(note, "yellow")
    if plan.question:
        columns = [
            {"Column": str(each.number), "Heading": each.heading, "Example": each.example} for each in plan.columns
        ]
        table(columns, "", left=("Heading", "Example"))
        say(f"{plan.question} Nothing was imported.", "bold")
        say(_HOW_TO_ANSWER)
        return
    read = [f"{field}={each.number}" for each in plan.columns for field in each.fields]
    say(f"Columns: {','.join(read)},header={plan.header}")
    rows = [
        {
            "Row": str(row.row),
            "Action": row.action,
            "Name": row.roster_name,
            "Id": row.roster_id,
            "Username": row.username or "",
            "Team": row.team or "",
            "Section": row.section,
            "E-mail": row.email,
            "Notes": _notes(row),
        }
        for row in plan.rows
    ]
    table(rows, "", left=("Action", "Name", "Id", "Username", "Team", "Section", "E-mail", "Notes"))
    if plan.absent:
        say(f"In the contest, but not in this file: {'; '.join(each.identity for each in plan.absent)}. They stay.")
    counts = Counter(row.action for row in plan.rows)
    totals = ", ".join(f"{counts[action]:,} {action}" for action in ("new", "matched", "renamed", "skipped"))
    say(f"{totals}, {count(plan.conflicts, 'conflict')}. Nothing was imported.", "bold")
    say(_HOW_TO_RESOLVE if plan.conflicts else f"To import just this, replace --dry-run with --plan {plan.plan}")


def _notes(row: PlannedRow) -> str:
    if row.action == "new" and row.candidates and not row.conflict:
        return f"Unless it is {' or '.join(each.identity for each in row.candidates)}."
    return row.conflict or "" if row.action == "conflict" else " ".join(row.changes)
