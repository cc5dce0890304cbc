"""Which of an entry's files is the main one."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import PurePosixPath
from unicodedata import normalize

from submissions.errors import IntakeError, NotABot
from submissions.intake.decoding import decode
from submissions.intake.recognition import speaks_protocol, stated_style
from submissions.intake.zips import Member
from submissions.languages import DEFAULT_LANGUAGE, ENTRY_POINT, Language, all_languages, get_language

MOST_PARSED = 20
"""Of the files that mention an entry point. With more, the choice is left to the entrant."""
MOST_LISTED = 10

_MENTION = re.compile(rb"find_?secret_?word|tenguess", re.IGNORECASE)
_METHOD_CALL = re.compile(r"(?:\.|->)\s*+find_?secret_?word\s*+\(", re.IGNORECASE)
_USUAL_NAMES = ("bot", "main", "__main__", "solution", "index")
_HEADERS = (".h", ".hh", ".hpp", ".d.ts")


class UnclearEntry(IntakeError):
    def __init__(self, reason: str, candidates: list[str]) -> None:
        listed = ", ".join(candidates[:MOST_LISTED]) + (", and more" if len(candidates) > MOST_LISTED else "")
        super().__init__(
            "unclear_entry", f"{reason} Choose the main file with `--entry`, or the field `entry`: {listed}."
        )
        self.reason, self.candidates = reason, candidates


def language_of_path(path: str) -> Language | None:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix == ".ipynb":
        return get_language(DEFAULT_LANGUAGE)
    return next((language for language in all_languages() if suffix in language.extensions), None)


def choose_main(
    members: Mapping[str, Member], read: Callable[[str], bytes], chosen: str | None, language: str | None
) -> str:
    """`read` gives a file's code, or raises IntakeError if it cannot be the main file. Raises IntakeError."""
    wanted = language and get_language(language)
    sources = {path: own for path in sorted(members) if (own := language_of_path(path))}
    sources = {path: own for path, own in sources.items() if own is wanted} or sources
    if chosen:
        return _named_file(chosen, sorted(members), list(sources))
    if not sources and (inner := [path for path in members if path.lower().endswith(".zip")]):
        raise NotABot("no_entry_point", f"The entry holds no source file, but another zip. Send {inner[0]} itself.")
    if len(members) == 1 or len(sources) == 1:
        return next(iter(sources or members))
    if not sources:
        kinds = ", ".join(each.extensions[0] for each in all_languages())
        raise NotABot("no_entry_point", f"The entry holds no source file ({kinds}).")
    mentions = [path for path in sources if "node_modules/" not in path and _mentions_entry_point(members[path])]
    if len(mentions) > MOST_PARSED:
        raise UnclearEntry(f"Many files name `{ENTRY_POINT}`.", mentions)
    texts, refusals = {}, []
    for path in mentions:
        try:
            texts[path] = decode(read(path), "source code")[0]
        except IntakeError as error:
            refusals.append(error)
    defining = [path for path in texts if sources[path].syntax.defines_entry_point(_METHOD_CALL.sub("(", texts[path]))]
    if refusals and not defining:
        raise refusals[0]
    defining = [path for path in defining if not path.endswith(_HEADERS)] or defining
    stating = [path for path in texts if stated_style(texts[path], sources[path])]
    for reason, found in (
        (f"Several files define `{ENTRY_POINT}` or state a style.", sorted({*defining, *stating})),
        ("Several files could start the bot.", [p for p in sources if PurePosixPath(p).stem.lower() in _USUAL_NAMES]),
        ("Several files speak the protocol.", [path for path in texts if speaks_protocol(texts[path], sources[path])]),
    ):
        if len(found) == 1:
            return found[0]
        if found:
            raise UnclearEntry(reason, found)
    raise UnclearEntry(f"No file defines `{ENTRY_POINT}`.", list(sources))


def _mentions_entry_point(member: Member) -> bool:
    tail = b""
    for piece in member.pieces():
        tail = tail[-32:] + piece.replace(b"\0", b"")  # UTF-16 has a NUL after each letter.
        if _MENTION.search(tail):
            return True
    return False


def _named_file(chosen: str, paths: list[str], sources: list[str]) -> str:
    """People give it with the top folder, or by its name alone."""
    name = normalize("NFC", chosen.strip()).replace("\\", "/").removeprefix("./")
    if name in paths:
        return name
    if (notebook := name.rpartition(".")[0]).endswith(".ipynb") and notebook in paths:  # The name of its code.
        return notebook
    with suppress(ValueError):
        return max((path for path in paths if f"/{name}".endswith(f"/{path}")), key=len)
    if len(inner := [path for path in paths if path.endswith(f"/{name}")]) == 1:
        return inner[0]
    raise UnclearEntry(f"The entry has {'more than one' if inner else 'no'} file {chosen[:100]!r}.", inner or sources)
