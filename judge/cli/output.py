"""The consoles that commands print to, and how a command ends on an error."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

import typer
from rich.console import Console
from rich.text import Text

from judge.errors import BadInput, BotRejected
from submissions.errors import ExplainedError, IntakeError, NotABot

console = Console(highlight=False)
errors = Console(stderr=True, highlight=False)

# Escape sequences and direction overrides would let a bot or a name redraw the reader's terminal.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str, style: str = "") -> Text:
    """Somebody else's text, as text: neither markup nor terminal commands."""
    return Text(_UNPRINTABLE.sub("\ufffd", text), style)


def discard_output() -> None:
    """After a write has failed, or Python would try it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def report_error(code: str, message: str, as_json: bool, **details: object) -> None:
    if as_json:
        error = {"code": code, "message": message, **details}
        try:
            print(json.dumps({"error": error}, default=lambda at: at.isoformat().replace("+00:00", "Z")), flush=True)
        except OSError:  # Nobody is reading, but the exit code still tells.
            discard_output()
    else:
        errors.print(Text.assemble(("Error: ", "bold red"), plain(message)), soft_wrap=True)


def fail(code: str, message: str, status: int, as_json: bool = False, **details: object) -> NoReturn:
    report_error(code, message, as_json, **details)
    raise typer.Exit(status)


@contextmanager
def exit_on_error(as_json: bool = False, details: Sequence[str] = ()) -> Iterator[None]:
    """Exits 1 for a bot that does not compile or load, 2 for bad input or a refusal, and 3 for any other failure.

    `details` names the attributes that the JSON also has, if the error has them.
    """
    try:
        yield
    except ExplainedError as error:
        is_input = isinstance(error, BadInput | IntakeError)
        status = 1 if isinstance(error, BotRejected | NotABot) else 2 if is_input else 3
        known = {name: value for name in details if (value := getattr(error, name, None)) is not None}
        fail(error.code, error.message, status, as_json, **known)
