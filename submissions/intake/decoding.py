"""Bytes as people save them -> text."""

import codecs
import re

from submissions.errors import IntakeError

# Unicode, and the code pages in which Windows saves text. A short file would fit many others by chance.
_ENCODINGS = {
    "ascii": "ASCII",
    **{f"utf-{kind}": f"UTF-{kind[:2]}" for kind in ("8", "16", "16-le", "16-be", "32", "32-le", "32-be")},
    **{f"cp{page}": f"Windows-{page}" for page in (874, *range(1250, 1259))},
    **{"cp932": "Shift JIS", "cp949": "Windows-949", "gb18030": "GBK", "big5hkscs": "Big5"},
}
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
# The code pages of Latin scripts share many letters, so a word with one from outside Latin-1 shows a wrong guess best.
_SAMPLES = [re.compile(rf"\w{{0,15}}[^\x00-{last}]\w{{0,15}}") for last in ("\xff", "\x7f")]
_LINE_END = re.compile(r"\r{1,2}\n|\r")  # CR CR LF is what converting a Windows file twice leaves.


def decode(data: bytes, wanted: str) -> tuple[str, list[str]]:
    """The text of a file, with LF line ends and no NUL, and notes on how it was read.

    `wanted` completes the sentence "Send ..." in the error for a file that is empty or is not text.
    """
    for signature, found in _FORMATS:
        if re.match(signature, data, re.DOTALL):
            raise IntakeError("not_text", f"The file is {found}, not plain text. Send {wanted}.")
    text, notes = _characters(data.removeprefix(codecs.BOM_UTF8))
    # A stray control character in a comment is harmless; random bytes hold about one in ten.
    if len(_CONTROL.findall(text)) > max(2, len(text) // 25):
        raise IntakeError("not_text", f"The file holds binary data, not plain text. Send {wanted}.")
    if "\0" in text:
        notes.append("NUL characters were removed.")
    text = text.replace("\0", "").lstrip("\ufeff").removesuffix("\x1a")
    if not text.strip():
        raise IntakeError("empty_file", f"The file is empty. Send {wanted}.")
    return _LINE_END.sub("\n", text), notes


def preload_detection() -> None:
    """chardet loads 20 MiB of models at its first call, in each thread or fork that makes one before it is done."""
    _characters(b"caf\xe9")


def _characters(data: bytes) -> tuple[str, list[str]]:
    import chardet  # It is slow to load, and most commands read no file.

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, compat_names=False)
    encoding = found["encoding"] or "utf-8"  # None is for what looks binary, which `decode` judges itself.
    text = data.decode(encoding, errors="replace")
    if text.encode() == data:
        return text, []
    note = f"The file was read as {_ENCODINGS[encoding]}"
    if encoding.startswith("utf") or not (sample := _SAMPLES[0].search(text) or _SAMPLES[1].search(text)):
        return text, [f"{note}."]
    return text, [f"{note}, which gives {sample[0]!r}. If any letter is wrong, save it as UTF-8."]
