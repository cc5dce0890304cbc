"""Runs a Python bot, inside the sandbox and under the system's Python. Nothing it says is trusted.

In the function style it speaks the line protocol (docs/entrants/protocol.md) on descriptors 3 and 4, on the bot's
behalf. In the stdio style it only seeds the bot and tidies its tracebacks.
"""

from __future__ import annotations

import os
import sys
from types import ModuleType

import project
from seeds import Seeds  # In the sandbox, our files are side by side and in no package.

TYPE_CHECKING = False  # Importing typing would slow the start of every stdio bot.
if TYPE_CHECKING:
    import ast
    from collections.abc import Callable
    from typing import Any

MAIN = os.environ.get("TENGUESS_MAIN", "bot.py")
BOT = os.environ.get("TENGUESS_DEBUG", MAIN)
"""The name that the main file runs under. With `run --debug`, that is its author's own path."""
LONGEST_GUESS = 200
MOST_LATE_GUESSES = 1_000
PYTHON2 = "python2.json"
"""The dialect leaves this file for a bot that uses Python 2."""
OUR_FOLDER = os.path.dirname(__file__)  # noqa: PTH120

DEBUGGING = BOT != MAIN
if DEBUGGING:
    import debug_hooks

    debug_hooks.use_terminal(sys.argv[-1])


class CaseOver(BaseException):
    """Unwinds a bot that guesses after its case has ended. `except Exception` does not catch it."""


class Channel:
    def __init__(self) -> None:
        self.lines = os.fdopen(3, "rb")
        self.pid = os.getpid()

    def read(self) -> tuple[str, str]:
        line = self.lines.readline()
        if not line:
            os._exit(0)
        kind, _, rest = line[:-1].decode().partition(" ")
        return kind, rest

    def say(self, line: str) -> None:
        os.write(4, f"{line}\n".encode(errors="replace"))


class Interface:
    """What a bot knows as `Master`, unless it defines its own. Its own classes may extend this."""


class Master(Interface):
    """What the bot talks to. It only passes messages on: the secret and the count of guesses are outside."""

    def __init__(self, channel: Channel, parse: Callable[[str], object], allowed: list[str], limit: int, clue: str):
        self._channel = channel
        self._parse = parse
        self._allowed = allowed
        self._limit = limit
        self._clue = clue
        self._over = False
        self._late_guesses = 0
        self._replies: dict[str, object] = {}
        self._known_replies: dict[str, object] = {}
        """The replies from before the case was begun again. Asking for one of them once more is not a move."""

    def guess(self, word: object) -> object:
        if self._over:
            self._late_guesses += 1
            if self._late_guesses > MOST_LATE_GUESSES:
                os._exit(0)  # The bot swallows CaseOver, and would spin until it is stopped.
            raise CaseOver
        if not isinstance(word, str):
            self._channel.say(f"invalid {one_line(repr(word))} ({type(word).__name__})")
        elif word in self._known_replies:
            return self._known_replies.pop(word)
        else:
            self._channel.say("guess " + (word if len(word) <= LONGEST_GUESS and word.isalnum() else one_line(word)))
        kind, rest = self._channel.read()
        if kind == "end":
            self._over = True
            _, replied, rest = rest.partition(" ")
            if not replied:
                raise CaseOver
        reply = self._replies[str(word)] = self._parse(rest)
        return reply

    def allowed(self) -> list[str]:
        return self._allowed.copy()

    def limit(self) -> int:
        return self._limit

    def clue(self) -> str:
        return self._clue

    def __getattr__(self, name: str) -> object:
        raise AttributeError(
            f"The bot is called with the judge's Master, which has guess, allowed, limit and clue, but no {name!r}."
        )


def one_line(text: str) -> str:
    """`text` as the channel can carry it. What this changes was in no list before, and is in none after."""
    return text[:LONGEST_GUESS].replace("\n", "\ufffd").replace("\r", "\ufffd")


def new_module(name: str) -> dict[str, Any]:
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = MAIN
    if "/" in MAIN:
        project.enter(module, MAIN)
        if DEBUGGING:
            debug_hooks.import_own_files(MAIN, BOT)
    return vars(module)


def read(name: str) -> str:
    with open(MAIN if name == BOT else name, encoding="utf-8") as file:  # noqa: PTH123
        return file.read()


