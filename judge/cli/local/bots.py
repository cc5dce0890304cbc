"""The bot that an argument names: a file, or one of the game's baselines."""

import re
from pathlib import Path

from judge.cli.local.options import BASELINE, RunOptions
from judge.cli.remote.files import read_file
from judge.errors import BadInput
from judge.games import Game
from judge.games.base import Baseline
from judge.referee import Terms
from submissions.intake import Source, read_source


def read_bot(argument: str, terms: Terms, options: RunOptions) -> tuple[Source, int]:
    """The source, and the size of its file. What the options say of a file does not hold for a baseline."""
    limit, args_style = terms.limits.source_bytes, terms.game.has_args_style
    if argument.lower().startswith(BASELINE):
        baseline = _baseline(terms.game, argument[len(BASELINE) :])
        data = baseline.read()
        return read_source(data, baseline.filename, args_style=args_style, max_bytes=len(data)), len(data)
    path = Path(argument)
    data = read_file(path, limit)
    source = read_source(
        data, path.name, language=options.language, style=options.style, args_style=args_style, max_bytes=limit
    )
    return source, len(data)


def _baseline(game: Game, name: str) -> Baseline:
    known = {_slug(baseline.name): baseline for baseline in game.baselines}
    if found := known.get(_slug(name)):
        return found
    choices = ", ".join(BASELINE + slug for slug in known) or "none"
    raise BadInput("unknown_baseline", f"{game.title} has no baseline {name[:60]!r}. It has {choices}.")


def _slug(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())
