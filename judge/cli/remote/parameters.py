"""The arguments and options that several commands for a site share."""

import sys
from typing import Annotated

import typer

from judge.cli.terminal import warn
from judge.errors import BadInput

DEFAULT_LAST = 50
MOST_LISTED = 1_000_000
MAX_TEXT_BYTES = 64 * 1024

Url = Annotated[
    str | None,
    typer.Option("--url", envvar="TENGUESS_URL", help="The site's URL. The default is that of the last login."),
]
Token = Annotated[
    str | None,
    typer.Option("--token", envvar="TENGUESS_TOKEN", help="An API token. The default is the one saved for the site."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the site's response as one JSON object.")]
Slug = Annotated[str, typer.Argument(metavar="CONTEST", help="The contest's slug.")]
SubmissionId = Annotated[int, typer.Argument(metavar="ID", help="The submission's number.")]
Message = Annotated[str, typer.Argument(metavar="TEXT", help="The text, or - to read it from standard input.")]
Last = Annotated[int, typer.Option(min=1, max=MOST_LISTED, metavar="N", help="How many of the newest to show.")]
InRound = Annotated[int | None, typer.Option("--round", min=1, metavar="N", help="Of that past round.")]
Live = Annotated[bool, typer.Option("--live", help="For staff: look behind a freeze.")]
Section = Annotated[str | None, typer.Option("--section", metavar="NAME", help="For staff: one section of the class.")]


def message_text(given: str) -> str:
    if given != "-":
        return given
    from submissions.intake.decoding import decode

    data = sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise BadInput("too_large", f"The text is over {MAX_TEXT_BYTES // 1024} KiB.")
    text, notes = decode(data, "the message as plain text")
    for note in notes:
        warn(note)
    return text
