"""The languages: a folder each, with a definition, a starter, and perhaps a harness and dialect repairs."""

from functools import cache
from pathlib import Path

from submissions.errors import IntakeError
from submissions.languages.definition import (
    ENTRY_FOLDER,
    ENTRY_POINT,
    MOST_REPAIRED,
    STYLES,
    Language,
    Project,
    Repaired,
    load_language,
)

__all__ = [
    "DEFAULT_LANGUAGE",
    "ENTRY_FOLDER",
    "ENTRY_POINT",
    "FOLDER",
    "MOST_REPAIRED",
    "STYLES",
    "Language",
    "Project",
    "Repaired",
    "all_languages",
    "extension_of",
    "find_language",
    "get_language",
]

DEFAULT_LANGUAGE = "python"
FOLDER = Path(__file__).parent


@cache
def all_languages() -> tuple[Language, ...]:
    languages = (load_language(path.parent) for path in FOLDER.glob("*/language.toml"))
    # Lists show them in this order: the default first, then the others that take a pasted solution.
    return tuple(sorted(languages, key=lambda one: (one.id != DEFAULT_LANGUAGE, "function" not in one.styles, one.id)))


def find_language(name: str) -> Language | None:
    """The language that people mean by `name`: its id, its name, an alias or an extension, in either case."""
    name = name.strip().lower()
    for language in all_languages():
        if name in (language.id, language.name.lower(), *language.aliases) or f".{name}" in language.extensions:
            return language
    return None


def extension_of(language_id: str) -> str:
    """For the name of a stored source, whose language may no longer be installed."""
    language = find_language(language_id)
    return language.extensions[0] if language else ".txt"


def get_language(name: str) -> Language:
    if language := find_language(name):
        return language
    known = ", ".join(language.id for language in all_languages())
    raise IntakeError("unknown_language", f"There is no language called {name[:40]!r}. The languages are: {known}.")
