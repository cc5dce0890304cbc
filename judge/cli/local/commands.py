"""The commands that need no account: run, compare, init, check-game, doctor and verify."""

import json
import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer
from rich.text import Text

from judge.cli.local.options import (
    BASELINE,
    DEFAULT_GAME,
    DEFAULT_WITHIN,
    MOST_GAMES,
    AsJson,
    GameName,
    NoSandbox,
    RunOptions,
    Style,
    spread_options,
)
from judge.cli.output import console, discard_output, exit_on_error, fail, plain
from judge.cli.remote.files import new_file
from judge.cli.terminal import say
from judge.errors import BadInput, TenguessError
from judge.host import default_slots, user_cache

app = typer.Typer()

MOST_BOTS = 16
MOST_WORST = 100
LOG_BUDGET = 256 * 2**20


@contextmanager
def _exit_codes(as_json: bool = False) -> Iterator[None]:
    try:
        with exit_on_error(as_json):
            yield
    except OSError as error:
        fail("judge_failed", f"The judge failed: {error}", 3, as_json)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        discard_output()
        fail("unwritable_output", f"The result could not be written: {error.strerror}.", 3)


def _keep_numpy_to_one_thread() -> None:
    """A run forks, so numpy must start no thread as it loads."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"


@app.command()
@spread_options
def run(
    options: RunOptions,
    bot: Annotated[
        str, typer.Argument(metavar="BOT", help=f"A source file, folder, zip or notebook, or {BASELINE}NAME.")
    ],
    worst: Annotated[
        int, typer.Option(min=0, max=MOST_WORST, metavar="N", help="How many of the costliest cases to show.")
    ] = 1,
    debug: Annotated[
        bool, typer.Option("--debug", help="Play one case on this terminal, with no sandbox and no time limit.")
    ] = False,
    index: Annotated[
        int | None,
        typer.Option(min=0, max=MOST_GAMES, metavar="N", help="The case to debug (0, the first, by default)."),
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Pause before that case, for a debugger to attach.")] = False,
) -> None:
    """Judge a bot on this machine."""
    _keep_numpy_to_one_thread()
    if debug or wait or index is not None:
        _debug(bot, options, debug, index, wait)
        return
    from judge.cli.local import run_report
    from judge.cli.local.bots import read_bot
    from judge.cli.local.every_secret import settle
    from judge.cli.local.plan import make_plan
    from judge.cli.local.play import Run
    from judge.referee import build
    from judge.sandbox import Sandbox, Unconfined

    started, jobs = time.monotonic(), options.jobs or default_slots()
    with _exit_codes(options.as_json):
        plan = make_plan(options)
        source, size = read_bot(bot, plan.terms, options)
        sandbox = Unconfined() if options.no_sandbox else Sandbox.open()
        with source.notes_on_error():
            program = build(source, plan.terms, sandbox, user_cache())
        judging = Run(plan, program, sandbox, LOG_BUDGET if options.as_json else 0, worst)
        with source.notes_on_error(), run_report.progress_bar(plan.games) as advance:
            played = judging.play(plan.batches, jobs, advance)
            if plan.every_secret:
                judging, played = settle(judging, played, jobs, advance)
        notes = [*source.notes, *plan.notes, *judging.notes(played)]
        notes += [Unconfined.GIVES_UP] if options.no_sandbox else []
    with _writing():
        if options.as_json:
            print(json.dumps(run_report.as_json(judging, played, notes, size), check_circular=False), flush=True)
        else:
            run_report.show(judging, played, notes, size, time.monotonic() - started)


def _debug(bot: str, options: RunOptions, debug: bool, index: int | None, wait: bool) -> None:
    from judge.cli.local.debug import debug_case
    from judge.cli.local.plan import make_plan

    with _exit_codes(options.as_json):
        if not debug:
            raise BadInput("bad_usage", f"{'--wait' if wait else '--index'} needs --debug, which plays one case.")
        if options.as_json:
            raise BadInput("bad_usage", "--debug and --json cannot be used together: the bot gets the terminal.")
        debug_case(bot, make_plan(options), options, index or 0, wait)


@app.command()
@spread_options
def compare(
    options: RunOptions,
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT", help=f"From 2 to {MOST_BOTS} bots, each as `run` takes it.")
    ],
    until_decided: Annotated[
        bool,
        typer.Option(
            "--until-decided",
            help=f"Play two bots until one is better or they are --within, on at most --games ({MOST_GAMES:,}) cases.",
        ),
    ] = False,
    within: Annotated[
        float | None,
        typer.Option(metavar="X", help=f"A difference that is too small to matter ({DEFAULT_WITHIN} by default)."),
    ] = None,
) -> None:
    """Judge several bots on the same cases, and say whether the first is better than each of the others."""
    _keep_numpy_to_one_thread()
    from judge.cli.local import comparison_report
    from judge.cli.local.comparison import Match
    from judge.cli.local.plan import make_plan
    from judge.cli.local.until_decided import INTERRUPTED, play_until_decided

    with _exit_codes(options.as_json):
        if not 2 <= len(bots) <= MOST_BOTS:
            raise BadInput("bad_usage", f"compare takes from 2 to {MOST_BOTS} bots, not {len(bots)}.")
        if until_decided:
            compared = play_until_decided(bots, options, within)
        elif within is not None:
            raise BadInput("bad_usage", "--within needs --until-decided, since it says when to stop playing.")
        else:
            plan = make_plan(options)
            match = Match(bots, plan, options)
            match.play_to(plan.games)
            compared = match.result()
    with _writing():
        if options.as_json:
            print(json.dumps(comparison_report.as_json(compared)), flush=True)
        else:
            comparison_report.show(compared)
    if compared.stopped == INTERRUPTED:
        raise typer.Exit(128 + signal.SIGINT)


@app.command()
def init(
    path: Annotated[Path | None, typer.Argument(metavar="FILE", help="Where to write it (bot.EXT by default).")] = None,
    game: GameName = DEFAULT_GAME,
    language: Annotated[str, typer.Option(metavar="L", help="The language to write it in.")] = "python",
    style: Style = None,
    contest: Annotated[str | None, typer.Option(metavar="URL", help="Take the starter of this contest.")] = None,
) -> None:
    """Write a starter bot that already plays."""
    from judge.games import get_game
    from judge.games.starters import starter
    from submissions.languages import get_language

    with _exit_codes():
        chosen = get_language(language)
        own = None
        if contest:
            from judge.cli.local.contest_source import connect, require_installed

            with connect(contest) as (client, slug):
                game, own = client.contest(slug).game, client.starters(slug).get(chosen.id)
                if style or not own:
                    require_installed(client, slug, game)
        content = own.encode() if own and not style else starter(get_game(game), chosen, style).read_bytes()
        path = path or Path()
        if path.is_dir():
            path /= chosen.source_name
        if path.suffix.lower() not in chosen.extensions:
            raise BadInput("bad_usage", f"The name of a {chosen.name} bot should end in {chosen.extensions[0]}.")
        with new_file(path) as file:
            file.write(content)
    under = f"--contest {quote(contest)}" if contest else f"--game {game}"
    say(f"Wrote {path}. Try it with: tenguess run {quote(str(path))} {under}")


@app.command()
def check_game(
    names: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...", help="All games by default.")] = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Check that a game, such as a plug-in of your own, keeps the promises that the judge relies on.

    Exits 1 if a check fails.
    """
    from judge.games import get_game
    from judge.games.registry import all_names
    from judge.referee.conformance import check_game
    from judge.sandbox import Sandbox, Unconfined

    passed = True
    with _exit_codes():
        games = [get_game(name) for name in names or all_names()]
        sandbox = Unconfined() if no_sandbox else Sandbox.open()
        for game in games:
            console.print(plain(game.name, "bold"))
            for promise, problem in check_game(game, sandbox):
                status = ("  FAILED  ", "red") if problem else ("  ok      ", "green")
                console.print(Text.assemble(status, promise, plain(f": {problem}" if problem else "")), soft_wrap=True)
                passed &= not problem
    raise typer.Exit(0 if passed else 1)


