"""A contest's TOML file: the fields of NewContest, with its long texts perhaps in files beside it."""

import re
from base64 import b64encode
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from pathlib import Path, PureWindowsPath
from typing import Any

import tomli_w
from pydantic import ValidationError

from judge.cli.admin.attachments import read_attachments
from judge.cli.admin.toml_parser import parse
from judge.cli.terminal import warn
from judge.errors import BadInput
from judge.games.rules import KIB
from judge.games.wordlists import LARGEST_FILE
from judge.schemas.fields import field_of, reason_of
from judge.schemas.specs import GivenLimits, GivenQuotas, GivenReference, NewContest
from submissions.errors import IntakeError
from submissions.intake.decoding import decode
from submissions.intake.entry import SOURCE_BYTES

MAX_BYTES = 3 * LARGEST_FILE  # Room for both lists, written in the file itself.
FILE_LIMITS = {"statement": 256 * KIB, "words": LARGEST_FILE, "guesses": LARGEST_FILE}
"""The fields that `FIELD_file` can stand for, with that file's most bytes."""
SHOWN_PROBLEMS = 10

_KEYS = {
    "": [*NewContest.model_fields, *(f"{field}_file" for field in FILE_LIMITS), "starter_files", "attachments"],
    "references": [*GivenReference.model_fields, "source_file"],
    "limits": list(GivenLimits.model_fields),
    "quotas": list(GivenQuotas.model_fields),
}


def read_contest_file(path: Path) -> NewContest:
    return read_with_attachments(path)[0]


def read_with_attachments(path: Path) -> tuple[NewContest, dict[str, bytes]]:
    """Raises BadInput. Whether the game exists and takes these settings and words is for the site to say."""
    try:
        given = parse(_text(path, _content(path, MAX_BYTES), "the contest as a TOML file"))
        _refuse_misplaced_keys(given)
        _false_as_null(given)
        for field in FILE_LIMITS:
            if f"{field}_file" in given:
                given[field] = _linked(field, given, path.parent)
        _link_sources(given, path.parent)
        names = given.pop("attachments", None) or []
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            raise ValueError('attachments: write a list of paths in quotes, as in ["board.png"].')
        return NewContest.model_validate(given), read_attachments(
            path.parent / name.replace("\\", "/") for name in names
        )
    except ValidationError as error:
        problems = list(dict.fromkeys(map(_problem, error.errors())))[:SHOWN_PROBLEMS]
    except ValueError as error:
        problems = [str(error)]
    raise BadInput("bad_contest_file", "\n".join(_printable(f"{path}: {problem}") for problem in problems))


def as_toml(contest: NewContest) -> str:
    given = contest.model_dump(exclude_unset=True, exclude_none=True)
    # A multi-line string would lose the CR of a list's CRLF.
    has_returns = any(isinstance(value, str) and "\r" in value for value in given.values())
    text = tomli_w.dumps(given, multiline_strings=not has_returns)
    # TOML allows these as they are, and a terminal would obey them.
    return re.sub("[\x80-\x9f\u202a-\u202e\u2066-\u2069]", lambda found: f"\\u{ord(found[0]):04x}", text)


def example_file(slug: str, game: str) -> str:
    """A file to start from, whose deadline is four weeks ahead. Lines that are commented out show other choices."""
    deadline = datetime.now(UTC).replace(hour=18, minute=0, second=0) + timedelta(weeks=4)
    title = slug.replace("-", " ").replace("_", " ").capitalize()
    return f"""\
# The slug is the contest's name in URLs and commands.
{tomli_w.dumps({"slug": slug, "title": title, "game": game})}
# Markdown, hidden until the start. A file's path is relative to this one.
# statement_file = "statement.md"
# The pictures and files that it names, as in ["board.png", "notes.pdf"].
# attachments = []

# A time needs its zone: Z for UTC, or an offset such as +02:00. Without starts_at the contest opens at once.
# starts_at = {deadline - timedelta(weeks=3):%Y-%m-%dT%H:%M:%SZ}
# freeze_at = {deadline - timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}
ends_at = {deadline:%Y-%m-%dT%H:%M:%SZ}
# Without ends_at it runs in rounds, each on new hidden cases.
# round_hours = 24

# Late work earns a mark and no rank. Each day begun costs a share of the mark.
# late_until = {deadline + timedelta(days=3):%Y-%m-%dT%H:%M:%SZ}
# late_penalty_per_day = 0.1

access = "public"  # Or "invitation": the site makes the code.
# board = "own_row"  # Or "members", or "public".
# baselines = []  # Which of the game's are entered. The default is all.
team_size = 1
open_sources = false  # Whether the counted sources are public after the final.
# languages = ["python", "java"]

# The number of cases in each hidden set, and your own list of secrets. The defaults are the game's.
# provisional_games = 1000
# final_games = 10000
# words_file = "words.txt"

[settings]  # The game's own.
# penalty = 20

[limits]
# average_seconds = 0.2
# memory_mib = 512

[quotas]
# per_day = 20
# gap_seconds = 60
# pending = 2
# files = 1

# Your own bots. An entrant earns the highest mark among those that they are not clearly worse than.
# [[references]]
# name = "Pass"
# source_file = "pass.py"
# mark = 60

# [starter_files]
# python = "starter.py"
"""


