"""Finding a text in an answer, however it is dressed."""

import html
import re
from functools import cache
from io import BytesIO
from zipfile import ZipFile

_TAG = re.compile(r"<[^<>]*>")
_JOINS = re.compile(r"^data:|\\[nrt]", re.MULTILINE)  # What an event or a JSON string puts between two lines.
_SIGNS = bytes(byte for byte in range(128) if not chr(byte).isalnum())


def squeeze(data):
    """Without case, spaces and punctuation: `A b-c` and `["a", "b", "c"]` are both `abc`."""
    return (data.encode() if isinstance(data, str) else data).translate(None, _SIGNS).lower()


def unpacked(body):
    """The body, or the names and contents of the files in it."""
    if not body.startswith(b"PK"):
        return [body]
    with ZipFile(BytesIO(body)) as archive:
        return [part for name in archive.namelist() for part in (name.encode(), *unpacked(archive.read(name)))]


def _readings(data):
    data = data.replace(b"/cases?set=", b"/cases?")  # Squeezed, a link to a set would read as its results do in JSON.
    yield data
    if b"<" in data or b"\\" in data or b"&" in data:
        yield html.unescape(_TAG.sub("", _JOINS.sub("", data.decode(errors="replace"))))


def searcher(canaries):
    """From {name: texts}, a function that gives the names of those that an answer holds any text of."""
    needles = [(name, squeeze(text)) for name, texts in canaries.items() for text in texts]

    @cache
    def within(data):
        text = b" ".join(squeeze(reading) for part in unpacked(data) for reading in _readings(part))
        return frozenset(name for name, needle in needles if needle in text)

    return lambda answer: within(answer.body).union(*map(within, answer.headers.values()))
