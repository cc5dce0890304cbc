"""The commands for a statement's attachments."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judge.cli.remote.files import new_file
from judge.cli.remote.parameters import Slug
from judge.cli.remote.site_command import Call, site_command
from judge.cli.terminal import say, table
from judge.errors import BadInput

if TYPE_CHECKING:
    from judge.schemas.attachments import AttachmentInfo

Name = Annotated[str, typer.Argument(help="The attachment's file name.")]

app = typer.Typer()


@site_command(app)
def attach(
    call: Call, contest: Slug, paths: Annotated[list[Path], typer.Argument(metavar="FILE...", readable=False)]
) -> None:
    """Attach pictures or files to the statement. Each replaces the one with its name."""
    upload_attachments(call, contest, read_attachments(paths))
    _show(call, call.client.organise(contest).attachments())


@site_command(app)
def detach(call: Call, contest: Slug, name: Name) -> None:
    """Remove an attachment."""
    _show(call, call.client.organise(contest).detach(name))


@site_command(app, anonymous=True)
def attachments(call: Call, contest: Slug) -> None:
    """List the statement's attachments."""
    _show(call, call.client.organise(contest).attachments())


@site_command(app, anonymous=True)
def download(
    call: Call,
    contest: Slug,
    name: Name,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", readable=False, help="Where to write it.")
    ] = None,
) -> None:
    """Save one of the statement's attachments."""
    path = output or Path(Path(name).name)
    with new_file(path) as file:
        call.client.organise(contest).download_attachment(name, file)
    call.output({"file": str(path)}, lambda: say(f"Wrote {path}."))


def read_attachments(paths: Iterable[Path]) -> dict[str, bytes]:
    """By name. They are checked here too, so that a bad one stops a command before it has changed anything."""
    from judge.games.rules import MIB
    from judge.schemas.attachments import MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS, MAX_TOTAL_BYTES, checked_attachment

    found: dict[str, bytes] = {}
    for path in paths:
        try:
            with path.open("rb") as file:
                content = file.read(MAX_ATTACHMENT_BYTES + 1)
        except OSError as error:
            raise BadInput("unreadable_file", f"Cannot read {str(path)[:200]!r}: {error.strerror}.") from None
        if found.setdefault(name := checked_attachment(path.name, content), content) != content:
            raise BadInput("bad_attachment", f"Two different files are called {name!r}.")
        if len(found) > MAX_ATTACHMENTS or sum(map(len, found.values())) > MAX_TOTAL_BYTES:
            limit = f"{MAX_ATTACHMENTS} attachments, of {MAX_TOTAL_BYTES // MIB} MiB together"
            raise BadInput("too_many_attachments", f"A contest has at most {limit}.")
    return found


def upload_attachments(call: Call, contest: str, files: Mapping[str, bytes]) -> list[str]:
    """Returns the names of those that the site did not have as they are."""
    organiser = call.client.organise(contest)
    stored = {each.name: each.sha256 for each in organiser.attachments()} if files else {}
    changed = [name for name, content in files.items() if stored.get(name) != sha256(content).hexdigest()]
    for name in changed:
        organiser.attach(name, files[name])
    return changed


def _show(call: Call, found: "Sequence[AttachmentInfo]") -> None:
    rows = [{"Name": each.name, "Bytes": f"{each.size:,}"} for each in found]
    call.output({"attachments": found}, lambda: table(rows, "Nothing is attached.", left=("Name",)))
