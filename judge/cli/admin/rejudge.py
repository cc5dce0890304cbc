"""The `contest rejudge` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.admin.views import show_rejudge
from judge.cli.remote.parameters import Slug
from judge.cli.remote.site_command import Call, site_command

if TYPE_CHECKING:
    from judge.schemas.management import RejudgeInfo

Wait = Annotated[bool, typer.Option(help="Wait for the preview.")]

app = typer.Typer(help="Judge submissions again, beside the live results.", no_args_is_help=True)
group = typer.Typer()
group.add_typer(app, name="rejudge")


@site_command(app)
def start(
    call: Call,
    contest: Slug,
    reason: Annotated[str, typer.Option(help="It is announced when a rejudge of everyone is applied.")],
    path: Annotated[
        Path | None, typer.Option("--file", metavar="FILE", readable=False, help="The contest's file, with new rules.")
    ] = None,
    submission: Annotated[int | None, typer.Option(metavar="ID", help="Only this one, under the same rules.")] = None,
    wait: Wait = True,
) -> None:
    """Play every submission again, and preview what would change."""
    from judge.cli.admin.contest_file import read_contest_file

    wanted = read_contest_file(path) if path else None
    _output(call, contest, call.client.organise(contest).start_rejudge(reason, wanted, submission), wait=wait)


@site_command(app)
def show(call: Call, contest: Slug, wait: Wait = False) -> None:
    """Show the latest rejudge, and what it would change."""
    _output(call, contest, call.client.organise(contest).rejudge(), wait=wait)


@site_command(app)
def apply(
    call: Call,
    contest: Slug,
    preview: Annotated[str, typer.Option(metavar="ID", help="Only if the preview is still the one with this id.")] = "",
) -> None:
    """Make its results and its rules the live ones, and show what that changed."""
    organiser = call.client.organise(contest)
    ready = organiser.rejudge()
    applied = organiser.apply_rejudge(preview or ready.preview_id or "")
    call.output(applied, lambda: show_rejudge(ready.model_copy(update={"state": applied.state}), contest))


@site_command(app)
def drop(call: Call, contest: Slug) -> None:
    """Discard it. Nothing changes."""
    _output(call, contest, call.client.organise(contest).drop_rejudge())


def _output(call: Call, contest: str, rejudge: "RejudgeInfo", *, wait: bool = False) -> None:
    from judge.cli.remote.polling import watch_rejudge

    if wait:
        rejudge = watch_rejudge(call.client.organise(contest), rejudge)
    call.output(rejudge, lambda: show_rejudge(rejudge, contest))
