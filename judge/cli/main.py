"""The command's entry point. Command modules import their heavy dependencies only when they run."""

import atexit
import gc
import io
import sys
from typing import TYPE_CHECKING

from judge.cli.catalogue import COMMANDS, GROUPS, PURPOSE, overview

if TYPE_CHECKING:
    import typer

_YOUNG_OBJECTS = 50_000
"""Allocations between two garbage collections. Imports and outcomes make many objects, but little garbage."""
_UNIX_MODULES = ("fcntl", "grp", "pwd", "resource", "termios")
_NOT_ON_WINDOWS = (
    "Playing bots and running a server need Linux. On Windows, run `wsl --install`, and install Tenguess in WSL2. "
    "`init`, `verify`, `submit` and the other commands for a site work here."
)


def app_for(first_argument: str) -> "typer.Typer":
    """Typer builds every command that it is given at each start, so it gets all only if this names none."""
    from pkgutil import resolve_name

    import typer

    app = typer.Typer(help=PURPOSE, add_completion=False, pretty_exceptions_enable=False)
    wanted = [first_argument] if first_argument in COMMANDS else list(COMMANDS)
    for module in dict.fromkeys(COMMANDS[name].module for name in wanted if name not in GROUPS):
        app.add_typer(resolve_name(f"judge.cli.{module}:app"))
    for name in GROUPS.keys() & wanted:
        group = typer.Typer(help=f"{COMMANDS[name].summary}.", no_args_is_help=True)
        for place in GROUPS[name]:
            group.add_typer(resolve_name(f"judge.cli.{place}"))
        app.add_typer(group, name=name)
    return app


def main() -> None:
    if sys.argv[1:] in ([], ["--help"], ["-h"]):
        print(overview())
        sys.exit(0 if sys.argv[1:] else 2)
    try:
        _run_command()
    except ModuleNotFoundError as error:
        if error.name not in _UNIX_MODULES:
            raise
        from judge.cli.output import report_error

        report_error("no_sandbox", _NOT_ON_WINDOWS, "--json" in sys.argv)
        sys.exit(3)


def _run_command() -> None:
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # Or Python would collect garbage several times more as it exits.
    import json

    import typer

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal's encoding may lack a word's letters.
    app = app_for(sys.argv[1])
    if "--json" not in sys.argv:
        app(prog_name="tenguess")
    try:
        sys.exit(app(prog_name="tenguess", standalone_mode=False))
    except typer.TyperException as error:
        # A program that asked for JSON gets it for a mistake in the options too.
        print(json.dumps({"error": {"code": "bad_usage", "message": error.format_message()}}))
        sys.exit(error.exit_code)
