"""Bytes -> clean source, with its language, its style and notes on what was repaired.

The original is never changed, and every repair keeps line numbers, so that errors point at the entrant's own lines.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from submissions.errors import ExplainedError, IntakeError, NotABot
from submissions.intake.decoding import decode
from submissions.intake.entry import SOURCE_BYTES, Entry
from submissions.intake.pasted import plain_characters, unfence
from submissions.intake.recognition import (
    assumptions,
    choose_language,
    hangman_program,
    no_entry_point,
    plays_by_itself,
    refuse_near_miss,
    refuse_other_language,
    speaks_protocol,
    stated_style,
)
from submissions.languages import ENTRY_FOLDER, ENTRY_POINT, Language, Project, Repaired, get_language

_CODING = re.compile(rb"(?:.*+\n)?[ \t]*+#.{0,80}coding[:=]")  # A Python module that names its own encoding.


@dataclass(frozen=True)
class Source:
    language: str
    style: str
    files: Mapping[str, bytes]
    """By path: the bot's text, any generated files that join it to its harness, and a project's own files."""
    notes: tuple[str, ...] = ()
    entry: str | None = None
    """The main file's path among the entrant's files, if there are several."""

    @property
    def main(self) -> str:
        """The path in `files` at which to compile and run the bot."""
        return main_path(get_language(self.language), self.entry)

    @property
    def text(self) -> str:
        return self.files[get_language(self.language).source_name].decode()

    @contextmanager
    def notes_on_error(self) -> Iterator[None]:
        """Adds the notes to an error's message. How the file was read can be why it does not compile."""
        try:
            yield
        except ExplainedError as error:
            error.message += "".join(f"\nNote: {note}" for note in self.notes)
            raise


def main_path(language: Language, entry: str | None) -> str:
    if entry is None:
        return language.source_name
    return ENTRY_FOLDER + entry + ("" if PurePosixPath(entry).suffix in language.extensions else language.extensions[0])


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
    """`read_entry` for one source file. `filename` is only searched for an extension."""
    if len(data) > max_bytes:
        raise IntakeError("too_large", f"The file is larger than the limit of {max_bytes:,} bytes.")
    return read_entry(Entry(filename, data), language=language, style=style, args_style=args_style, repair=repair)


def read_entry(
    entry: Entry, *, language: str | None = None, style: str | None = None, args_style: bool, repair: bool = True
) -> Source:
    """Raises IntakeError.

    `args_style` says whether the game can be played by a program that is started for each move. Without `repair` the
    same single files are refused, with less work, but the result cannot be played.
    """
    text, notes = decode(entry.data, "the bot's source code, or a zip of its folder")
    found = choose_language(text, entry.name, language or entry.language)
    for clean in (unfence, plain_characters):
        repaired = clean(text, found)
        text = repaired.text
        notes += repaired.notes
    refuse_other_language(code := found.syntax.code(text))
    if not code.strip():
        raise NotABot("no_entry_point", f"The file holds only comments. Write a bot that defines `{ENTRY_POINT}`.")
    style = _choose_style(text, found, style or stated_style(text, found), args_style)
    notes += assumptions(text, entry.name, found, style, is_chosen=bool(language or entry.language))
    path = entry.name if entry.others else None
    others = _read_others(entry, found, notes) if repair else {}
    if repair:
        repaired = found.repair(text, style, Project(main_path(found, path), others) if others else None)
    else:
        repaired = Repaired(text) if entry.others else found.check(text, style)
    texts = {**repaired.glue, found.source_name: repaired.text, main_path(found, path): repaired.text}
    files = others | {name: content.encode() for name, content in texts.items()}
    return Source(found.id, style, files, (*entry.notes, *notes, *repaired.notes), path)


def _read_others(entry: Entry, language: Language, notes: list[str]) -> dict[str, bytes]:
    """A source in another encoding, or with pasted spaces, is converted. Data is never changed."""
    files = {path: member.read() for path, member in entry.others.items()}
    for path, data in files.items():
        if len(data) <= SOURCE_BYTES and path.lower().endswith(language.extensions) and not _CODING.match(data):
            with suppress(IntakeError):  # An empty file, for one, needs no converting.
                text, how = decode(data, "source code")
                plain = plain_characters(text, language)
                if changes := [*how, *plain.notes]:
                    files[path] = plain.text.encode()
                    notes += [f"{path}: {note}" for note in changes]
    return {ENTRY_FOLDER + path: data for path, data in files.items()}


def _choose_style(text: str, language: Language, stated: str | None, args_style: bool) -> str:
    if stated == "args" and not args_style:
        raise hangman_program()
    if stated and stated not in language.styles:
        offered = " or ".join(language.styles)
        raise IntakeError("unknown_style", f"A {language.name} bot has the style {offered}, not {stated[:40]!r}.")
    if stated and stated != "function":
        return stated
    if (
        "function" in language.styles
        and language.syntax.defines_entry_point(text)
        and (stated or not plays_by_itself(text, language))
    ):
        return "function"
    args = args_style and "args" in language.styles
    refuse_near_miss(text, language, args)
    if stated:
        raise no_entry_point(language)
    return "args" if args and not speaks_protocol(text, language) else "stdio"
