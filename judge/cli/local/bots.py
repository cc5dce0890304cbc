"""The bot that an argument names: a file, a folder, or one of the game's baselines."""

import re
from pathlib import Path

from judge.cli.local.options import BASELINE, RunOptions
from judge.cli.remote.files import open_bot
from judge.errors import BadInput
from judge.games import Game
from judge.games.base import Baseline
from judge.referee import Terms
from submissions.intake import Source, read_entry, read_source
from submissions.intake.entry import EntryLimits, open_entry


def read_bot(argument: str, terms: Terms, options: RunOptions) -> tuple[Source, int]:
    """The source, and its size. What the options say of a file does not hold for a baseline."""
    limits, args_style = EntryLimits(terms.limits.source_bytes), terms.game.has_args_style
    if argument.lower().startswith(BASELINE):
        baseline = _baseline(terms.game, argument[len(BASELINE) :])
        data = baseline.read()
        return read_source(data, baseline.filename, args_style=args_style, max_bytes=len(data)), len(data)
    with open_bot(Path(argument), limits) as (file, name):
        entry = open_entry(file, name, limits, main=options.entry, language=options.language)
        return read_entry(entry, language=options.language, style=options.style, args_style=args_style), entry.size


def _baseline(game: Game, name: str) -> Baseline:
    known = {_slug(baseline.name): baseline for baseline in game.baselines}
    if found := known.get(_slug(name)):
        return found
    choices = ", ".join(BASELINE + slug for slug in known) or "none"
    raise BadInput("unknown_baseline", f"{game.title} has no baseline {name[:60]!r}. It has {choices}.")


def _slug(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())
