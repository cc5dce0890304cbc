"""Repairs for text that was copied from a page or a chat. Each keeps line numbers, and spares comments and strings."""

import re
from typing import NamedTuple

from submissions.languages import Language, Repaired

_FENCE = re.compile(r"^[ \t\u00a0\u200b\ufeff]{0,8}(?P<ticks>`{3,}+|~{3,}+)[ \t]*+(?P<label>[\w+#-]*+)[^`\n]*+$", re.M)
_LOOKALIKES = (
    ("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad", "", "Zero-width characters were removed."),
    (
        "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u3000",
        " ",
        "No-break and other special spaces were read as spaces.",
    ),
    ("\u201c\u201d", '"', "Curly double quotes were read as straight ones."),
    ("\u2018\u2019", "'", "Curly single quotes were read as straight ones."),
)


class Block(NamedTuple):
    """A Markdown code block: where its opening fence is, its label, and the span of its code."""

    fence: int
    label: str
    start: int
    end: int


def code_blocks(text: str) -> list[Block]:
    blocks: list[Block] = []
    fences = _FENCE.finditer(text)
    for opening in fences:
        closing = next(fences, None)
        end = closing.start() if closing else len(text)
        if text[opening.end() : end].strip():
            blocks.append(Block(opening.start("ticks"), opening["label"], opening.end(), end))
        else:
            # A last fence with nothing after it closes a block whose first fence was not copied.
            blocks.append(Block(opening.start("ticks"), "", 0, 0 if blocks or closing else opening.start()))
    return [block for block in blocks if block.end]


def unfence(text: str, language: Language) -> Repaired:
    """Keeps only the code of a Markdown text: its longest block."""
    blocks = code_blocks(text)
    if not blocks or any(span.start() < blocks[0].fence < span.end() for span in language.syntax.literals(text)):
        return Repaired(text)
    block = max(blocks, key=lambda block: block.end - block.start)
    code = "\n" * text.count("\n", 0, block.start) + text[block.start : block.end]
    return Repaired(code, ("The Markdown fence and the text outside it were ignored.",))


def plain_characters(text: str, language: Language) -> Repaired:
    """Replaces characters that look like ASCII, or like nothing, and that no compiler takes."""
    if text.isascii():
        return Repaired(text)
    code = language.syntax.code(text)
    characters = list(text)
    notes = []
    for odd, plain, note in _LOOKALIKES:
        found = [match.start() for match in re.finditer(f"[{odd}]", code)]
        for position in found:
            characters[position] = plain
        if found:
            notes.append(note)
    return Repaired("".join(characters), tuple(notes))
