"""Reads an archive that a stranger made. Nothing is unpacked to disk, and whatever is read has a limit."""

import codecs
import io
import os
import posixpath
import re
import zlib
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import BaseModel, ValidationError

from judge.archive import layout
from judge.errors import BadInput
from judge.games import CaseSet, quote
from judge.games.rules import MIB
from judge.schemas.fields import field_of, reason_of
from judge.schemas.standings import Leaderboard
from judge.schemas.terms import ContestTerms

Model = TypeVar("Model", bound=BaseModel)

_ENCRYPTED = 1
_JUNK_FILES = re.compile(r"(?:^|/)(?:__MACOSX/|(?:\.[^/]*|Thumbs\.db|desktop\.ini)\Z)")
_MOST_BLANK_LINES = 10


class Archive:
    """Every method raises BadInput for what cannot be read. Whether it is true is for `verify` to say."""

    def __init__(self, file: ZipFile) -> None:
        self._zip = file
        members = _members(file)
        self.members = dict(members)
        self.duplicates = [name for name, times in Counter(name for name, _ in members).items() if times > 1]
        _limit("Unpacked, the archive", sum(info.file_size for _, info in members), layout.LARGEST_UNPACKED)
        self.format = found = self._document(layout.MANIFEST, layout.Manifest).format
        if not 1 <= found <= layout.FORMAT:
            advice = " Upgrade Tenguess." if found > layout.FORMAT else ""
            message = f"The archive has format {found}, and this Tenguess reads formats 1 to {layout.FORMAT}.{advice}"
            raise BadInput("unknown_format", message)

    def terms(self) -> ContestTerms:
        return self._document(layout.TERMS, ContestTerms)

    def board(self, case_set: CaseSet) -> Leaderboard:
        board = self._document(layout.board_name(case_set), Leaderboard)
        if len(board.rows) > layout.MOST_ROWS:
            message = f"The {case_set} board has {len(board.rows):,} rows, and the limit is {layout.MOST_ROWS:,}."
            raise BadInput("too_large", message)
        return board

    def entry(self, submission: int) -> layout.EntryRecord:
        return self._document(layout.entry_name(submission), layout.EntryRecord)

    def outcomes(self, submission: int, case_set: CaseSet) -> Generator[layout.CaseRecord, None, None]:
        name = layout.outcomes_name(submission, case_set)
        with self._open(name) as member:
            places = (f"{name}, line {number}" for number in count(1))
            # Thousands of these are open at once, so none may keep its last line in a variable.
            yield from iter(lambda: _next_record(member, places), None)

    def read(self, name: str) -> bytes:
        with self._open(name) as member:
            _limit(name, self.members[name].file_size, layout.LARGEST_DOCUMENT)
            return member.read(self.members[name].file_size + 1)

    def _document(self, name: str, model: type[Model]) -> Model:
        return _parsed(model, self.read(name), name)

    @contextmanager
    def _open(self, name: str) -> Iterator[io.BufferedIOBase]:
        info = self.members.get(name)
        if info is None:
            raise BadInput("bad_archive", f"The archive has no {name}.")
        if info.flag_bits & _ENCRYPTED:
            raise BadInput("bad_archive", f"{name} is locked with a password. Zip the archive without one.")
        # zipfile unpacks the other methods without a bound on memory.
        if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadInput("bad_archive", f"{name} is packed by another method than Deflate. Zip it with that one.")
        with _damage_as_bad_input(f"{name} in the archive is damaged"), self._zip.open(info) as member:
            assert isinstance(member, io.BufferedIOBase)
            yield member


class _IndexLimitedFile(io.BufferedReader):
    """zipfile takes in the whole index at once, and makes an object of each member, before they can be counted."""

    indexed = False

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.indexed:
            _limit("The archive's list of members", size or 0, layout.LARGEST_INDEX)
        return super().read(size)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with ExitStack() as stack:
        try:
            if path.is_dir():
                raise BadInput("bad_archive", f"{path} is a folder. Give the archive's zip file, or zip the folder.")
            file = stack.enter_context(_IndexLimitedFile(io.FileIO(path)))
        except OSError as error:
            raise BadInput("unreadable_file", f"{path} cannot be read: {error.strerror}.") from None
        _limit("The archive", os.fstat(file.fileno()).st_size, layout.LARGEST_ARCHIVE)
        with _damage_as_bad_input("The archive is not a zip file, or it is damaged or cut short"):
            opened = stack.enter_context(ZipFile(file))
        file.indexed = True
        yield Archive(opened)


def _members(file: ZipFile) -> list[tuple[str, ZipInfo]]:
    """By their names in the format, without the top folder and the junk files that a file manager adds."""
    paths = ((info.filename.replace("\\", "/"), info) for info in file.infolist())
    files = [(posixpath.normpath(path), info) for path, info in paths if not path.endswith("/")]
    files = [(name, info) for name, info in files if not _JUNK_FILES.search(name)]
    tops = {name.removesuffix(layout.MANIFEST) for name, _ in files if posixpath.basename(name) == layout.MANIFEST}
    if not tops:
        raise BadInput("bad_archive", f"This zip file is not a contest's archive: it has no {layout.MANIFEST}.")
    if len(tops) > 1:
        raise BadInput("bad_archive", f"This zip file holds {len(tops):,} archives. Zip each on its own.")
    (top,) = tops
    return [(name.removeprefix(top), info) for name, info in files if name.startswith(top)]


def _next_record(member: io.BufferedIOBase, places: Iterator[str]) -> layout.CaseRecord | None:
    for blanks, place in enumerate(places):
        line = member.readline(layout.LONGEST_LINE + 1)
        _limit(place, len(line), layout.LONGEST_LINE)
        if not line:
            break
        if not line.isspace() or blanks == _MOST_BLANK_LINES:
            return _parsed(layout.CaseRecord, line, place)
    return None


def _parsed(model: type[Model], data: bytes, place: str) -> Model:
    try:
        return model.model_validate_json(data.removeprefix(codecs.BOM_UTF8), strict=True)
    except ValidationError as error:
        problem = error.errors()[0]
        field = f", field {quote(field_of(problem['loc']))}" if problem["loc"] else ""
        raise BadInput("bad_archive", f"{place}{field}: {reason_of(problem)}.") from None


def _limit(what: str, size: int, most: int) -> None:
    if size > most:
        raise BadInput("too_large", f"{what} is larger than the limit of {most // MIB:,} MiB.")


@contextmanager
def _damage_as_bad_input(message: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, NotImplementedError) as error:
        raise BadInput("bad_archive", f"{message} ({str(error)[:200] or 'it ends too soon'}).") from None
