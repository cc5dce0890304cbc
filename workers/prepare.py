"""Prepares an upload: decoding, repairs and fingerprint, in a child process with limits on time and memory.

The child is a fork, since a new interpreter takes a tenth of a second to load the repairs. It runs none of the bot.
"""

import gc
import os
import pickle
import resource
import signal
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from judge.errors import BotRejected, JudgeFailure
from judge.games.rules import MIB
from judge.referee.clock import RATE_WHILE_STARVED
from judge.scheduling.leases import Job
from submissions.errors import IntakeError
from submissions.intake import Source, read_entry
from submissions.intake.decoding import preload_detection
from submissions.intake.entry import Entry
from submissions.intake.fingerprint import program_fingerprint
from submissions.intake.zips import Member
from submissions.languages import get_language
from workers.files import without_files

CPU_SECONDS = 20
MEMORY_BYTES = 1024 * MIB

Result = TypeVar("Result")


def prepare(job: Job, files: dict[str, bytes]) -> tuple[Source, bytes]:
    """What is to be stored of the program, and its fingerprint. Raises BotRejected."""

    def read() -> tuple[Source, bytes]:
        # The size and the game's styles were checked at the upload.
        entry = Entry(job.filename, job.source, {path: Member.of(data) for path, data in files.items()})
        source = read_entry(entry, language=job.language, style=job.style, args_style=True)
        return without_files(source, files), program_fingerprint(source)

    get_language(job.language).dialect  # noqa: B018 - Loaded here, it is loaded once for all children.
    preload_detection()
    return run_limited(read, CPU_SECONDS, MEMORY_BYTES)


def run_limited(work: Callable[[], Result], cpu_seconds: float, memory_bytes: int) -> Result:
    """Raises BotRejected for a broken limit or an IntakeError, and JudgeFailure if anything else goes wrong."""
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as received:
        with os.fdopen(writer, "wb") as sent:
            if (child := os.fork()) == 0:
                try:
                    received.close()
                    pickle.dump(_in_child(work, cpu_seconds, memory_bytes), sent)
                    sent.flush()
                    os._exit(0)
                finally:
                    os._exit(1)
        data = received.read()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code == -signal.SIGPROF:
        raise BotRejected("too_complex", f"Preparing the source took more than {cpu_seconds:g} s.")
    if code:
        raise JudgeFailure("preparation_failed", f"The process that prepares the source ended with code {code}.")
    result: Result | Exception = pickle.loads(data)
    if isinstance(result, Exception):
        raise result
    return result


def _in_child(work: Callable[[], Result], cpu_seconds: float, memory_bytes: int) -> Result | Exception:
    gc.freeze()  # Collecting the parent's garbage could close its connections.
    for number in (signal.SIGPROF, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    signal.setitimer(signal.ITIMER_REAL, cpu_seconds / RATE_WHILE_STARVED)
    inherited = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = (inherited + memory_bytes, *resource.getrlimit(resource.RLIMIT_AS))
    resource.setrlimit(resource.RLIMIT_AS, (min(set(limits) - {resource.RLIM_INFINITY}),) * 2)
    try:
        return work()
    except IntakeError as error:
        return BotRejected(error.code, error.message)
    except MemoryError:
        return BotRejected("too_complex", f"Preparing the source needed more than {memory_bytes // MIB} MiB of memory.")
    except Exception as error:
        return JudgeFailure("preparation_failed", f"Preparing the source failed: {error!r}")
