"""LaTeX between dollars in Markdown -> MathML. What is not a sound formula stays as it was typed."""

import html
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_block_dollar

MOST_MATHML = 300_000
"""Characters, for all formulas of a text. Those that follow stay as they were typed."""
MAX_CHARACTERS = 2_000
MAX_LINES = 50
MAX_DEPTH = 50

# Without `style`, `class` and `href`, which LaTeX commands can set.
_ATTRIBUTES = """accent accentunder columnalign columnlines columnspacing depth display displaystyle fence form height
largeop linethickness lspace mathcolor mathvariant maxsize minsize movablelimits notation rowlines rowspacing rspace
scriptlevel separator stretchy voffset width"""
_TAGS = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt mstyle
msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATHML = {tag: set(_ATTRIBUTES.split()) for tag in _TAGS.split()}
"""The tags and attributes that a sanitiser may let through."""

# Pandoc's rule keeps `$5 and $10` as text. This one also keeps PowerShell's `$master.Guess($word)`, and code spans.
_BODY = rf"(?:\\.|[^$`\\]){{1,{MAX_CHARACTERS}}}"
_INLINE = re.compile(
    rf"\$\$(?P<block>{_BODY})\$\$|"
    r"(?!(?<=\d[-\u2013])\$\d)"  # The second price of a range.
    rf"(?<![A-Za-z0-9$])\$(?!\s)(?P<inline>{_BODY})(?<!\s)\$(?=th\b|[^A-Za-z0-9_${{]|\Z)",
    re.DOTALL,
)
_MACRO = re.compile(r"\\(?:def|newcommand|newenvironment|DeclareMathOperator|sideset)")  # These can multiply text.
_block = math_block_dollar(allow_labels=False)


def formulas(parser: MarkdownIt) -> None:
    """A plug-in, for a parser that renders one text."""
    room = MOST_MATHML

    def render(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
        nonlocal room
        token = tokens[index]
        mathml = room > 0 and _as_mathml(token.content, is_block=token.markup == "$$")
        shown = mathml or html.escape(token.markup + token.content + token.markup)
        room -= len(shown)
        return f"<p>{shown}</p>\n" if token.block else shown

    parser.inline.ruler.before("escape", "math_inline", _inline_rule)
    parser.block.ruler.before("fence", "math_block", _block_rule)
    for name in ("math_inline", "math_block"):
        parser.add_render_rule(name, render)


def _inline_rule(state: StateInline, silent: bool) -> bool:
    if not (found := _INLINE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.content, token.markup = found["block"] or found["inline"], "$$" if found["block"] else "$"
    state.pos = found.end()
    return True


def _block_rule(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return _block(state, start, min(end, start + MAX_LINES), silent)


def _as_mathml(latex: str, *, is_block: bool) -> str | None:
    if len(latex) > MAX_CHARACTERS or _MACRO.search(latex) or not _is_whole(latex):
        return None
    if not any(map(str.isalnum, latex)):  # As in `$/$`, or `$$$$` for a price range.
        return None
    try:
        math = convert_to_element(latex, display="block" if is_block else "inline")
        if _depth(math) > MAX_DEPTH:
            return None
        for element in math.iter():
            if element.tag == "mi" and re.match(r"\\[A-Za-z]", element.text or ""):  # An unknown command.
                return None
            # The library writes character references as text, and its own serialiser then unescapes all text.
            element.text = element.text and html.unescape(element.text)
        return tostring(math, encoding="unicode", short_empty_elements=False)
    except Exception:  # Its errors have no common base, and bad input also raises IndexError and StopIteration.
        return None


def _depth(element: Element) -> int:
    return 1 + max(map(_depth, element), default=0)


def _is_whole(latex: str) -> bool:
    plain = re.sub(r"\\.", "", latex)
    return plain.count("{") == plain.count("}") and "$" not in plain
