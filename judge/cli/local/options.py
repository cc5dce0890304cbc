"""The options that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

DEFAULT_GAME = "guess-the-word"
DEFAULT_WITHIN = 0.005
BASELINE = "baseline:"
MOST_GAMES = 1_000_000
MOST_JOBS = 256

GameName = Annotated[str, typer.Option("--game", metavar="GAME", help="The game to play.")]
Style = Annotated[str | None, typer.Option(metavar="S", help="function, args or stdio.")]
NoSandbox = Annotated[bool, typer.Option("--no-sandbox", help="Run bots that you trust, with no isolation.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@dataclass(frozen=True)
class RunOptions:
    """None stands for an option that was not given, so that a contest can tell a choice from a default."""

    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help=f"The game to play ({DEFAULT_GAME} by default).")
    ] = None
    games: Annotated[
        int | None, typer.Option(min=1, max=MOST_GAMES, metavar="N", help="How many cases to play (1,000 by default).")
    ] = None
    seed: Annotated[str | None, typer.Option(metavar="TEXT", help="The same seed gives the same cases.")] = None
    words: Annotated[Path | None, typer.Option(metavar="FILE", help="A word list for all cases.")] = None
    guesses: Annotated[Path | None, typer.Option(metavar="FILE", help="Further legal guesses, for Wordle.")] = None
    settings: Annotated[
        list[str] | None, typer.Option("--setting", metavar="NAME=VALUE", help="A setting of the game, as in limit=6.")
    ] = None
    limits: Annotated[
        list[str] | None,
        typer.Option("--limit", metavar="NAME=VALUE", help="One of a contest's limits, as in case_seconds=5."),
    ] = None
    secret: Annotated[str | None, typer.Option(metavar="WORD", help="Play this one secret.")] = None
    every_secret: Annotated[bool, typer.Option("--all", help="Play each secret of the list once.")] = False
    case: Annotated[Path | None, typer.Option(metavar="FILE", help="Play a LeetCode test case.")] = None
    contest: Annotated[
        str | None,
        typer.Option(
            metavar="URL_OR_ARCHIVE", help="Play under a contest's settings, and its key once that is public."
        ),
    ] = None
    case_set: Annotated[
        Literal["practice", "provisional", "final"] | None,
        typer.Option("--set", metavar="SET", help="The contest's practice, provisional or final set."),
    ] = None
    language: Annotated[str | None, typer.Option(metavar="L", help="Overrides the file's extension.")] = None
    style: Style = None
    entry: Annotated[str | None, typer.Option(metavar="FILE", help="The main file of a folder or a zip.")] = None
    isolated: Annotated[bool, typer.Option("--isolated", help="Start a new sandbox for each case.")] = False
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_JOBS, metavar="N", help="Batches at a time (one a core, as memory allows)."),
    ] = None
    no_sandbox: NoSandbox = False
    as_json: AsJson = False


def spread_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so it is shown each field of the dataclass that the command takes first."""
    group, *own = signature(command).parameters.values()
    shared = signature(group.annotation).parameters
    parameters = [*own, *shared.values()]

    def spread(**given: Any) -> None:
        options = group.annotation(**{name: given.pop(name) for name in shared})
        command(options, **given)

    spread.__name__, spread.__doc__ = command.__name__, command.__doc__
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    spread.__dict__["__signature__"] = Signature(parameters)
    return spread
