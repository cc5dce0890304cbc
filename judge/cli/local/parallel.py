"""Spreads the batches of a run over processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import Any

from judge.cli.local.play import Played, Run
from judge.errors import JudgeFailure


class _Stopped(Exception):
    """Ends a batch whose run is over."""


_job: tuple[Run, Any, Any]  # In a child: the run, the shared count of cases done in each batch, and the stop flag.


def in_processes(run: Run, jobs: int, on_progress: Callable[[int], None]) -> list[Played]:
    context = multiprocessing.get_context("fork")
    done, stop = context.RawArray("i", len(run.plan.batches)), context.RawValue("b", 0)
    with ProcessPoolExecutor(jobs, context, initializer=_adopt, initargs=(run, done, stop)) as pool:
        try:
            futures = [pool.submit(_play, number, batch) for number, batch in enumerate(run.plan.batches)]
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


def _adopt(run: Run, done: Any, stop: Any) -> None:
    global _job
    _job = (run, done, stop)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent gets Ctrl-C too, and sets the stop flag.
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play(number: int, indexes: range) -> Played:
    run, done, stop = _job

    def on_progress(reached: int) -> None:
        done[number] = reached - indexes.start
        if stop.value:
            raise _Stopped

    on_progress(indexes.start)
    return run.batch(indexes, on_progress)
