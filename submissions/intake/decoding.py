"""Bytes as people save them -> text."""

import codecs
import re
from contextlib import suppress

from submissions.errors import IntakeError

_MARKS = (
    # UTF-32's little-endian mark starts with UTF-16's, so it comes first.
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_FORMATS = (
    (rb"PK[\x03\x05]", "a zip archive (or an Office document, or a jar)"),
    (rb"\x1f\x8b|\xfd7zXZ|BZh\d1AY|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd", "a compressed archive"),
    (rb".{257}ustar(?:\0|  \0)", "a tar archive"),
    (rb"\x7fELF|MZ.\0|\xca\xfe\xba\xbe|\xcf\xfa\xed\xfe|..\r\n\0\0\0\0", "a compiled program"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture"),
    (rb"%PDF-", "a PDF document"),
    (rb"\{\\rtf", "a rich text (RTF) document"),
    (rb"\xd0\xcf\x11\xe0", "an Office document"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNDECODED = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(128, 256)}
_LINE_END = re.compile(r"\r{1,2}\n|\r")  # CR CR LF is what converting a Windows file twice leaves.


def decode(data: bytes, wanted: str) -> tuple[str, list[str]]:
    """The text of a file, with LF line ends and no NUL, and notes on how it was read.

    `wanted` completes the sentence "Send ..." in the error for a file that is empty or is not text.
    """
    for signature, found in _FORMATS:
        if re.match(signature, data, re.DOTALL):
            raise IntakeError("not_text", f"The file is {found}, not plain text. Send {wanted}.")
    text, notes = _characters(data)
    # A stray control character in a comment is harmless; random bytes hold about one in ten.
    if len(_CONTROL.findall(text)) > max(2, len(text) // 25):
        raise IntakeError("not_text", f"The file holds binary data, not plain text. Send {wanted}.")
    if "\0" in text:
        notes.append("NUL characters were removed.")
    text = text.replace("\0", "").lstrip("\ufeff").removesuffix("\x1a")
    if not text.strip():
        raise IntakeError("empty_file", f"The file is empty. Send {wanted}.")
    return _LINE_END.sub("\n", text), notes


def _characters(data: bytes) -> tuple[str, list[str]]:
    if encoding := _wide_encoding(data):
        return data.decode(encoding, errors="replace"), [f"The file was read as {encoding[:6].upper()}."]
    with suppress(UnicodeDecodeError):
        return data.decode(), []
    text = data.decode(errors="surrogateescape").translate(_UNDECODED)
    return text, ["Some bytes are not UTF-8, and were read as Windows-1252."]


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows itself by a NUL in every other byte of its ASCII characters.
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4 and min(even, odd) <= len(data) // 50:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
