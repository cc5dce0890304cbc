"""Which language a file is in, and which style it plays in."""

import re
from difflib import get_close_matches

from submissions.errors import IntakeError, NotABot
from submissions.intake.pasted import code_blocks, unfence
from submissions.languages import ENTRY_POINT, Language, all_languages, find_language, get_language

_MARKER = re.compile(r"\btenguess:\s*+style\s*+=\s*+(\w+)", re.IGNORECASE)
_LONG_NAME = re.compile(r"\b[A-Za-z_]{8,24}\b")
_CALLS_MASTER = re.compile(r"\b[mM]aster\s*+(?:\.|->)\s*+[gG]uess\b")
_SOLUTION = re.compile(r"\b(?:class|struct|impl)\s++Solution\b")
_READS_ARGUMENTS = re.compile(r"\bargv\s*+\[\s*+\d|\$args\b")
MOST_NAMES_COMPARED = 2_000
# LeetCode's other languages. By their content they would be taken for the nearest one that is offered.
_NOT_OFFERED = {
    "cs": "C#",
    "rb": "Ruby",
    "kt": "Kotlin",
    "swift": "Swift",
    "scala": "Scala",
    "php": "PHP",
}


def choose_language(text: str, filename: str, chosen: str | None) -> Language:
    if chosen:
        return get_language(chosen)
    suffixes = re.split(r"[/\\]", filename.strip().lower())[-1].split(".")[1:]
    names = ", ".join(language.id for language in all_languages())
    language = _by_extension(suffixes)
    if language is None and (other := next(filter(None, map(_NOT_OFFERED.get, suffixes)), None)):
        raise IntakeError("unknown_language", f"{other} is not offered. The languages are: {names}.")
    language = language or _by_content(text)
    if language is None:
        raise IntakeError(
            "unknown_language",
            f"Neither the file's name nor its content shows which language it is in. Choose one of: {names}.",
        )
    return language


def _by_extension(suffixes: list[str]) -> Language | None:
    # Every suffix is tried, last first, because editors and browsers append their own: bot.py.txt.
    for suffix in reversed(suffixes):
        for language in all_languages():
            if f".{suffix}" in language.extensions:
                return language
    return None


def _by_content(text: str) -> Language | None:
    scores = {language.id: language.syntax.likeness(unfence(text, language).text) for language in all_languages()}
    leaders = [name for name, score in scores.items() if score == max(scores.values()) > 0]
    if len(leaders) == 1:
        return get_language(leaders[0])
    return next(filter(None, (find_language(block.label) for block in code_blocks(text))), None)


def stated_style(text: str, language: Language) -> str | None:
    """The style that a marker comment names."""
    comments = (span[0] for span in language.syntax.literals(text) if span.lastgroup == "comment")
    marker = next(filter(None, map(_MARKER.search, comments)), None)
    return marker[1].lower() if marker else None


def speaks_protocol(text: str, language: Language) -> bool:
    strings = " ".join(span[0] for span in language.syntax.literals(text) if span.lastgroup == "string")
    return "tenguess" in strings and "ready" in strings


def refuse_near_miss(text: str, language: Language, args: bool) -> None:
    """Raises for a file without the entry point that was plainly meant to have it, or meant for another game.

    `args` says whether it could be run in the args style.
    """
    if re.search(r"\bready\b", text):
        return  # A stdio bot has to say this word, and may name its own functions as it likes.
    code = language.syntax.code(text)
    if not _CALLS_MASTER.search(code) and (_READS_ARGUMENTS.search(code) or "wordlist.txt" in text):
        if args:
            return
        raise hangman_program()
    meant_as_function = _CALLS_MASTER.search(code) or (not args and _SOLUTION.search(code))
    names = {name.lower().replace("_", ""): name for name in _LONG_NAME.findall(code)[:MOST_NAMES_COMPARED]}
    close = [names[name] for name in get_close_matches(ENTRY_POINT.lower(), names, cutoff=0.82)]
    if "function" not in language.styles:
        if close or meant_as_function:
            raise NotABot(
                "no_entry_point",
                f"This looks like a LeetCode solution, but a {language.name} bot has to speak the line protocol on "
                f"standard input and output. `tenguess init --language {language.id}` writes one to start from.",
            )
    elif close and close[0] != language.entry_name:
        raise NotABot(
            "no_entry_point",
            f"The file has `{close[0]}`, but the entry point must be spelt exactly `{language.entry_name}`.",
        )
    elif meant_as_function:
        raise no_entry_point(language)


def no_entry_point(language: Language) -> NotABot:
    return NotABot(
        "no_entry_point",
        f"The file does not define the entry point `{language.entry_name}`. Write: {language.signature}",
    )


def hangman_program() -> NotABot:
    return NotABot(
        "wrong_game",
        "This looks like a Hangman program, which is started with arguments for each move, and this game has no such "
        "style. Send it to a Hangman contest, or run it with --game hangman.",
    )
