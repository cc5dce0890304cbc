"""The command's entry point. Command modules import their heavy dependencies only when they run."""

import io
import json
import sys

import typer

from judge.cli import accounts, entering, local, managing, organising, rejudging, remote, results, server, verifying

app = typer.Typer(
    help="Judge bots that play hidden-secret guessing games, and run contests for them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (local, remote, results, entering, verifying, server):
    app.add_typer(commands.app)

contest = typer.Typer(help="Look at contests, and run your own.", no_args_is_help=True)
contest.add_typer(organising.app)
contest.add_typer(managing.app)
contest.add_typer(rejudging.app, name="rejudge")
user = typer.Typer(help="Manage a site's accounts.", no_args_is_help=True)
user.add_typer(server.user_app)
user.add_typer(accounts.user_app)
for name, group in {"team": entering.team_app, "contest": contest, "user": user, "site": accounts.site_app}.items():
    app.add_typer(group, name=name)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal's encoding may lack a word's letters.
    if "--json" not in sys.argv:
        app(prog_name="tenguess")
    try:
        sys.exit(app(prog_name="tenguess", standalone_mode=False))
    except typer.TyperException as error:
        # A program that asked for JSON gets it for a mistake in the options too.
        print(json.dumps({"error": {"code": "bad_usage", "message": error.format_message()}}))
        sys.exit(error.exit_code)
