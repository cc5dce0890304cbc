"""What the site, the worker and the sweeper have in common as processes: errors, and a tie to the supervisor.

The tie is a socket pair. The kernel closes the supervisor's end however it dies, and the child then stops itself.
"""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import structlog

from judge.errors import BadInput, TenguessError
from judge.server.logs import configure_logs as configure_logs

GRACE_SECONDS = 12
"""How long a child may take to stop before it is killed."""
TIE = 0
"""The descriptor of a supervised child's end."""

Main = Callable[..., int]
Loader = Callable[[], Main]
"""Imports a process's main function, so that no process loads another's libraries."""


@contextmanager
def loading() -> Iterator[None]:
    """For a block of large imports. They leave next to no garbage, and looking for it takes a third of their time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy would start a thread for each core as it loads.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Later collections skip these objects too, and so leave their pages shared between forks.
        gc.enable()


def child_process(load: Loader, *arguments: object, supervised: bool = False) -> int:
    """Call a process's main function, and return the exit status. SIGINT asks a child to stop."""
    try:
        configure_logs()
        # A shell starts background jobs with SIGINT ignored, and Python would leave it so.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with loading():
            run = load()
        if supervised:
            threading.Thread(target=_stop_with_supervisor, name="tie", daemon=True).start()
        return run(*arguments)
    except KeyboardInterrupt:
        return 0
    except TenguessError as error:
        structlog.get_logger().error(error.message)
        return 2 if isinstance(error, BadInput) else 3
    except Exception:
        structlog.get_logger().exception("The process failed.")
        return 1


def report_ready() -> None:
    with suppress(OSError):
        os.write(TIE, b"\n")


def _stop_with_supervisor() -> None:
    with suppress(OSError):
        os.read(TIE, 1)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(GRACE_SECONDS)
    os.killpg(os.getpid(), signal.SIGKILL)  # A supervised child is the leader of a group of its own.
