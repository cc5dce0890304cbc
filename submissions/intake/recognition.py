"""Which language a file is in, and which style it plays in."""

import re
from collections.abc import Iterator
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
_MAY_READ_ARGUMENTS = re.compile(r"\.argv\b|\b(?:argv|[aA]rgs)\s*+(?:\[\s*+\w|\.|\(\))|\$args\b|import[^\n]{0,80}arg")
_WAITS_FOR_INPUT = re.compile(
    r"input\(\)|=[^\n=]{0,20}input\(|"  # Golfed Python prints with `input(letter)`.
    r"\b(?:scanf|open\(0|guess)\s*+[(),]|\b(?:[sS]tdin|cin|System\.in|Read-Host)\b|readFileSync\(0"
)
# LeetCode's other languages, by extension, each with code that no language on offer allows.
_NOT_OFFERED = {
    "cs": ("C#", r"^using System[\w.]*+;|\bConsole\.(?:Write|Read)Line\(|\bvoid FindSecretWord\(string\[\]"),
    "rb": ("Ruby", r"^[ \t]*+def \w++\([\w, ]*+\)\n(?=(?:.*+\n){1,200}?end$)"),
    "kt": ("Kotlin", r"^[ \t]*+fun \w++\("),
    "swift": ("Swift", r"\bfunc \w++\((?:_ )?\w++: \[?[A-Z]|^import Foundation$"),
    "scala": ("Scala", r"^object \w++ (?:\{|extends\b)|\bdef \w++\([^()\n]*+\): Unit\b"),
    "php": ("PHP", r"^<\?php|\bfunction findSecretWord\(\$words, \$master\)[^$]*+\$\w++->"),
}


def choose_language(text: str, filename: str, chosen: str | None) -> Language:
    if chosen:
        return get_language(chosen)
    suffixes = _suffixes(filename)
    language = _by_extension(suffixes)
    if language is None and (other := next(filter(None, map(_NOT_OFFERED.get, suffixes)), None)):
        raise IntakeError("unknown_language", f"{other[0]} is not offered. The languages are: {_offered()}.")
    language = language or _by_content(text)
    if language is None:
        refuse_other_language(text)
        raise IntakeError(
            "unknown_language",
            f"Neither the file's name nor its content shows which language it is in. Choose one of: {_offered()}.",
        )
    return language


def refuse_other_language(code: str) -> None:
    for name, sign in _NOT_OFFERED.values():
        if re.search(sign, code, re.MULTILINE):
            message = f"This looks like {name}, which is not offered. The languages are: {_offered()}."
            raise IntakeError("unknown_language", message)


def assumptions(text: str, filename: str, language: Language, style: str, *, is_chosen: bool) -> Iterator[str]:
    """Notes on a language or a style that may not be the one meant. They explain the error that would follow."""
    if not is_chosen and not _by_extension(_suffixes(filename)):
        yield f"The file's name shows no language, and it was taken for {language.name}. If it is not, choose one."
    elif not language.syntax.likeness(text) and style != "function" and (other := _by_content(text)):
        yield f"It was run as {language.name}, but looks like {other.name}. If it is, choose that language."
    if style == "args" and not stated_style(text, language):
        code = language.syntax.code(text)
        if _WAITS_FOR_INPUT.search(code) and not _MAY_READ_ARGUMENTS.search(code):
            yield (
                f"The file has no `{ENTRY_POINT}`, so it was run in the args style: it is started for each move, and "
                "must print a letter. The state of the game is in its arguments. Nothing comes on standard input, and "
                f"no method is called. `tenguess init --game hangman --language {language.id}` writes a starter."
            )


def _offered() -> str:
    return ", ".join(language.id for language in all_languages())


def _suffixes(filename: str) -> list[str]:
    return re.split(r"[/\\]", filename.strip().lower())[-1].split(".")[1:]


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


def plays_by_itself(text: str, language: Language) -> bool:
    """Whether a file is a whole program, in which a function such as `find_secret_word` is no entry point."""
    code = language.syntax.code(text)
    if ENTRY_POINT in code:
        return False
    return speaks_protocol(text, language) or (not _CALLS_MASTER.search(code) and bool(_READS_ARGUMENTS.search(code)))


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
