"""The command's entry point. Command modules import their heavy dependencies only when they run."""

import io
import json
import sys

import typer

from judge.cli import local, remote, server, verifying

app = typer.Typer(
    help="Judge bots that play hidden-secret guessing games, and run contests for them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (local, server, remote, verifying):
    app.add_typer(commands.app)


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
