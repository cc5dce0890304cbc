"""The files that commands read and write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING

from judge.errors import BadInput

if TYPE_CHECKING:
    from submissions.intake.entry import EntryLimits

_IN_MEMORY_BYTES = 1024 * 1024


def read_file(path: Path, limit: int) -> bytes:
    """At most one byte more than `limit`, which is enough for the caller to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise _unreadable(path, error) from None


@contextmanager
def open_bot(path: Path, limits: "EntryLimits") -> Iterator[tuple[IO[bytes], str]]:
    """The file to judge, and its name. A folder is zipped."""
    from submissions.intake.folders import zip_folder

    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as file:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir can raise.
            try:
                zip_folder(path, file, limits)
            except OSError as error:
                raise _unreadable(error.filename or path, error) from None
            yield file, f"{path.resolve().name}.zip"
        else:
            file.write(read_file(path, limits.upload_mib * 2**20))
            yield file, path.name


def read_bot_to_send(path: Path) -> tuple[str, bytes]:
    from submissions.intake.entry import EntryLimits

    with open_bot(path, limits := EntryLimits()) as (file, name):
        file.seek(0)
        data = file.read()
    if len(data) > limits.upload_mib * 2**20:
        raise BadInput("too_large", f"{path} is too large: no site takes an upload of over {limits.upload_mib} MiB.")
    return name, data


def _unreadable(path: Path | str, error: OSError) -> BadInput:
    return BadInput("unreadable_file", f"{path} cannot be read: {error.strerror}.")


@contextmanager
def new_file(path: Path, *, overwrite: bool = False, private: bool = False) -> Iterator[IO[bytes]]:
    """Is made before the block runs. If that fails, nothing is left of it, and a file that it would replace stays."""
    if overwrite and os.path.lexists(path) and not os.path.isfile(path):  # noqa: PTH113 - Path.is_file can raise.
        raise BadInput("unwritable_file", f"{path} is not a plain file, and was left alone.")
    draft = path.with_name(f".tenguess-{token_hex(8)}") if overwrite else path
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
            if overwrite:
                draft.replace(path)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
    except FileExistsError:
        raise BadInput("file_exists", f"{path} already exists, and was left alone. Give another name.") from None
    except OSError as error:
        raise BadInput("unwritable_file", f"{path} cannot be written: {error.strerror}.") from None
