"""The `contest` commands of a graded course: staff, extensions and marks."""

import math
import re
from base64 import b64decode
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.admin.entrants import OneEntrant, Username, find_entrant
from judge.cli.remote.contest_views import described_mark, identified
from judge.cli.remote.files import new_file, read_file
from judge.cli.remote.parameters import Section, Slug
from judge.cli.remote.site_command import Call, site_command
from judge.cli.terminal import count, say, table, warn, when
from judge.errors import BadInput

if TYPE_CHECKING:
    from judge.schemas.contests import ContestInfo

MOST_SENT_BYTES = 16 * 2**20
"""The site takes no larger upload, and says what its limit for a gradebook is."""
_RANKS = "That work earns a mark, and no rank unless a freeze is holding the final back."

app = typer.Typer()


@site_command(app)
def staff(
    call: Call,
    contest: Slug,
    add: Annotated[str | None, typer.Option(metavar="USERNAME", help="Put this account on the staff.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="USERNAME", help="Take it off.")] = None,
) -> None:
    """List or change the staff, who answer, extend, view and grade in this contest alone."""
    if add and remove:
        raise BadInput("bad_usage", "Give either --add or --remove.")
    found = call.client.organise(contest).staff("PUT" if add else "DELETE" if remove else "GET", add or remove)
    call.output(found, lambda: say(f"Staff: {', '.join(found.staff) or 'none but the organiser'}."))


@site_command(app)
def extend(
    call: Call,
    contest: Slug,
    time: Annotated[str | None, typer.Argument(metavar="[TIME]", help="With a zone: 2030-06-01T18:00:00Z.")] = None,
    entrant: OneEntrant = None,
    section: Section = None,
    shorten: Annotated[bool, typer.Option("--shorten", help="Needed to bring the deadline forward.")] = False,
    take_back: Annotated[bool, typer.Option("--take-back", help="End the entrant's or section's extension.")] = False,
) -> None:
    """Move the deadline for all before it passes, or at any time for one entrant or one section."""
    organiser = call.client.organise(contest)
    time = time and re.sub(" UTC$", "Z", time.strip())  # As these commands print a time.
    if (time is None) != take_back or (entrant is not None and section is not None):
        raise BadInput("bad_usage", "Give either a time, or --take-back with --entrant or --section.")
    published = call.client.contest(contest) if time and (entrant or section) else None
    if entrant is not None:
        one = organiser.change_entrant("PUT", f"/{find_entrant(call, contest, entrant)}/deadline", ends_at=time)
        line = f"may submit until {when(one.ends_at)}. {_RANKS}" if one.ends_at else "has no extension."
        call.output(one, lambda: say(f"{identified(one.name, one.members)} {line}"))
    elif section is not None:
        some = organiser.extend_section(section, time)
        line = f"is extended, for {count(len(some.entrants), 'entrant')}. {_RANKS}" if time else "has no extension."
        call.output(some, lambda: say(f"{section} {line}"))
    elif time is not None:
        found = organiser.move_deadline(time, shorten=shorten)
        call.output(found, lambda: say(f"The deadline is now {found.ends_at and when(found.ends_at)}."))
    else:
        raise BadInput("bad_usage", "--take-back needs --entrant or --section.")
    if published:
        warn_if_reopened(published, call.client.contest(contest))


def warn_if_reopened(before: "ContestInfo", after: "ContestInfo") -> None:
    if before.key and not after.key:
        sources = " The counted sources were public too, so look at the flags." * before.open_sources
        warn(f"The key was public, and is hidden again. What is sent now is marked on new hidden cases.{sources}")


@site_command(app)
def marks(call: Call, contest: Slug, section: Section = None) -> None:
    """List everyone's newest mark, also behind a freeze."""
    found = call.client.organise(contest).grades(section)

    def show() -> None:
        people = sorted(found.people, key=lambda person: person.identity)
        rows = [
            {"Person": each.identity, "Section": each.section, "Mark": described_mark(each.marking)} for each in people
        ]
        table(rows, "Nobody has entered yet.", left=("Person", "Section", "Mark"))
        for warning in found.warnings:
            say(f"Warning: {warning}", "yellow")

    call.output(found, show)


@site_command(app)
def mark(
    call: Call,
    contest: Slug,
    username: Username,
    reason: Annotated[str, typer.Option(help="For the log. The person is not shown it.")],
    value: Annotated[float | None, typer.Argument(metavar="[MARK]", help="No penalty is taken from it.")] = None,
    take_back: Annotated[bool, typer.Option("--take-back", help="Give them what their bot earns again.")] = False,
) -> None:
    """Set one person's mark."""
    if (value is None) != take_back or not math.isfinite(value or 0):
        raise BadInput("bad_usage", "Give either a mark, or --take-back.")
    found = call.client.organise(contest).set_mark(username, value, reason)
    call.output(found, lambda: say(f"The mark of {username} is {described_mark(found)}."))


def export_gradebook(call: Call, contest: str, into: Path, column: str, path: Path, *, overwrite: bool) -> None:
    data = read_file(into, MOST_SENT_BYTES)
    with new_file(path, overwrite=overwrite) as file:
        found = call.client.organise(contest).fill_gradebook(into.name, data, column)
        file.write(b64decode(found.base64))

    def show() -> None:
        say(f"Wrote {path}, with {count(found.filled, 'mark')}.")
        for note in found.notes:
            say(note, "yellow")
        unmatched = {"In the file, but not in the contest": found.not_in_contest, "Not in the file": found.not_in_file}
        for heading, names in unmatched.items():
            if names:
                say("\n  ".join([f"{heading}:", *names]), "yellow")

    call.output({"file": str(path), **found.model_dump(exclude={"base64"})}, show)
