"""The consoles that commands print to."""

import json
import os
import re
from typing import NoReturn

import typer
from rich.console import Console
from rich.text import Text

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


def fail(code: str, message: str, status: int, as_json: bool = False) -> NoReturn:
    if as_json:
        try:
            print(json.dumps({"error": {"code": code, "message": message}}), flush=True)
        except OSError:  # Nobody is reading, but the exit code still tells.
            discard_output()
    else:
        errors.print(Text.assemble(("Error: ", "bold red"), plain(message)), soft_wrap=True)
    raise typer.Exit(status)
