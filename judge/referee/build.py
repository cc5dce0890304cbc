"""Source -> a program that can be started. Compilers run in the sandbox too."""

import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from judge.errors import BotRejected, JudgeFailure
from judge.games.rules import MIB
from judge.games.settings import as_file, public_lists
from judge.outcomes import Verdict
from judge.referee.cache import cached
from judge.referee.clock import Fault
from judge.referee.terms import Terms
from judge.referee.tools import COMPILER_QUOTA, SIZE_HINT, Tools, find_tools, prepared_parts, run_to_end, version
from judge.sandbox import Command, Launcher
from submissions.intake import Source
from submissions.languages import DEFAULT_LANGUAGE, ENTRY_FOLDER, FOLDER, Language, get_language
from submissions.languages.bytecode import bytecode
from submissions.languages.toolchain import find_toolchain

# The compiled program comes back through a pipe, so that the host never opens a path that a compiler could have made.
_COMPILE = ("/bin/sh", "-c", '"$@" </dev/null >&2 && exec cat program', "sh")
# A harness talks on descriptors 3 and 4. That leaves the bot nothing to read, and makes all it prints a log.
_HARNESS_CHANNEL = ("/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh")
_EACH_MOVE = FOLDER / "each_move.py"


@dataclass(frozen=True)
class Program:
    language: Language
    style: str
    command: Command
    runtime: str
    """The language's name and the version of its toolchain."""


def build(source: Source, terms: Terms, sandbox: Launcher, cache: Path | None = None) -> Program:
    """Raises BotRejected if the source does not compile. `cache` keeps compiled programs and prepared parts."""
    language = get_language(source.language)
    heap_mib = terms.limits.memory_bytes * 3 // 4 // MIB
    tools = find_tools(language, sandbox, reply=terms.reply_type, heap_mib=str(heap_mib), main=source.main)
    recipe = language.styles[source.style]
    harness = tools.read(recipe.files)
    files = harness | dict(sorted(source.files.items()))
    files.update(bytecode(name, harness[name]) for name in recipe.bytecode)
    runtime = f"{language.name} {version(tools)}"
    if recipe.compile:
        compiling = tools.command(_COMPILE, recipe.compile, harness if recipe.harness_only else files)
        key = compiling.digest(runtime, terms.limits.compile_seconds, type(sandbox).__name__)
        files = {**files, "program": cached(cache, key, lambda: _compile_quickly(compiling, terms, tools, cache))}
    run = recipe.run
    if source.style == "args":
        files = {**files, "wordlist.txt": as_file(public_lists(terms.game, terms.rules)["words"])}
    if recipe.each_move:
        files = {**files, _EACH_MOVE.name: _EACH_MOVE.read_bytes()}
        python = find_toolchain(get_language(DEFAULT_LANGUAGE))
        run = (str(python.tool) if python else sys.executable, "-S", _EACH_MOVE.name, *recipe.each_move)
    wrapper = () if source.style == "stdio" else _HARNESS_CHANNEL
    return Program(language, source.style, replace(tools.command(wrapper, run, files), links=_links(source)), runtime)


def _links(source: Source) -> dict[str, str]:
    """A bot finds in its working folder what is at the top of its entry, and then what is beside its main file."""
    links: dict[str, str] = {}
    for folder in (PurePosixPath(source.main).parent, PurePosixPath(ENTRY_FOLDER)) if source.entry else ():
        inside = (PurePosixPath(path).relative_to(folder) for path in source.files if path.startswith(f"{folder}/"))
        links |= {path.parts[0]: f"{folder}/{path.parts[0]}" for path in inside}
    return links


def _compile_quickly(command: Command, terms: Terms, tools: Tools, cache: Path | None) -> bytes:
    with prepared_parts(tools, cache) as parts:
        if parts:
            with suppress(JudgeFailure):  # The sandbox may be unable to show a file from where the cache is.
                return _compile(replace(command, shared_files=parts), terms, tools.sandbox)
    return _compile(command, terms, tools.sandbox)


def _compile(command: Command, terms: Terms, sandbox: Launcher) -> bytes:
    seconds = terms.limits.compile_seconds
    try:
        code, program, log = run_to_end(command, seconds, sandbox)
    except Fault as fault:
        reason = {
            Verdict.TIME_LIMIT: f"Compiling took more than {seconds:g} s.",
            Verdict.MEMORY_LIMIT: f"Compiling needed more than {COMPILER_QUOTA.memory_bytes // MIB} MiB of memory.",
        }.get(fault.verdict, fault.detail)
        raise BotRejected("compile_failed", f"The bot did not compile. {reason}") from None
    if code:
        raise BotRejected("compile_failed", f"The bot did not compile.{_cause(code, log.strip())}")
    return program


def _cause(code: int, log: str) -> str:
    if "no space left on device" in log.lower():
        return f" Compiling needed more than {COMPILER_QUOTA.scratch_bytes // MIB} MiB of scratch space. {SIZE_HINT}"
    return f"\n\n{log}" if log else f" The compiler ended with exit code {code}, and printed nothing."
