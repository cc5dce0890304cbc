"""A bot's source as HTML, and messages that point into it."""

import re
import time
from collections.abc import Iterator, Mapping
from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String
from pygments.util import ClassNotFound

MOST_COLOURED = 32_000
"""Characters. What follows is shown plain."""
LONGEST_COLOURED_LINE = 2_000
COLOURING_SECONDS = 0.5
MOST_NUMBERED = 10_000
"""Lines. The last holds all the rest."""

# The editor's theme has the same five colours: see code.css.
_COLOURS = (
    (Comment.Preproc, "keyword"),
    (Comment, "comment"),
    (String, "string"),
    (Number, "constant"),
    (Keyword.Constant, "constant"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Function, "entity"),
    (Name.Class, "entity"),
    (Name.Builtin, "entity"),
)
# A single file runs as bot.EXTENSION, and several under entry/. A Java trace names a file without its folder.
# A bare "line 3" is of the main file, unless it follows the name of some other file.
_LINE_REFERENCE = re.compile(
    r"""(?:\bentry/(?P<path>[^"\n:()]{1,200}?\.\w{1,5})|\bbot\.\w{1,4}|(?<=\()(?P<name>\w{1,200}\.java))"""
    r"""(?:", line |, line | line |:|\()(?P<line>\d{1,6})\b|(?<!", )\b[Ll]ine (?P<bare>\d{1,6})\b"""
)


@lru_cache(maxsize=16)
def highlighted(text: str, language: str) -> Markup:
    """For a <pre>. Line 3 has the id `L3`."""
    lines: list[list[str]] = [[]]
    for colour, piece in _pieces(text.removesuffix("\n"), language):
        for index, part in enumerate(piece.split("\n")):
            if index and len(lines) < MOST_NUMBERED:
                lines.append([])
            elif index:
                lines[-1].append("\n")
            if part:
                lines[-1].append(f'<span class="code-{colour}">{escape(part)}</span>' if colour else escape(part))
    return Markup("".join(f'<span class="line" id="L{n}">{"".join(line)}\n</span>' for n, line in enumerate(lines, 1)))


def _pieces(text: str, language: str) -> Iterator[tuple[str, str]]:
    """A lexer cannot be stopped inside a token, so it is given only short lines, and few of them."""
    head, done, deadline = text[:MOST_COLOURED], 0, time.monotonic() + COLOURING_SECONDS
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        yield "", text
        return
    if all(len(line) <= LONGEST_COLOURED_LINE for line in head.split("\n")):
        for _, kind, piece in lexer.get_tokens_unprocessed(head + "\n"):
            if time.monotonic() > deadline or not head.startswith(piece, done):
                break
            done += len(piece)
            yield next((colour for family, colour in _COLOURS if kind[: len(family)] == family), ""), piece
    yield "", text[done:]


def link_lines(message: str, files: Mapping[str, str] | None = None) -> Markup:
    """Each mention of a line of the source becomes a link to it.

    If there are several files, `files` has the URL at which each is shown, by its path and with the main one first.
    """
    html, done = [], 0
    for found in _LINE_REFERENCE.finditer(message):
        if (url := _url_of(found["path"], found["name"], files or {})) is not None:
            link = Markup('<a href="{}#L{}">{}</a>').format(url, int(found["line"] or found["bare"]), found[0])
            html += [escape(message[done : found.start()]), link]
            done = found.end()
    return Markup("").join([*html, escape(message[done:])])


def _url_of(path: str | None, name: str | None, files: Mapping[str, str]) -> str | None:
    if path:
        return files.get(path)
    if name and name != "bot.java":
        return next((url for each, url in files.items() if f"/{each}".endswith(f"/{name}")), None)
    return next(iter(files.values()), "")
