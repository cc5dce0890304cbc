"""The commands `backup` and `restore`."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from judge.cli.admin.server import Data, settings_for
from judge.cli.output import discard_output
from judge.cli.terminal import say
from judge.errors import BadInput

if TYPE_CHECKING:
    from judge.settings import Settings

PIPE = "-"

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A new file, or - for standard output.")],
    data: Data = None,
) -> None:
    """Save the whole database to a file, while the site runs. The file holds the contests' keys."""
    with settings_for(data=data) as settings:
        from judge.store.backups.dump import back_up, private_file
        from judge.store.database import SQLITE_FILE, Database

        url = settings.database_url or f"sqlite:///{settings.data / SQLITE_FILE}"
        if url.startswith("sqlite:///") and not os.path.lexists(path := url.removeprefix("sqlite:///")):
            message = f"There is no database at {path}. Give the site's --data, or its TENGUESS_DATABASE_URL."
            raise BadInput("no_database", message)
        with closing(Database(settings)) as database, _to_pipe() if file == PIPE else private_file(Path(file)) as out:
            back_up(database, out)
        if file != PIPE:
            say(f"Saved {file} ({Path(file).stat().st_size:,} bytes). Keep it private: it holds keys.")


@app.command()
def restore(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A backup, or - for standard input.")],
    data: Data = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what the database holds, after saving it in the data folder.")
    ] = False,
) -> None:
    """Load a backup into an empty database, SQLite or PostgreSQL: all of it or nothing."""
    with settings_for(data=data) as settings:
        from judge.contests.privacy.deletion import delete_again
        from judge.store.backups.restore import restore as restore_backup

        with _seekable(file, settings) as source:
            done = restore_backup(settings, source, replace=replace, delete_account=delete_again)
        say(f"Restored the backup of {done.made_at:%Y-%m-%d %H:%M:%S %Z}.")
        if done.released:
            say(f"Batches that were being played, and are back in the queue: {done.released:,}.")
        if done.kept.new_passwords:
            say(f"These accounts keep the passwords that they have now: {', '.join(done.kept.new_passwords)}.")
        if done.kept.lowered:
            say(f"These accounts have had another role, so check it: {', '.join(done.kept.lowered)}.")
        if done.kept.deleted:
            say(f"Accounts deleted since the backup, and now deleted again: {len(done.kept.deleted):,}.")
        if done.replaced:
            say(f"What the database held before is saved as {done.replaced}")


@contextmanager
def _to_pipe() -> Iterator[IO[bytes]]:
    if sys.stdout.isatty():
        raise BadInput("bad_usage", "A backup is not written to a terminal. Give a file's name, or a pipe.")
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        discard_output()
        raise BadInput("unwritable_file", f"The backup was cut short: {error.strerror}.") from None


@contextmanager
def _seekable(name: str, settings: "Settings") -> Iterator[IO[bytes]]:
    """A backup is read twice, so a pipe is copied: to the data folder, as the system's own may be in memory."""
    from judge.settings import prepare_data_folder

    with ExitStack() as stack:
        try:
            file: IO[bytes] = sys.stdin.buffer if name == PIPE else stack.enter_context(Path(name).open("rb"))
            if file.isatty():
                raise BadInput("bad_usage", "A backup is not read from a terminal. Give a file's name, or a pipe.")
            if not file.seekable():
                prepare_data_folder(settings)
                pipe, file = file, stack.enter_context(tempfile.TemporaryFile(dir=settings.data))
                shutil.copyfileobj(pipe, file)
                file.flush()
        except OSError as error:
            raise BadInput("unreadable_file", f"Cannot read {name}: {error.strerror}.") from None
        yield file
