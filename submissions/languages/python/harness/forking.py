"""The args style: forks this interpreter for each move. Runs inside the sandbox, and nothing it says is trusted."""

from __future__ import annotations

import atexit
import gc
import os
import re
import sys
import traceback  # noqa: F401 (golfed programs often end in an error, and every move would pay for this import)
from contextlib import suppress
from importlib import import_module
from select import select
from types import CodeType
from typing import Any, NamedTuple, NoReturn

import harness
from seeds import Seeds

MOST_OUTPUT = 256
_PIPE_BYTES = 2**16
_POLL_SECONDS = 0.05
# Importing these prints nothing, reads no arguments and starts no thread, so no program can tell when it was done.
PRELOADED = (
    "array bisect collections copy dataclasses datetime decimal difflib enum fileinput fnmatch fractions functools "
    "heapq itertools json math numpy operator pathlib secrets sortedcontainers statistics string unicodedata zlib"
)


class Result(NamedTuple):
    code: int
    output: bytes

    @property
    def is_one_letter(self) -> bool:
        return len(self.output.decode(errors="replace").strip()) == 1


class Program(NamedTuple):
    """What a child runs. The parent never does, so `names` is as new in each."""

    code: CodeType
    names: dict[str, Any]


class Bot:
    """A golfed file often compiles in both Pythons. It is Python 3 until a move works only as Python 2."""

    def __init__(self) -> None:
        self._seeds = Seeds()
        self._text = harness.read(harness.BOT)
        for name in sorted(set(PRELOADED.split()).intersection(re.findall(r"\w+", self._text))):
            with suppress(ImportError):
                import_module(name)
        self._may_be_python2 = not os.access(harness.PYTHON2, os.R_OK)
        if self._may_be_python2:
            self._program = Program(compile(self._text, harness.BOT, "exec", dont_inherit=True), {})
        else:
            self._program = _translated(self._text, harness.read(harness.PYTHON2))
        gc.freeze()  # Or a child's collections would touch, and so copy, all of the parent's memory.

    def run(self, seed: int, arguments: list[str]) -> Result:
        result = self._fork(seed, arguments, on_trial=False)
        # An error after one letter is no failure: it is the shortest way to stop.
        if result.code == 1 and not result.is_one_letter and self._may_be_python2:
            trial = self._fork(seed, arguments, on_trial=True)
            if trial.is_one_letter:
                print("The program failed as Python 3, and is run as Python 2 from here on.", file=sys.stderr)
                self._program, self._may_be_python2 = _as_python2(self._text), False
                return trial
        return result

    def _fork(self, seed: int, arguments: list[str], on_trial: bool) -> Result:
        reading, writing = os.pipe()
        if not (pid := os.fork()):
            try:
                os.dup2(writing, 1)
                for descriptor in (reading, writing, 3, 4):
                    os.close(descriptor)
                if on_trial:  # Translating changes modules, and the errors of a wrong guess would mislead.
                    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                program = _as_python2(self._text) if on_trial else self._program
                self._seeds.start(seed)
                sys.argv = [harness.BOT, *arguments]
                _finish(_execute(program))
            finally:
                os._exit(1)  # Whatever happens, a child must not go on as a second harness.
        os.close(writing)
        return _collect(pid, reading)


def _collect(pid: int, reading: int) -> Result:
    """The move ends with the program, and not with its output, which a child that it left behind may hold open."""
    output, ended, status = b"", 0, 0
    while not ended:
        ended, status = os.waitpid(pid, os.WNOHANG)
        if select([reading], [], [], 0 if ended else _POLL_SECONDS)[0]:
            chunk = os.read(reading, _PIPE_BYTES)
            output = (output + chunk).lstrip()[:MOST_OUTPUT]
            if not chunk and not ended:
                ended, status = os.waitpid(pid, 0)
    os.close(reading)
    code = os.waitstatus_to_exitcode(status)
    return Result(128 - code if code < 0 else code, output)


def _translated(text: str, settings: str, plainly: bool = False) -> Program:
    import golfed2

    names: dict[str, Any] = {}
    tree = harness.parse(text)
    golfed2.adapt(tree, names, settings, plainly)
    return Program(compile(tree, harness.BOT, "exec", dont_inherit=True), names)


def _as_python2(text: str) -> Program:
    """The other reading of a text that compiles as Python 3. Raises SyntaxError if it has none."""
    import golfed2
    import python2

    if not python2.could_be(harness.parse(text)):
        raise SyntaxError("only Python 3 compiles this")
    return _translated(golfed2.rewrite(text), "{}", plainly=True)


def _execute(program: Program) -> int:
    names = harness.new_module("__main__")
    names.update(program.names)
    try:
        exec(program.code, names)
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        harness.print_error(error, __file__)
        return 1
    return 0


def _finish(code: int) -> NoReturn:
    """The steps of Python's own shutdown that can still print. The whole of it would cost more than most moves."""
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    with suppress(AttributeError, ValueError, OSError):
        sys.stdout.flush()
    vars(sys.modules["__main__"]).clear()  # Closes, and so flushes, the files that the program left open.
    gc.collect()
    os._exit(code)


def main() -> None:
    sys.setrecursionlimit(10_000)
    channel = harness.Channel()
    try:
        bot = Bot()
    except Exception as error:
        harness.print_error(error, __file__)
        os._exit(1)
    while True:
        kind, rest = channel.read()
        if kind == "run":
            seed, *arguments = rest.split(" ")
            result = bot.run(int(seed), arguments)
            channel.say(f"exit {result.code} {result.output.hex()}")
        elif kind == "tenguess":
            channel.say("ready")


if __name__ == "__main__":
    main()