def parse(text: str) -> ast.Module:
    import ast

    # Not ast.parse, whose frame would show in a syntax error.
    tree = compile(text, BOT, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    assert isinstance(tree, ast.Module)
    return tree


def parse_bot(names: dict[str, Any], as_python2: bool = False) -> ast.Module:
    tree = parse(read(BOT))
    settings = read(PYTHON2) if os.access(PYTHON2, os.R_OK) else "{}"
    if as_python2 or settings != "{}":
        import python2

        python2.adapt(tree, names, settings, as_python2)
    return tree


class FunctionBot:
    """A file with LeetCode's Python 2 template may be in either Python. It is Python 3 until it fails as such."""

    def __init__(self, seeds: Seeds) -> None:
        import loading

        self._seeds, self._loading = seeds, loading
        self._as_python2 = False
        try:
            self._load()
            return
        except Exception as error:
            if not self._turns_to_python2(error):
                raise
        self._load()

    def play(self, seed: int, words: list[str], master: Master) -> None:
        self._seeds.start(seed)
        try:
            self._entry_point()(words.copy(), master)
            return
        except Exception as error:
            if master._over or not self._turns_to_python2(error):
                raise
        self._load()
        master._known_replies = master._replies.copy()
        self.play(seed, words, master)

    def _load(self) -> None:
        loading = self._loading
        self._seeds.loading()
        names = new_module("bot")
        names.update(loading.implicit_names(read(BOT)), Master=Interface)
        tree = parse_bot(names, self._as_python2)
        loader = loading.Loader(tree, names)
        exec(compile(tree, BOT, "exec", dont_inherit=True), names)
        self._entry_point = loader.entry_point()
        self._seeds.loaded()

    def _turns_to_python2(self, error: Exception) -> bool:
        if self._as_python2 or isinstance(error, MemoryError | SyntaxError | ImportError):
            return False
        import python2

        tree = parse(read(BOT))
        plainly = os.access(PYTHON2, os.R_OK) and python2.is_plain(read(PYTHON2))
        self._as_python2 = not plainly and python2.has_template(tree) and python2.could_be(tree)
        if self._as_python2:
            reason = f"{type(error).__name__}: {error}"[:200]
            print(f"The bot failed as Python 3 ({reason}), and starts again as Python 2.", file=sys.__stderr__)
        return self._as_python2


def run_program() -> None:
    names = new_module("__main__")
    source = parse_bot(names) if os.access(PYTHON2, os.R_OK) else read(BOT)
    exec(compile(source, BOT, "exec", dont_inherit=True), names)


def serve(seeds: Seeds) -> None:
    channel = Channel()
    bot = FunctionBot(seeds)
    parse_reply: Callable[[str], object] = str
    words: list[str] = []
    allowed = words
    while True:
        kind, rest = channel.read()
        if kind == "case":
            seed, limit, *clue = rest.split(" ", 2)
            master = Master(channel, parse_reply, allowed, int(limit), "".join(clue))
            try:
                bot.play(int(seed), words, master)
            except CaseOver:
                pass
            except (Exception, SystemExit) as error:
                # Many solutions run on after the hit and fail on an empty list. Reloading would use up the bank.
                if not master._over:
                    raise
                if not isinstance(error, SystemExit):
                    print_error(error)
            if os.getpid() != channel.pid:
                os._exit(0)  # A child that the bot forked must not answer for it.
            if not master._over:
                master._over = True
                channel.say("pass")
                channel.read()
            channel.say("ready")
        elif kind == "words":
            words = allowed = rest.split(" ")
        elif kind == "allowed":
            allowed = rest.split(" ")
        elif kind == "tenguess":
            parse_reply = int if rest.endswith(" integer") else str
            channel.say("ready")


def print_error(error: BaseException, *our_files: str) -> None:
    """Prints the traceback without the harness's frames."""
    import traceback

    if DEBUGGING and type(error).__name__ == "BdbQuit":  # Its author has left the debugger.
        os._exit(0)
    if isinstance(error, ModuleNotFoundError) and "/" not in BOT and error.name not in ("numpy", "sortedcontainers"):
        error.add_note("If the module is your own, run or send the bot's folder in place of its file.")
    elif isinstance(error, OSError) and error.strerror == "Read-only file system":
        error.add_note("A bot's own files and folders are read-only. It can make new files in its working folder.")
    report = traceback.TracebackException.from_exception(error)
    parts: list[traceback.TracebackException | None] = [report]
    while parts:
        if part := parts.pop():
            kept = (frame for frame in part.stack if frame.filename not in our_files)
            part.stack[:] = [frame for frame in kept if frame.filename.rpartition("/")[0] != OUR_FOLDER]
            parts += [part.__cause__, part.__context__, *(getattr(part, "exceptions", None) or ())]
    os.write(2, "".join(report.format()).encode(errors="replace"))


def main() -> None:
    style = sys.argv[1]
    sys.argv = [BOT]
    sys.setrecursionlimit(10_000)
    try:
        seeds = Seeds()
        if style == "function":
            serve(seeds)
        else:
            run_program()
    except SystemExit:
        raise
    except BaseException as error:
        print_error(error)
        os._exit(1)
