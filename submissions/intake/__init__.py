"""Bytes -> clean source, with its language, its style and notes on what was repaired.

The original is never changed, and every repair keeps line numbers, so that errors point at the entrant's own lines.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from submissions.errors import IntakeError, NotABot
from submissions.intake.decoding import decode
from submissions.intake.pasted import plain_characters, unfence
from submissions.intake.recognition import (
    choose_language,
    hangman_program,
    no_entry_point,
    refuse_near_miss,
    speaks_protocol,
    stated_style,
)
from submissions.languages import ENTRY_POINT, Language, get_language


@dataclass(frozen=True)
class Source:
    language: str
    style: str
    files: Mapping[str, bytes]
    """By name: the bot's text, and any generated files that join it to its harness."""
    notes: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.files[get_language(self.language).source_name].decode()


def read_source(
    data: bytes,
    filename: str,
    *,
    language: str | None = None,
    style: str | None = None,
    args_style: bool = False,
    max_bytes: int,
    repair: bool = True,
) -> Source:
    """Reads an entrant's file. `filename` is only searched for an extension. Raises IntakeError.

    `args_style` says whether the game can be played by a program that is started for each move. Without `repair` the
    same files are refused, with less work, but the result cannot be played.
    """
    if len(data) > max_bytes:
        raise IntakeError("too_large", f"The file is larger than the limit of {max_bytes:,} bytes.")
    text, notes = decode(data, "the bot's source code, as one text file")
    found = choose_language(text, filename, language)
    for clean in (unfence, plain_characters):
        repaired = clean(text, found)
        text = repaired.text
        notes += repaired.notes
    if not found.syntax.code(text).strip():
        raise NotABot("no_entry_point", f"The file holds only comments. Write a bot that defines `{ENTRY_POINT}`.")
    style = _choose_style(text, found, style or stated_style(text, found), args_style)
    repaired = found.repair(text, style) if repair else found.check(text, style)
    files = {name: content.encode() for name, content in {**repaired.glue, found.source_name: repaired.text}.items()}
    return Source(found.id, style, files, (*notes, *repaired.notes))


def _choose_style(text: str, language: Language, stated: str | None, args_style: bool) -> str:
    if stated == "args" and not args_style:
        raise hangman_program()
    if stated and stated not in language.styles:
        offered = " or ".join(language.styles)
        raise IntakeError("unknown_style", f"A {language.name} bot has the style {offered}, not {stated[:40]!r}.")
    if stated and stated != "function":
        return stated
    if "function" in language.styles and language.syntax.defines_entry_point(text):
        return "function"
    args = args_style and "args" in language.styles
    refuse_near_miss(text, language, args)
    if stated:
        raise no_entry_point(language)
    return "args" if args and not speaks_protocol(text, language) else "stdio"
