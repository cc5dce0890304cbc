"""The bot that an argument names: a file, a folder, or one of the game's baselines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.cli.local.options import BASELINE, RunOptions
from judge.cli.remote.files import open_bot
from judge.errors import BadInput
from judge.games import Game
from judge.games.base import Baseline
from judge.referee import Terms
from submissions.intake import Source, read_entry
from submissions.intake.entry import Entry, EntryLimits, open_entry


def read_bot(argument: str, terms: Terms, options: RunOptions) -> tuple[Source, int]:
    """The source, and its size."""
    with open_argument(argument, terms, options) as entry:
        return source_of(argument, entry, terms, options), entry.size


@contextmanager
def open_argument(argument: str, terms: Terms, options: RunOptions) -> Iterator[Entry]:
    if _is_baseline(argument):
        baseline = _baseline(terms.game, argument[len(BASELINE) :])
        yield Entry(baseline.filename, baseline.read())
        return
    limits = EntryLimits(terms.limits.source_bytes)
    with open_bot(Path(argument), limits) as (file, name):
        yield open_entry(file, name, limits, main=options.entry, language=options.language)


def source_of(argument: str, entry: Entry, terms: Terms, options: RunOptions) -> Source:
    """What the options say of a file does not hold for a baseline."""
    language, style = (None, None) if _is_baseline(argument) else (options.language, options.style)
    return read_entry(entry, language=language, style=style, args_style=terms.game.has_args_style)


def _is_baseline(argument: str) -> bool:
    return argument.lower().startswith(BASELINE)


def _baseline(game: Game, name: str) -> Baseline:
    known = {_slug(baseline.name): baseline for baseline in game.baselines}
    if found := known.get(_slug(name)):
        return found
    choices = ", ".join(BASELINE + slug for slug in known) or "none"
    raise BadInput("unknown_baseline", f"{game.title} has no baseline {name[:60]!r}. It has {choices}.")


def _slug(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())
