"""What the site, the worker and the sweeper have in common as processes: logs, errors, and a tie to the supervisor.

The tie is a socket pair. The kernel closes the supervisor's end however it dies, and the child then stops itself.
"""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

import structlog

from judge.errors import BadInput, TenguessError

GRACE_SECONDS = 6
TIE = 0
"""The descriptor of a supervised child's end."""


@contextmanager
def loading() -> Iterator[None]:
    """For a block of large imports. They leave next to no garbage, and looking for it takes a third of their time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Later collections skip these objects too, and so leave their pages shared between forks.
        gc.enable()


def child_process(module: str, *arguments: object, supervised: bool = False) -> int:
    """Call the module's `run`, and return the exit status. SIGINT asks a child to stop."""
    try:
        # A shell starts background jobs with SIGINT ignored, and Python would leave it so.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each core as it loads.
        with loading():
            run: Callable[..., int] = import_module(module).run
        if supervised:
            threading.Thread(target=_stop_with_supervisor, name="tie", daemon=True).start()
        configure_logs()
        return run(*arguments)
    except KeyboardInterrupt:
        return 0
    except TenguessError as error:
        structlog.get_logger().error(error.message)
        return 2 if isinstance(error, BadInput) else 3


def report_ready() -> None:
    with suppress(OSError):
        os.write(TIE, b"\n")


def configure_logs() -> None:
    """Ours from `info` up and the libraries' from `warning` up, on standard error."""
    stamps: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper("iso", utc=True),
    ]
    structlog.configure(
        processors=[*stamps, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    # The default traceback shows local variables, and so keys and tokens.
    lines = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=lines, foreign_pre_chain=stamps))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for ours in ("judge", "workers"):
        logging.getLogger(ours).setLevel(logging.INFO)


def _stop_with_supervisor() -> None:
    with suppress(OSError):
        os.read(TIE, 1)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(GRACE_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)  # A supervised child is the leader of a group of its own.