def _content(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise ValueError(f"the file cannot be read: {error.strerror}.") from None
    if len(data) > limit:
        raise ValueError(f"the file is larger than the limit of {limit // KIB:,} KiB.")
    return data


def _text(path: Path, data: bytes, wanted: str) -> str:
    try:
        text, notes = decode(data, wanted)
    except IntakeError as error:
        raise ValueError(error.message) from None
    for note in notes:
        warn(f"{path}: {note}")
    return text


def _link_sources(given: dict[str, Any], folder: Path) -> None:
    for reference in given["references"] if isinstance(given.get("references"), list) else ():
        if isinstance(reference, dict) and "source_file" in reference:
            reference.setdefault("filename", PureWindowsPath(str(reference["source_file"])).name)
            reference["source"] = _linked("source", reference, folder)
    files, starters = given.pop("starter_files", None) or {}, given.get("starters") or {}
    if not isinstance(files, dict) or not isinstance(starters, dict):
        raise ValueError('starters: write a table by language, as in [starter_files] with python = "starter.py".')
    for language, name in files.items():
        given["starters"] = starters = starters | {language: _linked("source", {"source_file": name}, folder)}


def _linked(field: str, given: dict[str, Any], folder: Path) -> str | dict[str, str]:
    """A statement's or a source's text, or a list's file as it is, for the site to read."""
    key = f"{field}_file"
    name = given.pop(key)
    if field in given:
        raise ValueError(f"{key}: give either {field} or {key}, not both.")
    if not isinstance(name, str) or not name.strip():
        raise ValueError(f'{key}: write a path in quotes, as in "{field}.txt".')
    path = folder / name.replace("\\", "/")  # A file written on Windows works everywhere.
    try:
        data = _content(path, FILE_LIMITS.get(field, SOURCE_BYTES))
        if field in ("statement", "source"):
            return _text(path, data, f"the {field} as plain text")
    except ValueError as error:
        raise ValueError(f"{key}: {name[:200]}: {error}") from None
    return {"filename": _printable(path.name)[-100:], "base64": b64encode(data).decode()}


def _refuse_misplaced_keys(given: dict[str, Any]) -> None:
    """`settings` takes any key, so a deadline added at the file's end would otherwise pass for a game's setting."""
    for table in ("settings", "limits", "quotas", "starters", "starter_files"):
        for key in given[table] if isinstance(given.get(table), dict) else ():
            if key in _KEYS[""] and (table != "settings" or "_" in key):
                raise ValueError(f"{table}.{key}: move {key} above the first [table].")


def _false_as_null(given: dict[str, Any]) -> None:
    """TOML has no null, so `false` asks for the default of a field that is not a switch."""
    if given.get("baselines") is False:
        raise ValueError("baselines: write [] for none, or the list of those that you want.")
    switches = {name for name, field in NewContest.model_fields.items() if field.annotation is bool}
    for table in (given, *(value for value in given.values() if isinstance(value, dict))):
        table.update({key: None for key, value in table.items() if value is False and key not in switches})


def _problem(problem: Mapping[str, Any]) -> str:
    place, kind = problem["loc"], problem["type"]
    if kind == "extra_forbidden":
        known = {key: f"{key} under [{table}]" if table else key for table, keys in _KEYS.items() for key in keys}
        if nearest := get_close_matches(place[-1][:60].lower(), known, n=1, cutoff=0.5):
            return f"{field_of(place)}: there is no such key. Did you mean {known[nearest[0]]}?"
        return (
            f"{field_of(place)}: there is no such key. The keys are: {', '.join(_KEYS[place[0] if place[1:] else ''])}."
        )
    if kind == "missing":
        return f"{field_of(place)}: it is required."
    if place[0] in ("words", "guesses"):
        return f"{place[0]}: write a list of words in quotes, or one text."
    if kind.startswith("datetime"):
        return f"{field_of(place)}: write a real time with its zone, as in 2030-06-01T18:00:00Z."
    return f"{field_of(place)}: {reason_of(problem)}."


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)
