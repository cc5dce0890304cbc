"""The backup's format. Old backups are read for ever: a change needs a new FORMAT, beside this one.

It is gzip around lines of JSON: a header; for each table an object, and then an array for each row; and at the end the
SHA-256 of all the lines before. gzip's own check would not survive unpacking, which some browsers do unasked.
"""

import codecs
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import chain
from typing import IO, Any, Literal

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from judge.errors import BadInput, JudgeFailure

FORMAT = 1
MAX_LINE_BYTES = 64 * 1024 * 1024
_OTHER_FILES = {
    b"SQLite format": "It is a SQLite database: run `tenguess backup` on its data folder to get one.",
    b"PK\x03\x04": "It is a zip file, such as a contest's archive.",
    codecs.BOM_UTF16_LE: "It was saved as UTF-16 text, as by the `>` of Windows PowerShell.",
}


class Header(BaseModel):
    tenguess_backup: Literal[1] = 1
    revision: str
    """The last migration that the database had."""
    made_at: AwareDatetime


class TableHeader(BaseModel):
    """The start of a table's rows."""

    table: str
    columns: list[str]
    last_id: int = Field(ge=0, lt=2**63)
    """The highest that was ever handed out, which may be that of a deleted row."""


Row = list[Any]


def write_stream(file: IO[bytes], header: Header, items: Iterable[TableHeader | Row]) -> None:
    digest = sha256()
    # Most of a large database is compressed already, and only has its base64 to lose.
    with gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0) as packed:
        for item in chain([header], items):
            text = item.model_dump_json() if isinstance(item, BaseModel) else json.dumps(item, separators=(",", ":"))
            line = f"{text}\n".encode()
            if len(line) > MAX_LINE_BYTES:
                raise JudgeFailure("row_too_large", f"A row is over a backup's limit of {MAX_LINE_BYTES >> 20} MiB.")
            digest.update(line)
            packed.write(line)
        packed.write(_last_line(digest.hexdigest()))


def read_stream(file: IO[bytes]) -> tuple[Header, Iterator[TableHeader | Row]]:
    """From the file's start. Nothing that is read can be trusted until the iterator has ended without an error."""
    lines = _lines(file)
    first = next(lines, b"")
    if not first.startswith(b'{"tenguess_backup":'):
        hint = next((hint for start, hint in _OTHER_FILES.items() if first.startswith(start)), "")
        raise BadInput(
            "not_a_backup", f"The file is not a Tenguess backup. {hint if first else 'It is empty.'}".strip()
        )
    fields = _parse(first)
    if isinstance(fields["tenguess_backup"], int) and fields["tenguess_backup"] > FORMAT:
        raise too_new()
    try:
        return Header.model_validate(fields), _items(first, lines)
    except ValidationError:
        raise damaged("its header cannot be read") from None


def damaged(cause: str) -> BadInput:
    return BadInput("backup_damaged", f"The backup is damaged: {cause}. Nothing was restored.")


def too_new() -> BadInput:
    return BadInput("backup_newer", "The backup was made by a newer Tenguess. Upgrade this one to restore it.")


def _items(first: bytes, lines: Iterator[bytes]) -> Iterator[TableHeader | Row]:
    digest = sha256(first)
    for line in lines:
        if line.startswith(b'{"sha256":'):
            if line != _last_line(digest.hexdigest()):
                raise damaged("its checksum is wrong")
            if next(lines, None) is not None:
                raise damaged("something follows its end")
            return
        digest.update(line)
        item = _parse(line)
        try:
            yield item if isinstance(item, list) else TableHeader.model_validate(item)
        except ValidationError:
            raise damaged("a table's header cannot be read") from None
    raise damaged("it is cut short")


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """As they were written, whatever an editor has done to the line ends of an unpacked copy."""
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file
    try:
        while line := source.readline(MAX_LINE_BYTES + 1):
            if len(line) > MAX_LINE_BYTES:
                raise damaged(f"a line is longer than {MAX_LINE_BYTES >> 20} MiB")
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                yield line + b"\n"
    except EOFError:
        raise damaged("it is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise damaged("it cannot be unpacked") from None
    except OSError as error:
        raise BadInput("unreadable_file", f"Cannot read the backup: {error.strerror}.") from None


def _parse(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise damaged("a line is cut short or garbled") from None


def _last_line(digest: str) -> bytes:
    return f'{{"sha256":"{digest}"}}\n'.encode()
