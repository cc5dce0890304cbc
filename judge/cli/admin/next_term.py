"""The commands that clone, archive and delete a contest."""

from typing import Annotated

import typer

from judge.cli.admin.contests import invitation_code
from judge.cli.remote.contest_views import show_contest
from judge.cli.remote.parameters import Slug
from judge.cli.remote.site_command import Call, site_command
from judge.cli.terminal import say

app = typer.Typer()


@site_command(app)
def clone(
    call: Call,
    contest: Slug,
    slug: Annotated[str, typer.Argument(metavar="NEW", help="The new contest's slug.")],
    start: Annotated[
        str, typer.Option(metavar="TIME", help="As in 2030-09-01T08:00:00Z. The other times move along with it.")
    ],
    title: Annotated[str | None, typer.Option(help="The default is the old one.")] = None,
) -> None:
    """Make a new contest with the same settings and attachments, a new key, and no entrants."""
    made = call.client.organise(contest).clone(slug, start, title)
    code = invitation_code(call, made)

    def show() -> None:
        say(f"Cloned {contest} as {made.slug}. Check its deadline, and the dates in its statement.", "green")
        show_contest(made, call.client.url, code)

    call.output({**dict(made), "invitation": code}, show)


@site_command(app)
def archive(call: Call, contest: Slug) -> None:
    """Take a contest off the lists, and make it read-only for entrants."""
    found = call.client.organise(contest).set_archived(archived=True)
    call.output(found, lambda: say(f"{contest} is archived. To undo that: tenguess contest unarchive {contest}"))


@site_command(app)
def unarchive(call: Call, contest: Slug) -> None:
    """Bring an archived contest back."""
    found = call.client.organise(contest).set_archived(archived=False)
    call.output(found, lambda: say(f"{contest} is back on the lists."))


@site_command(app)
def delete(
    call: Call,
    contest: Slug,
    confirm: Annotated[str, typer.Option(metavar="CONTEST", help="The slug again. This cannot be undone.")],
) -> None:
    """Delete a contest with all its submissions, results, messages and files."""
    done = call.client.organise(contest).delete(confirm)
    call.output(done, lambda: say(f"{contest} is deleted."))
