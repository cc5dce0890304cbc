"""Runs a language's own tools, in the sandbox: to tell their version, to prepare, and to compile."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeFailure
from judge.games.rules import MIB
from judge.outcomes import Verdict
from judge.referee.clock import Fault, Time
from judge.referee.log import as_text
from judge.referee.parts_cache import PREPARED_BYTES, prepared
from judge.referee.pipe import BotPipe, Ended
from judge.sandbox import Command, Launcher, Quota
from submissions.languages import Language
from submissions.languages.toolchain import Toolchain, find_toolchain, how_to_install

COMPILER_QUOTA = Quota(memory_bytes=2048 * MIB, tasks=256, scratch_bytes=256 * MIB)
LARGEST_PROGRAM = 32 * MIB
PREPARE_SECONDS = 120
MAIN_VARIABLE = "TENGUESS_MAIN"
SIZE_HINT = (
    "A global array is stored whole in the program unless it is all zeros, as with `int a[9000][9000] = {-1}`. "
    "Fill it at run time instead."
)

_ALL_OUTPUT = ("/bin/sh", "-c", 'exec "$@" </dev/null 2>&1', "sh")
# The first argument names the parts. Each comes back through the pipe, after a line with its size.
_PREPARE = (
    "/bin/sh",
    "-c",
    'parts=$1; shift; "$@" </dev/null >&2 && for p in $parts; do wc -c <$p; cat $p; done',
    "sh",
)

_versions: dict[str, str] = {}


@dataclass(frozen=True)
class Tools:
    language: Language
    toolchain: Toolchain
    sandbox: Launcher
    fields: Mapping[str, str]
    """What a command's `{name}` stands for, besides `{tool}` and `{home}`."""

    def command(self, wrapper: tuple[str, ...], arguments: tuple[str, ...], files: Mapping[str, bytes]) -> Command:
        environment = {name: self._fill(value) for name, value in self.language.environment.items()}
        if main := self.fields.get("main"):
            environment[MAIN_VARIABLE] = main
        return Command((*wrapper, *map(self._fill, arguments)), files, self.toolchain.mounts, environment)

    def _fill(self, template: str) -> str:
        values = {"tool": str(self.toolchain.tool), "home": str(self.toolchain.home), **self.fields}
        return re.sub(r"\{(\w+)\}", lambda field: values.get(field[1], field[0]), template)

    def read(self, names: tuple[str, ...]) -> dict[str, bytes]:
        return {name: self.language.harness_file(name).read_bytes() for name in names}


def find_tools(language: Language, sandbox: Launcher, **fields: str) -> Tools:
    toolchain = find_toolchain(language)
    if toolchain is None:
        message = f"{language.name} is not installed here. Install it with: {how_to_install(language)}"
        raise JudgeFailure("language_missing", message)
    return Tools(language, toolchain, sandbox, fields)


def version(tools: Tools) -> str:
    command, tool = tools.command(_ALL_OUTPUT, tools.language.version, {}), tools.toolchain.tool
    identity = f"{command.arguments} {tool.stat().st_ctime_ns}"  # An upgrade changes the time.
    if identity not in _versions:
        try:
            code, output, _ = run_to_end(command, 10, tools.sandbox)
        except Fault as fault:
            code, output = 1, fault.detail.encode()
        number = re.search(r"\d+(?:\.\d+)+|\b\d+\b", as_text(output))
        if code or not number:
            raise JudgeFailure("language_broken", f"{tool} does not run: {as_text(output)[:500].strip()}")
        _versions[identity] = number[0]
    return _versions[identity]


def run_to_end(command: Command, cpu_seconds: float, sandbox: Launcher) -> tuple[int, bytes, str]:
    """The exit code, the output and the log. Raises Fault."""
    output = bytearray()
    with _running(command, cpu_seconds, sandbox) as pipe:
        try:
            while len(output) <= LARGEST_PROGRAM:
                output += pipe.receive()
        except Ended as ended:
            if ended.code:  # A compiler's driver reports a killed child as a plain error.
                pipe.meter.explain_kill()
            return ended.code, bytes(output), pipe.log.take()
    raise Fault(Verdict.CRASHED, f"The compiled program is larger than {LARGEST_PROGRAM // MIB} MiB. {SIZE_HINT}")


@contextmanager
def _running(command: Command, cpu_seconds: float, sandbox: Launcher) -> Iterator[BotPipe]:
    with sandbox.start(command, COMPILER_QUOTA) as process:
        pipe = BotPipe(process, COMPILER_QUOTA.memory_bytes)
        pipe.clock.start(Time.allowing(cpu_seconds))
        yield pipe


@contextmanager
def prepared_parts(tools: Tools, cache: Path | None, *, at_once: bool = False) -> Iterator[Mapping[str, Path]]:
    """What the language's `prepare` step leaves, by name, or nothing. No bot's file goes into it."""
    step = tools.language.prepare
    if cache is None or step is None:
        yield {}
        return
    for_any_game = Tools(tools.language, tools.toolchain, tools.sandbox, {})
    command = for_any_game.command((*_PREPARE, " ".join(step.parts)), step.command, tools.read(step.files))
    # A distribution's own update keeps the version number, but not the file's time.
    build = (version(tools), tools.toolchain.tool.stat().st_mtime_ns, type(tools.sandbox).__name__)
    key = command.digest(build)

    def make(folder: Path) -> None:
        try:
            with _running(command, PREPARE_SECONDS, tools.sandbox) as pipe:
                _receive_parts(pipe, [folder / name for name in step.parts])
        except (Ended, Fault, JudgeFailure, ValueError) as error:
            message = f"Preparing {tools.language.name} failed, so its compiles are slower: {error!r}"
            logging.getLogger(__name__).warning(message)
            raise OSError(message) from error

    with prepared(cache, key, step.parts, make, at_once=at_once) as parts:
        yield parts


def _receive_parts(pipe: BotPipe, paths: list[Path]) -> None:
    """Piece by piece, since a part can be larger than all the rest of a worker's memory."""
    held, room = b"", PREPARED_BYTES
    for path in paths:
        while b"\n" not in held and len(held) < 100:
            held += pipe.receive()
        size, _, held = held.partition(b"\n")
        left = int(size)
        if not 0 <= left <= room:
            raise ValueError(f"{path.name} is too large")
        room -= left
        with path.open("wb") as file:
            while left > len(held):
                left -= file.write(held)
                held = pipe.receive()
            file.write(held[:left])
        held = held[left:]
