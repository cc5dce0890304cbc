"""The ways in which pages write numbers, times and Markdown. Templates have each as a filter."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from urllib.parse import unquote, urlencode

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from markupsafe import Markup, escape

from judge.contests.languages import language_names
from judge.contests.state import UTC_TIME
from judge.games import Game
from judge.games.rules import KIB, MIB
from judge.schemas.attachments import is_attachment_name, normalised_name, picture_type, url_of
from judge.schemas.specs import MAX_STATEMENT
from judge.web.views.formulas import MATHML, formulas

MOST_IN_LINKS = 4 * MAX_STATEMENT
"""Characters. Each use of a `[name]: url` repeats the URL, so past this they stay as they were typed."""
MOST_CELLS = 5_000
"""In all tables of a text. A short row is filled up to its table's width, so past this they stay as typed."""
_TAGS, _ATTRIBUTES = nh3.ALLOWED_TAGS | set(MATHML), nh3.ALLOWED_ATTRIBUTES | MATHML
_RULE = re.compile(r"[ \t>|:-]+")
_SPECIAL_NAME = re.compile(r"__[a-z]+(?:_[a-z]+){0,3}__")
_OPERAND = re.compile(r"[A-Za-z0-9)\]]")
_TAG_OR_TIME = re.compile(rf"""<(?>(?:[^>"]|"[^"]*")*)>|{UTC_TIME.pattern}""")
_SPANS = ((86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second"))


def markdown(text: str, under: int = 2, slug: str | None = None) -> Markup:
    """`under` is the level of the heading that it stands under. HTML stays text.

    With a contest's `slug`, a bare file name leads to its attachment. Any other picture becomes a link.
    """
    return local_times(_rendered(text, under, slug))


def attachments_in(statement: str) -> list[str]:
    """The names of those that it shows or links to."""
    _, tokens = _parsed(statement, with_formulas=True)
    return list(dict.fromkeys(filter(None, map(_attachment_of, _links(tokens)))))


def excerpt(text: str, length: int) -> Markup:
    """The start of a Markdown text, on one line."""
    plain = _rendered(text, 2, None, with_formulas=False).striptags()
    return local_times(plain if len(plain) <= length else f"{plain[:length].rstrip()}\N{HORIZONTAL ELLIPSIS}")


def local_times(text: str) -> Markup:
    """Escapes plain text. Each time that a message gives in UTC becomes one that is shown in the reader's zone."""

    def as_time(found: re.Match[str]) -> str:
        with suppress(ValueError):
            return time(datetime.fromisoformat(f"{found[1]}Z")) if found[1] else found[0]
        return found[0]

    return Markup(_TAG_OR_TIME.sub(as_time, str(escape(text))))


def _emphasis(state: StateInline, silent: bool) -> bool:
    """People write code without backticks, so `__init__` stays as it is, and `a*b` opens no emphasis."""
    if name := _SPECIAL_NAME.match(state.src, state.pos, state.posMax):
        state.pending += "" if silent else name[0]
        state.pos = name.end()
        return True
    known, follows_operand = len(state.delimiters), state.pos and _OPERAND.match(state.src, state.pos - 1)
    found = emphasis.tokenize(state, silent)
    for delimiter in state.delimiters[known:] if follows_operand else ():
        delimiter.open = False
    return found


def _parsed(text: str, *, with_formulas: bool) -> tuple[MarkdownIt, list[Token]]:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    if with_formulas:
        parser.use(formulas)
    parser.inline.ruler.at("emphasis", _emphasis)
    text = text[:MAX_STATEMENT]  # A form shows its preview again also when it is refused for its length.
    if _table_cells(text) > min(MOST_CELLS, len(text)):
        parser.disable("table")
    tokens = parser.parse(text)
    if sum(len(str(value)) for link in _links(tokens) for value in link.attrs.values()) > MOST_IN_LINKS:
        tokens = parser.disable("reference").parse(text)
    return parser, tokens


def _links(tokens: list[Token]) -> list[Token]:
    """With the pictures."""
    return [child for token in tokens for child in token.children or () if child.type in ("link_open", "image")]


def _attachment_of(link: Token) -> str | None:
    name = normalised_name(unquote(str(link.attrGet("href") or link.attrGet("src")))).removeprefix("./")
    return name if is_attachment_name(name) else None


def _resolve(link: Token, slug: str | None) -> None:
    name = _attachment_of(link) if slug else None
    if slug and name:
        link.attrSet("src" if link.type == "image" else "href", url_of(slug, name))
    if link.type == "image" and not (name and picture_type(name)):
        anchor = Markup('<a href="{}">{}</a>').format(link.attrGet("src"), link.content or name or "picture")
        link.type, link.content = "html_inline", str(anchor)


@lru_cache(maxsize=256)
def _rendered(text: str, under: int, slug: str | None, *, with_formulas: bool = True) -> Markup:
    parser, tokens = _parsed(text, with_formulas=with_formulas)
    for link in _links(tokens):
        _resolve(link, slug)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    top = min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(6, int(token.tag[1]) - top + under + 1)}"
    html = nh3.clean(parser.renderer.render(tokens, parser.options, {}), tags=_TAGS, attributes=_ATTRIBUTES)
    # What scrolls must be in reach of the keyboard.
    return Markup(re.sub('<(pre|math display="block")>', r'<\1 tabindex="0">', html))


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


def rough_size(count: int) -> str:
    if count < 10 * KIB:
        return plural(count, "byte")
    return f"{count / KIB:.0f} KiB" if count < MIB else f"{count / MIB:.1f} MiB"


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def duration(seconds: float) -> str:
    unit, name = next((pair for pair in _SPANS if seconds >= 2 * pair[0]), _SPANS[-1])
    return plural(round(seconds / unit), name)


def places(span: tuple[int, int]) -> str:
    return str(span[0]) if span[0] == span[1] else f"{span[0]}\N{EN DASH}{span[1]}"


def language_name(language: str) -> str:
    return language_names().get(language, language)


def setting(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def play_url(game: Game, settings: Mapping[str, object], hand: str = "") -> str:
    """Of the page to play by hand, with the Master and those of the game's switches that `settings` changes."""
    changed = (
        each for each in game.options if each.is_switch and settings.get(each.name, each.default) != each.default
    )
    query = {each.name: str(not each.default).lower() for each in changed}
    query |= {"master": "adversary"} if settings.get("master") == "adversary" else {}
    query |= {"hand": hand} if hand else {}
    return f"/play/{game.name}?{urlencode(query)}".removesuffix("?")


FILTERS: dict[str, Callable[..., str]] = {
    **{function.__name__: function for function in (markdown, excerpt, local_times, time, rough_size)},
    **{function.__name__: function for function in (share, size, plural, duration, places, language_name, setting)},
    "count": "{:,}".format,
    "cost": "{:.3f}".format,
    "mark": lambda mark: "\u2013" if mark is None else f"{mark:g}",
    "span": "{0[0]:.2f} to {0[1]:.2f}".format,
}
