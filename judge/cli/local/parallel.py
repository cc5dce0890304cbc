"""Spreads the batches of a run over processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from judge.errors import JudgeFailure

Result = TypeVar("Result")
Progress = Callable[[int], None]
Play = Callable[[range, Progress], Result]


class _Stopped(Exception):
    """Ends a batch whose run is over."""


_job: tuple[Play[Any], Any, Any]  # In a child: the player, each batch's shared count of cases done, and the stop flag.


def in_processes(play: Play[Result], batches: Sequence[range], jobs: int, on_progress: Progress) -> list[Result]:
    context = multiprocessing.get_context("fork")
    done, stop = context.RawArray("i", len(batches)), context.RawValue("b", 0)
    with ProcessPoolExecutor(jobs, context, initializer=_start_child, initargs=(play, done, stop)) as pool:
        try:
            with _ctrl_c_held_back():  # The children are forked here, and do not ignore it yet.
                futures = [pool.submit(_play, number, batch) for number, batch in enumerate(batches)]
            pending = set(futures)
            while pending:
                finished, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                on_progress(sum(done))
            return [future.result() for future in futures]
        except BrokenProcessPool:
            raise JudgeFailure("job_killed", "One of the judge's own processes was killed.") from None
        finally:
            stop.value = 1
            pool.shutdown(cancel_futures=True)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_child(play: Play[Any], done: Any, stop: Any) -> None:
    global _job
    _job = (play, done, stop)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and sets the stop flag.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play(number: int, indexes: range) -> Any:
    play, done, stop = _job

    def on_progress(reached: int) -> None:
        done[number] = reached
        if stop.value:
            raise _Stopped

    on_progress(0)
    return play(indexes, on_progress)
