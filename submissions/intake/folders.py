"""Packs a folder as the zip that a site would be sent, so that `run` and `submit` treat it alike."""

import os
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from submissions.errors import IntakeError
from submissions.intake.entry import MIB, EntryLimits, too_many_files
from submissions.intake.zips import Member, is_litter, is_tool_folder, write_zip

MOST_FOLDERS = 10_000


def zip_folder(folder: Path, into: IO[bytes], limits: EntryLimits) -> None:
    """Links are followed. Equal folders give equal zips. Raises IntakeError and OSError."""
    top = folder.resolve().name
    with ZipFile(into, "w") as archive:
        for path in _files(folder, limits):
            name = Path("entry" if is_litter(top) else top, path.relative_to(folder)).as_posix()
            write_zip(archive, {os.fsencode(name).decode(errors="replace"): Member.of(path.read_bytes())})


def _files(folder: Path, limits: EntryLimits) -> list[Path]:
    def fail(error: OSError) -> None:
        raise error

    found: list[Path] = []
    for count, (parent, folders, names) in enumerate(os.walk(folder, onerror=fail, followlinks=True)):
        if count and is_tool_folder(names):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not is_litter(name))
        found += filter(Path.is_file, (Path(parent, name) for name in sorted(names) if not is_litter(name)))
        if len(found) > limits.files or count > MOST_FOLDERS:
            message = f"{folder} holds more than the limit of {limits.files:,} files or folders."
            raise too_many_files(message, (path.relative_to(folder).as_posix() for path in found))
    if (total := sum(path.stat().st_size for path in found)) > limits.unpacked_mib * MIB:
        largest = max(found, key=lambda path: path.stat().st_size)
        message = f"{folder} holds {total / MIB:,.1f} MiB, and the limit is {limits.unpacked_mib} MiB."
        raise IntakeError("too_large", f"{message} Its largest file is {largest}.")
    return found