@app.command()
def doctor(as_json: AsJson = False) -> None:
    """Show what isolation, limits and languages this machine has, and how to add what is missing.

    Exits 1 if no bot can be judged here.
    """
    from judge.cli.local.doctor import examine, show

    findings = examine()
    if as_json:
        print(json.dumps(findings.as_json()))
    else:
        show(findings)
    raise typer.Exit(0 if findings.can_judge else 1)


@app.command()
def verify(
    url_or_path: Annotated[
        str, typer.Argument(metavar="URL_OR_ARCHIVE", help="The URL of the contest's page, or its archive.")
    ],
    key_sha256: Annotated[
        str | None, typer.Option(metavar="HEX", help="The hash of the key, as you noted it when the contest began.")
    ] = None,
    terms_sha256: Annotated[
        str | None, typer.Option(metavar="HEX", help="The hash of the terms, as you noted it when the contest began.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a finished contest's key, replay every move, and recompute its standings."""
    from judge.cli.local.verify import check_contest, show, to_json

    with exit_on_error(as_json):
        try:
            result = check_contest(url_or_path, key_sha256, terms_sha256)
        except TenguessError:
            raise
        except Exception as error:  # Left alone, Python would exit with 1, which accuses the contest.
            fail("internal", f"Tenguess itself failed, which says nothing of the contest: {error!r}", 3, as_json)
    if as_json:
        print(json.dumps(to_json(result, key_given=key_sha256 is not None, terms_given=terms_sha256 is not None)))
    else:
        show(result, key_given=key_sha256 is not None, terms_given=terms_sha256 is not None)
    raise typer.Exit(1 if result.findings.failed else 0)
