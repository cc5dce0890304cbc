"""The ways in which pages write numbers, times and Markdown. Templates have each as a filter."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from judge.games.rules import KIB, MIB
from judge.schemas.specs import MAX_STATEMENT

MOST_IN_LINKS = 4 * MAX_STATEMENT
"""Characters. Each use of a `[name]: address` repeats the address, so past this they stay as they were typed."""
MOST_CELLS = 5_000
"""In all tables of a text. A short row is filled up to its table's width, so past this they stay as typed."""
_RULE = re.compile(r"[ \t>|:-]+")
_SPANS = ((86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second"))


@lru_cache(maxsize=256)
def markdown(text: str, under: int = 2) -> Markup:
    """`under` is the level of the heading that it stands under. HTML stays text, and a picture becomes a link."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
    text = text[:MAX_STATEMENT]  # A form shows its preview again also when it is refused for its length.
    if _table_cells(text) > min(MOST_CELLS, len(text)):
        parser.disable("table")
    tokens = parser.parse(text)
    links = (child.attrs for token in tokens for child in token.children or () if child.type == "link_open")
    if sum(len(str(value)) for link in links for value in link.values()) > MOST_IN_LINKS:
        tokens = parser.disable("reference").parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    top = min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(6, int(token.tag[1]) - top + under + 1)}"
    html = nh3.clean(parser.renderer.render(tokens, parser.options, {}))
    return Markup(html.replace("<pre>", '<pre tabindex="0">'))  # What scrolls must be in reach of the keyboard.


def _table_cells(text: str) -> int:
    """At most. A table runs from its row of dashes to the next blank line."""
    cells = width = 0
    for line in re.split(r"\r\n?|\n", text):
        if not line.strip(" \t"):
            width = 0
        elif _RULE.fullmatch(line):
            width = max(width, len(re.findall("-+", line)))
        cells += width
    return cells


def time(moment: datetime, relative: bool = False) -> Markup:
    """In UTC, until site.js puts it in the reader's zone. `relative` then writes "in 2 hours" or "3 days ago"."""
    written = f"{moment.day} {moment:%b %Y, %H:%M} UTC"
    return Markup('<time datetime="{}"{}>{}</time>').format(
        moment.isoformat(timespec="seconds"), " data-relative" * relative, written
    )


def share(part: int, whole: int) -> str:
    """Rounded down, so that 100% means every case."""
    return f"{1000 * part // whole / 10:g}%"


def size(count: int) -> str:
    unit, name = next(pair for pair in ((MIB, "MiB"), (KIB, "KiB"), (1, "bytes")) if count % pair[0] == 0)
    return f"{count // unit:,} {name}"


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def duration(seconds: float) -> str:
    unit, name = next((pair for pair in _SPANS if seconds >= 2 * pair[0]), _SPANS[-1])
    return plural(round(seconds / unit), name)


def places(span: tuple[int, int]) -> str:
    return str(span[0]) if span[0] == span[1] else f"{span[0]}\N{EN DASH}{span[1]}"


FILTERS: dict[str, Callable[..., str]] = {
    **{function.__name__: function for function in (markdown, time, share, size, plural, duration, places)},
    "count": "{:,}".format,
    "cost": "{:.3f}".format,
    "span": "{0[0]:.2f} to {0[1]:.2f}".format,
}
