"""`run --debug`: plays one case on the terminal, with no sandbox and no time limit."""

import glob
import math
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from rich.text import Text

from judge.cli.local.bots import open_argument, source_of
from judge.cli.local.options import RunOptions
from judge.cli.local.plan import Plan
from judge.cli.local.play import Result
from judge.cli.local.run_report import draw_moves, show_case, show_notes
from judge.cli.output import console, plain
from judge.cli.terminal import say
from judge.errors import BadInput, BotRejected, JudgeFailure
from judge.games import Case
from judge.games.master import Master
from judge.host import user_cache
from judge.outcomes import Outcome, Reply
from judge.referee import Program, Terms, build
from judge.referee.batch import load_message, started, with_luck
from judge.referee.clock import Fault, Time
from judge.referee.log import Log, as_text
from judge.referee.match import play_case
from judge.sandbox import Launcher, Sandbox, Unconfined
from judge.sandbox.terminal import OnTerminal
from submissions.intake.entry import Entry

NO_LIMIT = Time(math.inf, math.inf)
_NOT_SANDBOXED = "No sandbox and no time limit: the bot can read and write your files and use the network."
_PYTHON_HOOKS = "debug_hooks.py"


class _ShownMaster(Master):
    def reply_to(self, written: str) -> Reply | None:
        if (reply := super().reply_to(written)) is not None:
            *_, move = draw_moves(self.game, None if self._adversary else self.case.secret, self.moves)
            console.print(Text.assemble((f"Move {len(self.moves)}  ", "bold"), move), soft_wrap=True)
        return reply


class _ShownLog(Log):
    """Gets only a stdio bot's `#` lines. All else that a bot prints goes straight to the terminal."""

    def add(self, data: bytes) -> None:
        console.print(plain(as_text(data)), end="", soft_wrap=True)


def debug_case(argument: str, plan: Plan, options: RunOptions, index: int, wait: bool) -> None:
    if plan.every_secret and index >= plan.games:
        raise BadInput("bad_usage", f"--index can be {plan.games - 1:,} at most: the run plays each secret once.")
    terms, [case] = plan.terms, plan.cases(range(index, index + 1))
    with tempfile.TemporaryDirectory(prefix="tenguess-") as scratch:
        with open_argument(argument, terms, options) as entry:
            source, main = source_of(argument, entry, terms, options), _main_file(argument, entry, Path(scratch))
        program = _showing(main, build(source, terms, _for_compiling(options), user_cache()))
        against = "against the adversary" if terms.rules.has_adversary else f"secret {case.secret}"
        facts = f": debugging case {index:,}, {against}, {program.runtime}, {program.style} style"
        console.print(Text.assemble(plain(terms.game.title, "bold"), plain(facts)), soft_wrap=True)
        show_notes([*source.notes, *plan.notes, _NOT_SANDBOXED])
        [outcome] = with_luck(terms, [case], [_play(program, terms, case, wait)])
    show_case(terms, Result.of(terms, case, outcome), "Case")


def _play(program: Program, terms: Terms, case: Case, wait: bool) -> Outcome:
    with started(program, terms, OnTerminal()) as bot:
        bot.pipe.log = _ShownLog()
        how = "Each move runs in it or in a child of it. " * (program.style == "args")
        how += "" if wait else "--wait pauses for a debugger to attach."
        say(f"The bot is process {bot.pipe.meter.pids()[0]}. {how}".rstrip(), "dim")
        bot.pipe.clock.start(NO_LIMIT)
        try:
            with _interrupts_left_to_the_bot():
                bot.greet()
        except Fault as fault:
            raise BotRejected("load_failed", load_message(program, fault, "")) from None
        if wait:
            say("It has loaded. Attach your debugger, and then press Enter here.", "bold")
            with open(0, "rb", buffering=0, closefd=False) as terminal:  # Later lines are the bot's.
                terminal.readline()
        with _interrupts_left_to_the_bot():
            return play_case(bot, _ShownMaster(terms.game, terms.rules, case), NO_LIMIT, NO_LIMIT).outcome


@contextmanager
def _interrupts_left_to_the_bot() -> Iterator[None]:
    """Ctrl-C breaks into the bot's debugger, or else ends the bot and so the case."""
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _for_compiling(options: RunOptions) -> Launcher:
    """The sandbox, if there is one, has the program cached and keeps a debugger's variables from the compiler."""
    with suppress(JudgeFailure):
        return Unconfined() if options.no_sandbox else Sandbox.open()
    return Unconfined()


def _main_file(argument: str, entry: Entry, scratch: Path) -> Path:
    """Where the author has it. A zip, a notebook or a baseline is written out under its own name."""
    given, name = Path(argument).resolve(), PurePosixPath(entry.name)
    found = [given]
    if given.is_dir():
        found = [path for path in given.rglob(glob.escape(name.name)) if path.parts[-len(name.parts) :] == name.parts]
    for path in sorted(found, key=lambda path: len(path.parts)):
        if path.is_file() and path.read_bytes() == entry.data:
            return path
    main = name.with_suffix(".py") if name.suffix == ".ipynb" else name
    for inside, data in {**{path: file.read() for path, file in entry.others.items()}, str(main): entry.data}.items():
        (path := scratch / given.name / inside).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return scratch / given.name / main


def _showing(main: Path, program: Program) -> Program:
    """Python's harness runs the repaired text, whose lines are those of `main`, under that file's name."""
    if not (hooks := program.language.harness_file(_PYTHON_HOOKS)).exists():
        return program
    files, environment = program.command.files, program.command.environment
    files, environment = {**files, hooks.name: hooks.read_bytes()}, {**environment, "TENGUESS_DEBUG": str(main)}
    return replace(program, command=replace(program.command, files=files, environment=environment))
