"""The `contest` commands that concern its entrants."""

import unicodedata
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.admin import views
from judge.cli.remote.contest_views import identified
from judge.cli.remote.parameters import DEFAULT_LAST, Last, Section, Slug
from judge.cli.remote.site_command import Call, newest, site_command
from judge.cli.remote.submission_views import show_submissions
from judge.cli.terminal import say
from judge.errors import BadInput

if TYPE_CHECKING:
    from judge.schemas.management import EntrantInfo

_NAMING = "A username, a name on the board, a roster id, or id:N from `contest entrants`."

Entrant = Annotated[str, typer.Argument(metavar="ENTRANT", help=_NAMING)]
OneEntrant = Annotated[str | None, typer.Option("--entrant", metavar="NAME", help=_NAMING)]
Username = Annotated[str, typer.Argument(metavar="USERNAME", help="The account's name.")]
Passwords = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", readable=False, help="The default is CONTEST-passwords.csv."),
]

app = typer.Typer()


@site_command(app)
def entrants(call: Call, contest: Slug, section: Section = None) -> None:
    """List the entrants, with their usernames and roster ids."""
    found = call.client.organise(contest).entrants(section)
    call.output(found, lambda: views.show_entrants(found.entrants))


@site_command(app)
def add(call: Call, contest: Slug, username: Username) -> None:
    """Enter an account that exists."""
    _change(call, contest, "is entered.", "POST", "", username=username)


@site_command(app)
def remove(call: Call, contest: Slug, entrant: Entrant) -> None:
    """Take an entrant out of the contest. Their work is kept, and `contest add` brings them back."""
    _change(call, contest, "is removed.", "DELETE", f"/{find_entrant(call, contest, entrant)}")


@site_command(app)
def move(
    call: Call,
    contest: Slug,
    username: Username,
    team: Annotated[str | None, typer.Argument(metavar="[TEAM]", help="A team's name, new or not.")] = None,
    alone: Annotated[bool, typer.Option("--alone", help="Put them on their own.")] = False,
) -> None:
    """Move a user to a team, or out of one."""
    if (team is None) != alone:
        raise BadInput("bad_usage", "Give either a team, or --alone.")
    found = call.client.organise(contest).place(username, team)
    members = ", ".join(member.username for member in found.members)
    line = f"{found.name} now has: {members}." if found.team else f"{members} is on their own."
    call.output(found, lambda: say(line))


@site_command(app)
def disqualify(
    call: Call, contest: Slug, entrant: Entrant, reason: Annotated[str, typer.Option(help="The entrant is shown it.")]
) -> None:
    """Take an entrant off the board, and stop their uploads."""
    _change(
        call, contest, "is disqualified.", "POST", f"/{find_entrant(call, contest, entrant)}/disqualify", reason=reason
    )


@site_command(app)
def restore(call: Call, contest: Slug, entrant: Entrant) -> None:
    """Undo a disqualification."""
    _change(call, contest, "is in the contest.", "POST", f"/{find_entrant(call, contest, entrant)}/restore")


@site_command(app)
def roster(
    call: Call,
    contest: Slug,
    path: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="The class, as CSV, .xlsx or .ods.")],
    output: Passwords = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what the import would do, and stop.")] = False,
    same: Annotated[
        list[str] | None,
        typer.Option(metavar="ROWS", help="Conflicts that are the same person: 3,5 or all, or 3=USERNAME."),
    ] = None,
    different: Annotated[list[str] | None, typer.Option(metavar="ROWS", help="Conflicts that are someone new.")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="ROWS", help="Rows to leave out.")] = None,
    columns: Annotated[
        str, typer.Option(metavar="FIELD=N,...", help="Which column is which, as in last=1,first=2,id=4,header=1.")
    ] = "",
    plan: Annotated[str, typer.Option(metavar="CODE", help="Import only if it does what that dry run showed.")] = "",
) -> None:
    """Make and enter a class's accounts, all or none, and save their passwords in a new file."""
    from judge.cli.admin import rosters

    given = {"same": same, "different": different, "skip": skip}
    choices = {kind: ",".join(rows) for kind, rows in given.items() if rows} | {"columns": columns}
    if dry_run:
        rosters.preview_roster(call, contest, path, choices)
    else:
        rosters.import_roster(call, contest, path, choices | {"plan": plan}, output)


@site_command(app)
def mail_invitations(
    call: Call,
    contest: Slug,
    everyone: Annotated[bool, typer.Option("--everyone", help="Also those who have signed in.")] = False,
) -> None:
    """Mail a link to each of the class who has not signed in. Nobody gets two in an hour."""
    from judge.cli.admin import rosters

    rosters.invite(call, contest, everyone)


@site_command(app)
def reset_passwords(call: Call, contest: Slug, output: Passwords = None) -> None:
    """Give the whole class new passwords, saved in a new file. Their sessions and API tokens end."""
    from judge.cli.admin import rosters

    rosters.reset_passwords(call, contest, output)


@site_command(app)
def submissions(
    call: Call, contest: Slug, entrant: OneEntrant = None, section: Section = None, last: Last = DEFAULT_LAST
) -> None:
    """List everyone's submissions, or one entrant's."""
    only = None if entrant is None else find_entrant(call, contest, entrant)
    found = newest(partial(call.client.organise(contest).submissions, only, section), last)
    named = [each.model_copy(update={"name": identified(each.name, each.people)}) for each in found]
    call.output({"submissions": found}, lambda: show_submissions(named, by_entrant=True))


@site_command(app)
def flags(call: Call, contest: Slug, section: Section = None) -> None:
    """List the entries whose source or moves match another's."""
    found = call.client.organise(contest).flags(section)
    call.output(found, lambda: views.show_flags(found))


def _change(call: Call, contest: str, news: str, method: str, path: str, **body: object) -> None:
    entrant = call.client.organise(contest).change_entrant(method, path, **body)
    call.output(entrant, lambda: say(f"{identified(entrant.name, entrant.members)} {news}"))


def find_entrant(call: Call, contest: str, name: str) -> int:
    """Entrants choose their names, so one that fits two is refused: a team could be called after a rival's account."""
    everyone, wanted = call.client.organise(contest).entrants().entrants, _folded(name)
    found = [each for each in everyone if wanted == f"id:{each.id}"]
    found = found or [each for each in everyone if wanted and wanted in _names(each)]
    if not found:
        raise BadInput("unknown_entrant", f"No entrant is called {name!r}. See: tenguess contest entrants {contest}")
    if len(found) > 1:
        choices = " or ".join(f"id:{each.id} ({', '.join(one.username for one in each.members)})" for each in found)
        raise BadInput("ambiguous_entrant", f"{name!r} fits more than one entrant. Give {choices}.")
    return found[0].id


def _names(entrant: "EntrantInfo") -> set[str]:
    names = [name for member in entrant.members for name in (member.username, member.roster_id)]
    return set(map(_folded, [entrant.name, *names]))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()
