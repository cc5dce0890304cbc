"""Source -> a program that can be started. Compilers run in the sandbox too."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from judge.errors import BotRejected, JudgeFailure
from judge.games.rules import MIB
from judge.games.settings import as_file, public_lists
from judge.outcomes import Verdict
from judge.referee.cache import cached
from judge.referee.clock import Fault, Time
from judge.referee.link import Ended, Link
from judge.referee.log import as_text
from judge.referee.terms import Terms
from judge.sandbox import Command, Launcher, Quota
from submissions.intake import Source
from submissions.languages import DEFAULT_LANGUAGE, FOLDER, Language, get_language
from submissions.languages.toolchain import Toolchain, find_toolchain, how_to_install

COMPILER_QUOTA = Quota(memory_bytes=2048 * MIB, tasks=256, scratch_bytes=256 * MIB)
LARGEST_PROGRAM = 32 * MIB

# The compiled program comes back through a pipe, so that the host never opens a path that a compiler could have made.
_COMPILE = ("/bin/sh", "-c", '"$@" </dev/null >&2 && exec cat program', "sh")
# A harness talks on descriptors 3 and 4. That leaves the bot nothing to read, and makes all it prints a log.
_OWN_CHANNEL = ("/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh")
_ALL_OUTPUT = ("/bin/sh", "-c", 'exec "$@" </dev/null 2>&1', "sh")
_EACH_MOVE = FOLDER / "each_move.py"

_versions: dict[str, str] = {}


@dataclass(frozen=True)
class Program:
    language: Language
    style: str
    command: Command
    runtime: str
    """The language's name and the version of its toolchain."""


def build(source: Source, terms: Terms, sandbox: Launcher, cache: Path | None = None) -> Program:
    """Raises BotRejected if the source does not compile. `cache` is a folder in which to keep compiled programs."""
    language = get_language(source.language)
    toolchain = find_toolchain(language)
    if toolchain is None:
        message = f"{language.name} is not installed here. Install it with: {how_to_install(language)}"
        raise JudgeFailure("language_missing", message)
    recipe = language.styles[source.style]
    harness = {name: (language.folder / name).read_bytes() for name in recipe.files}
    files = harness | {name: text.encode() for name, text in {**source.glue, language.source_name: source.text}.items()}
    values = {
        "tool": str(toolchain.tool),
        "home": str(toolchain.home),
        "reply": terms.reply_type,
        "heap_mib": str(terms.limits.memory_bytes * 3 // 4 // MIB),
    }

    def command(wrapper: tuple[str, ...], arguments: tuple[str, ...], files: Mapping[str, bytes]) -> Command:
        environment = {name: _fill(value, values) for name, value in language.environment.items()}
        return Command((*wrapper, *(_fill(part, values) for part in arguments)), files, toolchain.mounts, environment)

    runtime = f"{language.name} {_version(command(_ALL_OUTPUT, language.version, {}), toolchain, sandbox)}"
    if recipe.compile:
        compiling = command(_COMPILE, recipe.compile, harness if recipe.harness_only else files)
        key = sha256(repr((compiling, runtime, terms.limits.compile_seconds)).encode()).hexdigest()
        files = {**files, "program": cached(cache, key, lambda: _compile(compiling, terms, sandbox))}
    run = recipe.run
    if source.style == "args":
        files = {**files, "wordlist.txt": as_file(public_lists(terms.game, terms.rules)["words"])}
    if recipe.each_move:
        files = {**files, _EACH_MOVE.name: _EACH_MOVE.read_bytes()}
        python = find_toolchain(get_language(DEFAULT_LANGUAGE))
        run = (str(python.tool) if python else sys.executable, "-S", _EACH_MOVE.name, *recipe.each_move)
    wrapper = () if source.style == "stdio" else _OWN_CHANNEL
    return Program(language, source.style, command(wrapper, run, files), runtime)


def _fill(template: str, values: Mapping[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda field: values.get(field[1], field[0]), template)


def _compile(command: Command, terms: Terms, sandbox: Launcher) -> bytes:
    seconds = terms.limits.compile_seconds
    try:
        code, program, log = _run_to_end(command, seconds, sandbox)
    except Fault as fault:
        reason = {
            Verdict.TIME_LIMIT: f"Compiling took more than {seconds:g} s.",
            Verdict.MEMORY_LIMIT: f"Compiling needed more than {COMPILER_QUOTA.memory_bytes // MIB} MiB of memory.",
        }.get(fault.verdict, fault.detail)
        raise BotRejected("compile_failed", f"The bot did not compile. {reason}") from None
    if code:
        raise BotRejected("compile_failed", f"The bot did not compile.\n\n{log.strip()}")
    return program


def _version(command: Command, toolchain: Toolchain, sandbox: Launcher) -> str:
    identity = f"{command.arguments} {toolchain.tool.stat().st_ctime_ns}"  # An upgrade changes the time.
    if identity not in _versions:
        try:
            code, output, _ = _run_to_end(command, 10, sandbox)
        except Fault as fault:
            code, output = 1, fault.detail.encode()
        number = re.search(r"\d+(?:\.\d+)+|\b\d+\b", as_text(output))
        if code or not number:
            raise JudgeFailure("language_broken", f"{toolchain.tool} does not run: {as_text(output)[:500].strip()}")
        _versions[identity] = number[0]
    return _versions[identity]


def _run_to_end(command: Command, cpu_seconds: float, sandbox: Launcher) -> tuple[int, bytes, str]:
    """The exit code, the output and the log. Raises Fault."""
    output = bytearray()
    with sandbox.start(command, COMPILER_QUOTA) as process:
        link = Link(process, COMPILER_QUOTA.memory_bytes)
        link.clock.start(Time.allowing(cpu_seconds))
        try:
            while len(output) <= LARGEST_PROGRAM:
                output += link.receive()
        except Ended as ended:
            return ended.code, bytes(output), link.log.take()
    raise Fault(Verdict.CRASHED, f"The compiled program is larger than {LARGEST_PROGRAM // MIB} MiB.")
