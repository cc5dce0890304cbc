"""Reads and writes the zip of an entry's files, in bounded memory."""

import io
import re
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import IO
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from submissions.errors import IntakeError

PIECE_BYTES = 256 * 1024
LARGEST_DIRECTORY = 1024 * 1024
"""Bytes of a zip's table of contents, which hold about 10,000 names."""
LONGEST_PATH = 200
"""Bytes."""

_LITTER = re.compile(r"\..+|__MACOSX|__pycache__|(?i:thumbs\.db|desktop\.ini)|.*(?:~|\.pyc)|#.*#|~\$.*|Icon\r")
_TOOL_FOLDER_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNIX = 3


@dataclass(frozen=True)
class Member:
    """A file that is read only when it is needed."""

    size: int
    pieces: Callable[[], Iterable[bytes]]
    """Its content, PIECE_BYTES at a time. Raises IntakeError."""

    def read(self) -> bytes:
        return b"".join(self.pieces())

    @classmethod
    def of(cls, data: bytes) -> "Member":
        return cls(len(data), lambda: (data[at : at + PIECE_BYTES] for at in range(0, len(data), PIECE_BYTES)))


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name was left by the system, an editor or a tool. Hidden files all count."""
    return bool(_LITTER.fullmatch(name))


def is_tool_folder(names: Iterable[str]) -> bool:
    """Whether a folder that holds these is a virtual environment or a build cache."""
    return any(name in _TOOL_FOLDER_MARKS for name in names)


def list_zip(file: IO[bytes]) -> dict[str, Member]:
    """By path, without litter. `file` must stay open while they are read. Raises IntakeError."""
    with _explained():
        archive = ZipFile(_ShortReads(file))
    listed = [(_parts(info), info) for info in archive.infolist() if not info.filename.endswith(("/", "\\"))]
    tool_folders = {parts[:-1] for parts, _ in listed if is_tool_folder(parts[-1:])}
    tool_folders -= {each for each in tool_folders if all(parts[: len(each)] == each for parts, _ in listed)}
    members = {}
    for parts, info in listed:
        if any(map(is_litter, parts)) or any(parts[:depth] in tool_folders for depth in range(len(parts))):
            continue
        path = "/".join(parts)
        _check(path, info)
        if path in members:
            raise _bad(path, "is there twice")
        members[path] = Member(info.file_size, partial(_pieces, archive, info))
    for path in members:
        if any(path[: slash.start()] in members for slash in re.finditer("/", path)):
            raise _bad(path, "is in a folder that is also a file")
    return members


def write_zip(archive: ZipFile, members: Mapping[str, Member]) -> None:
    """Piece by piece, and with a fixed date, so that the same files give the same bytes."""
    for path, member in members.items():
        info = ZipInfo(path)
        info.create_system, info.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
        info.compress_type = ZIP_DEFLATED
        with archive.open(info, "w") as file:
            file.writelines(member.pieces())


def _parts(info: ZipInfo) -> tuple[str, ...]:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so.
            name = name.encode("cp437").decode()
    name = normalize("NFC", name).replace("\\", "/")  # Windows PowerShell writes backslashes.
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if not parts or ".." in parts or re.match("/|[A-Za-z]:", name):
        raise _bad(name, "is outside the zip's folder")
    return parts[:LONGEST_PATH]


def _check(path: str, info: ZipInfo) -> None:
    if len(path.encode()) > LONGEST_PATH:
        raise _bad(path, f"has a path of over {LONGEST_PATH} bytes")
    if _UNPRINTABLE.search(path):
        raise _bad(path, "has a control character in its name")
    if stat.S_IFMT(info.external_attr >> 16) not in (0, stat.S_IFREG):
        raise _bad(path, "is a link or a device. Put the file itself in its place")
    if info.flag_bits & _ENCRYPTED:
        raise _bad(path, "is encrypted. Zip it without a password")
    # zipfile unpacks the other methods with no bound on memory.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise _bad(path, "is packed by a method other than Deflate. Zip it with the default method")


def _bad(path: str, problem: str) -> IntakeError:
    return IntakeError("bad_zip", f"In the zip, {path[:LONGEST_PATH]!r} {problem}.")


def _pieces(archive: ZipFile, info: ZipInfo) -> Iterator[bytes]:
    """zipfile stops at the size that the zip declares, and then checks the CRC."""
    with _explained(), archive.open(info) as file:
        yield from iter(partial(file.read, PIECE_BYTES), b"")
        if file.tell() != info.file_size:
            raise BadZipFile(f"{info.filename!r} is shorter than it says")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError) as error:
        raise IntakeError("bad_zip", f"The zip is damaged or incomplete ({ascii(str(error)[:200])[1:-1]}).") from None


class _ShortReads(io.RawIOBase):
    """ZipFile reads the table of contents in one call and makes an object of each name. This refuses a huge one."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > LARGEST_DIRECTORY:
            message = "The zip lists many thousands of files. Leave out folders such as .git, venv and node_modules."
            raise IntakeError("too_large", message)
        return self._file.read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_SET and not 0 <= offset < 2**40:
            raise BadZipFile("it points outside itself")
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def seekable(self) -> bool:
        return True
