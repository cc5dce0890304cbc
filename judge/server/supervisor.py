"""Keeping a server's processes running, and leaving none behind.

They are forks, so the libraries that they share are loaded once. The supervisor must therefore have no second thread
and no open connection.
"""

import os
import select
import signal
import socket
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn
from weakref import WeakSet

import structlog

from judge.errors import JudgeFailure
from judge.server.child import GRACE_SECONDS, TIE, Loader, child_process, loading

TICK_SECONDS = 0.05
FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 15
ACCEPT_SECONDS = 5
"""At a stop, how long the site gets to accept the connections that are queued on its socket."""
STEADY_SECONDS = 30
"""A child that ran this long is restarted after the shortest pause again."""

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

log = structlog.get_logger()

_ties: WeakSet[socket.socket] = WeakSet()
"""The supervisor's ends. A copy that stayed open in one child would keep another from hearing of its death."""


class Child:
    """A main function, run in a process group of its own, so that whatever it starts can be ended with it."""

    def __init__(self, name: str, load: Loader, *arguments: object, without: Sequence[socket.socket] = ()):
        self.name = name
        self.load, self._arguments, self._without = load, arguments, without
        self._pid: int | None = None
        self._tie: socket.socket | None = None
        self._started_at = self._start_at = 0.0
        self._pause = FIRST_PAUSE_SECONDS

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.has_ended():
            if now - self._started_at > STEADY_SECONDS:
                self._pause = FIRST_PAUSE_SECONDS
            log.warning(f"The {self.name} ended, and will be started again.", status=self.kill(), seconds=self._pause)
            self._start_at = now + self._pause
            self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)
        if self._pid is None and now >= self._start_at:
            self._start()

    def is_ready(self) -> bool:
        return self._tie is not None and bool(select.select([self._tie], [], [], 0)[0] and self._tie.recv(1))

    def is_running(self) -> bool:
        return self._pid is not None and not self.has_ended()

    def has_ended(self) -> bool:
        # It is not reaped here, so its id cannot pass to a stranger before `kill` has signalled its group.
        peek = os.WEXITED | os.WNOHANG | os.WNOWAIT
        return self._pid is not None and os.waitid(os.P_PID, self._pid, peek) is not None

    def resume(self) -> None:
        """Undo a SIGSTOP."""
        self._signal(signal.SIGCONT)

    def ask_to_stop(self) -> None:
        # Not a signal: one that came while the child was still importing would be lost, or print a traceback.
        if self._tie is not None:
            self._tie.close()
            self._tie = None

    def kill(self) -> int | None:
        """End all that is left of its group, and return its exit status."""
        self.ask_to_stop()
        self._signal(signal.SIGKILL)
        pid, self._pid = self._pid, None
        return None if pid is None else os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _signal(self, number: int) -> None:
        if self._pid is not None:
            for kill in (os.kill, os.killpg):  # One that was forked a moment ago has no group yet.
                with suppress(ProcessLookupError, PermissionError):
                    kill(self._pid, number)

    def _start(self) -> None:
        self._started_at = time.monotonic()
        self._tie, theirs = socket.socketpair()
        _ties.add(self._tie)
        with theirs:
            self._pid = os.fork() or self._run_forked(theirs)

    def _run_forked(self, tie: socket.socket) -> NoReturn:
        status = 1
        try:
            os.setsid()
            for number in _STOP_SIGNALS:
                if signal.getsignal(number) != signal.SIG_IGN:
                    signal.signal(number, signal.SIG_DFL)
            for inherited in (*_ties, *self._without):
                inherited.close()
            os.dup2(tie.fileno(), TIE)
            with suppress(OSError):
                Path("/proc/self/comm").write_text(f"tg-{self.name}")  # The name in `top`. Linux keeps 15 letters.
            status = child_process(self.load, *self._arguments, supervised=True)
        except SystemExit as ending:
            status = ending.code if isinstance(ending.code, int) else int(ending.code is not None)
        except BaseException:
            log.exception(f"The {self.name} failed.")
        finally:
            os._exit(status)  # To return, or to raise, would run the rest of the supervisor's code a second time.


def supervise(
    listener: socket.socket, sites: Sequence[Child], others: Sequence[Child], on_ready: Callable[[], None]
) -> None:
    """Run the children until SIGINT, SIGTERM or SIGHUP. `on_ready` is called once, when the site takes requests."""
    signals: list[int] = []
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # `nohup` is obeyed.
            signal.signal(number, lambda received, _: signals.append(received))
    children, starting = [*sites, *others], list(sites)

    def ticks(seconds: float) -> Iterator[None]:
        """Until the time is up, or a second signal comes."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and len(signals) < 2:
            yield
            time.sleep(TICK_SECONDS)

    try:
        for child in others:
            child.keep_running()
        with loading():
            sites[0].load()  # Once for all the site's processes, which then share the memory.
        while not signals:
            if starting and not (starting := [site for site in starting if not _await_first_start(site)]):
                on_ready()
            for child in children:
                if child not in starting:
                    child.keep_running()
            time.sleep(TICK_SECONDS)
        for child in children:
            child.resume()
        # Closing the socket resets the connections queued on it, which may hold uploads that were sent in time.
        for _ in ticks(ACCEPT_SECONDS):
            if not select.select([listener], [], [], 0)[0]:
                break
            for site in sites:
                site.keep_running()
    finally:
        for child in children:
            child.ask_to_stop()
        for _ in ticks(GRACE_SECONDS):
            if not any(child.is_running() for child in children):
                break
        for child in children:
            child.kill()


def _await_first_start(site: Child) -> bool:
    """Whether the site is up. One that has never worked is not restarted: that would only hide its error."""
    if site.has_ended():
        raise JudgeFailure("site_failed", "The site did not start. The lines above say why.")
    site.keep_running()
    return site.is_ready()
