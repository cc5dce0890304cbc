"""The command's entry point. Command modules import their heavy dependencies only when they run."""

import io
import json
import sys

import typer

from judge.cli import (
    accounts,
    backups,
    entering,
    health,
    local,
    managing,
    organising,
    rejudging,
    remote,
    results,
    server,
    verifying,
)

contest = typer.Typer(help="Look at contests, and run your own.", no_args_is_help=True)
contest.add_typer(organising.app)
contest.add_typer(managing.app)
contest.add_typer(rejudging.app, name="rejudge")
user = typer.Typer(help="Manage a site's accounts.", no_args_is_help=True)
user.add_typer(server.user_app)
user.add_typer(accounts.user_app)
site = typer.Typer(help="Manage a whole site.", no_args_is_help=True)
site.add_typer(health.app)
site.add_typer(accounts.site_app)

_PARTS = (local.app, remote.app, results.app, entering.app, verifying.app, server.app, backups.app)
_GROUPS = {"team": entering.team_app, "contest": contest, "user": user, "site": site}


def app_for(first_argument: str) -> typer.Typer:
    """Typer builds every command that it is given at each start, so it gets all only if this names none."""
    app = typer.Typer(
        help="Judge bots that play hidden-secret guessing games, and run contests for them.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    parts = [part for part in _PARTS if first_argument in _names(part)]
    everything = not parts and first_argument not in _GROUPS
    for part in _PARTS if everything else parts:
        app.add_typer(part)
    for name, group in _GROUPS.items():
        if everything or name == first_argument:
            app.add_typer(group, name=name)
    return app


def _names(part: typer.Typer) -> list[str]:
    return [each.name or each.callback.__name__.replace("_", "-") for each in part.registered_commands if each.callback]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal's encoding may lack a word's letters.
    app = app_for("".join(sys.argv[1:2]))
    if "--json" not in sys.argv:
        app(prog_name="tenguess")
    try:
        sys.exit(app(prog_name="tenguess", standalone_mode=False))
    except typer.TyperException as error:
        # A program that asked for JSON gets it for a mistake in the options too.
        print(json.dumps({"error": {"code": "bad_usage", "message": error.format_message()}}))
        sys.exit(error.exit_code)
