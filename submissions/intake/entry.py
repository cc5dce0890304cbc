"""An upload, which is a source file, a notebook or a zip -> its main file and the files that go with it."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import IO, Literal

from submissions.errors import IntakeError
from submissions.intake.main_file import choose_main
from submissions.intake.notebooks import is_notebook, read_notebook
from submissions.intake.zips import Member, list_zip
from submissions.languages import extension_of

MIB = 1024 * 1024
SOURCE_BYTES = 256 * 1024


@dataclass(frozen=True)
class EntryLimits:
    source_bytes: int = SOURCE_BYTES
    """Of the main file. Below its default it is a limit on golfing, and so holds for all files together."""
    upload_mib: int = 16
    unpacked_mib: int = 64
    files: int = 500


@dataclass(frozen=True)
class Entry:
    name: str
    """The main file's path among the others, or its own name if it is alone."""
    data: bytes
    """The main file, or a notebook's code."""
    others: Mapping[str, Member] = field(default_factory=dict)
    language: str | None = None
    """A notebook's."""
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return entry_size(self.name, len(self.data), {path: file.size for path, file in self.others.items()})


def entry_size(name: str, size: int, others: Mapping[str, int]) -> int:
    """The bytes that break a tie. With several files their paths count, since a bot can read data from those too."""
    return size + (sum(others.values()) + len("".join((name, *others)).encode()) if others else 0)


def packing(file: IO[bytes], filename: str) -> Literal["zip", "notebook"] | None:
    """None for a plain source file. It leaves `file` at its start."""
    file.seek(0)
    start = file.read(64)
    file.seek(0)
    if re.match(rb"PK[\x03\x05]", start):
        return "zip"
    return "notebook" if is_notebook(filename, start) else None


def open_entry(
    file: IO[bytes], filename: str, limits: EntryLimits, *, main: str | None = None, language: str | None = None
) -> Entry:
    """`main` and `language` choose among a zip's files. `file` must stay open while `others` are read.

    Raises IntakeError.
    """
    size = file.seek(0, io.SEEK_END)
    if not (kind := packing(file, filename)):
        return _within(Entry(filename, file.read(limits.source_bytes + 1)), limits)
    if size > limits.upload_mib * MIB:
        raise _too_large(f"The upload is larger than the limit of {limits.upload_mib} MiB.")
    if kind == "notebook":
        return _within(_from_notebook(filename, file.read()), limits)
    members = _without_top_folder(list_zip(file))
    if len(members) > limits.files:
        raise too_many_files(f"The entry has {len(members):,} files, and the limit is {limits.files:,}.", members)
    if (total := sum(member.size for member in members.values())) > limits.unpacked_mib * MIB:
        raise _too_large(f"The entry unpacks to {total / MIB:,.1f} MiB, and the limit is {limits.unpacked_mib} MiB.")

    def read(path: str) -> Entry:
        if path.lower().endswith(".ipynb") and members[path].size <= limits.upload_mib * MIB:
            return _from_notebook(path, members[path].read())
        if members[path].size > limits.source_bytes:
            raise _too_large(f"The main file, {path}, is larger than the limit of {limits.source_bytes:,} bytes.")
        return Entry(path, members[path].read())

    entry = read(chosen := choose_main(members, lambda path: read(path).data, main, language))
    if entry.language and len(members) > 1:  # Only a notebook's code is kept, and a download must run as it is.
        entry = replace(entry, name=chosen + extension_of(entry.language))
    return _within(
        replace(entry, others={path: members[path] for path in sorted(members.keys() - {chosen, entry.name})}), limits
    )


def _from_notebook(name: str, data: bytes) -> Entry:
    notebook = read_notebook(data)
    return Entry(name, notebook.code.encode(errors="replace"), language=notebook.language, notes=notebook.notes)


def _within(entry: Entry, limits: EntryLimits) -> Entry:
    if len(entry.data) > limits.source_bytes:
        raise _too_large(f"The file is larger than the limit of {limits.source_bytes:,} bytes.")
    if limits.source_bytes < SOURCE_BYTES and entry.size > limits.source_bytes:
        raise _too_large(
            f"The files and their names take {entry.size:,} bytes, over the limit of {limits.source_bytes:,}."
        )
    return entry


def too_many_files(message: str, paths: Iterable[str]) -> IntakeError:
    fullest = Counter(path.partition("/")[0] for path in paths if "/" in path).most_common(1)
    return _too_large(message + "".join(f" The folder with the most is {name}." for name, _ in fullest))


def _too_large(message: str) -> IntakeError:
    return IntakeError("too_large", message)


def _without_top_folder(members: dict[str, Member]) -> dict[str, Member]:
    """`src` and a Python package keep their folders, since modules import each other by those names."""
    while len(tops := {PurePosixPath(path).parts[0] for path in members}) == 1:
        top = f"{tops.pop()}/"
        if not all(path.startswith(top) for path in members) or top == "src/" or f"{top}__init__.py" in members:
            break
        members = {path.removeprefix(top): member for path, member in members.items()}
    return members
