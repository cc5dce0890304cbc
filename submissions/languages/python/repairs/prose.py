"""Removes text that is not Python: the comments of other languages, and lines of plain prose.

This cannot use tokens, which a quote or a bracket in such text would throw out.
"""

import keyword
import re
from functools import cache

from submissions.languages import Repaired, get_language

_WIDE_PUNCTUATION = "\uff0c\uff1a\uff1b\u3001\u3002"
_NEIGHBOURS = re.compile(r"\b([^\W\d]\w*+)[ \t]++(?=([^\W\d]\w*+))")
_KEYWORDS = frozenset((*keyword.kwlist, *keyword.softkwlist, "type", "print", "exec"))
_MOST_NAMED = 10


@cache
def _pieces() -> re.Pattern[str]:
    syntax = get_language("python").syntax
    starts = rf"^[ \t]*+(?:(?P<slash>/(?=[/*]))|(?P<words>\w[\w \t,.:{_WIDE_PUNCTUATION}]*+))"
    return re.compile(
        rf"{starts}|(?P<open>[(\[{{])|(?P<close>[)\]}}])|\\\n[ \t]*+[/\w]?|#.*|{'|'.join(syntax.strings)}", re.M
    )


def drop_prose(text: str) -> Repaired:
    kept: list[str] = []
    prose_lines: list[str] = []
    comments = False
    done = position = depth = 0
    line = 1
    while piece := _pieces().search(text, position):
        position = piece.end()
        depth = max(0, depth + (piece.lastgroup == "open") - (piece.lastgroup == "close"))
        # In brackets, a line may start with a floor division or with anything else.
        if depth or not (piece["slash"] or (piece["words"] and _is_prose(piece))):
            continue
        is_block = bool(piece["slash"]) and text[position] == "*"
        end = re.compile(r"\*/[ \t]*+|\Z" if is_block else r"$", re.M).search(text, position + is_block)
        assert end  # Both patterns match at the end of the text.
        position = end.end()
        kept += [text[done : piece.start()], "\n" * text.count("\n", piece.start(), position)]
        line += kept[-2].count("\n")
        comments |= bool(piece["slash"])
        prose_lines += [] if piece["slash"] else [str(line)]
        line, done = line + len(kept[-1]), position
    notes = ["Comments written with // or /* */ were ignored."] if comments else []
    if prose_lines:
        notes.append(f"Lines of prose, which Python cannot read, were ignored: {', '.join(prose_lines[:_MOST_NAMED])}.")
    return Repaired("".join((*kept, text[done:])), tuple(notes))


def _is_prose(piece: re.Match[str]) -> bool:
    """Strict, because a misspelt statement such as `retrun best` must stay an error."""
    words = piece["words"]
    if re.split(r"\W", words, maxsplit=1)[0] in _KEYWORDS:
        return False
    if words.endswith(("http:", "https:")) and piece.string.startswith("//", piece.end()):
        return True
    side_by_side = any(_KEYWORDS.isdisjoint(pair) for pair in _NEIGHBOURS.findall(words))
    if words[0].isascii():
        return side_by_side and piece.start() == piece.start("words") and len(words.split()) > 2
    is_whole_line = piece.string[piece.end() : piece.end() + 1] in ("", "\n")
    return is_whole_line and (side_by_side or any(mark in words for mark in f",{_WIDE_PUNCTUATION}"))
