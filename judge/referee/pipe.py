"""Bytes to and from a running program, in bounded time and memory whatever it does."""

import os
import select
import time

from judge.errors import JudgeFailure
from judge.referee.clock import TICK, Clock
from judge.referee.log import Log
from judge.sandbox import Process

_PIPE_BYTES = 65536
_TICK_MS = round(TICK * 1000)


class Ended(Exception):
    """The program has exited, and all its output has been read."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


class BotPipe:
    def __init__(self, process: Process, memory_bytes: int) -> None:
        self.clock = Clock(process, memory_bytes)
        self.log = Log()
        self.meter = process.meter
        self._process = process
        self._unsent = b""
        self._output_open = True
        self._has_responded = False
        self._only_output = [(process.stdout, select.POLLIN)]
        self._poll = select.poll()
        # Output is looked at before the log, so what was logged before a response is never seen after it.
        self._poll.register(process.stdout, select.POLLIN)
        self._poll.register(process.stderr, select.POLLIN)

    def send(self, data: bytes) -> None:
        """Never waits: what the pipe cannot take now goes out during `receive`."""
        if self._unsent:
            self._unsent += data
        elif unsent := self._write(data):
            self._unsent = unsent
            self._poll.register(self._process.stdin, select.POLLOUT)

    def _write(self, data: bytes) -> bytes:
        try:
            return data[os.write(self._process.stdin, data) :]
        except BlockingIOError:
            return data
        except BrokenPipeError:
            return b""  # The program has gone or will not listen. `receive` finds out which.

    def receive(self) -> bytes:
        """The next piece of output. Raises Ended, or the clock's Fault."""
        process = self._process
        while True:
            output = b""
            events = self._poll.poll(_TICK_MS if self._output_open else 1)
            is_plain = events == self._only_output and time.monotonic() < self.clock.next_tick  # Nearly every move.
            if is_plain and (data := _read(process.stdout)):  # A bot can take back what it has written.
                self._has_responded = True
                return data
            for descriptor, _ in events:
                if descriptor == process.stdin:
                    self._unsent = self._write(self._unsent)
                    if not self._unsent:
                        self._poll.unregister(descriptor)
                elif not (data := _read(descriptor)):
                    if data is not None:
                        self._poll.unregister(descriptor)
                        self._output_open &= descriptor != process.stdout
                elif descriptor == process.stdout:
                    output = data
                else:
                    self.log.add(data)
            due = time.monotonic() >= self.clock.next_tick
            if not output and (due or not self._output_open):
                output = self._last_output()
            if due:
                self.clock.tick()
            if output:
                self._has_responded = True
                return output

    def _last_output(self) -> bytes:
        """If the program has exited: what it wrote just before, or else Ended."""
        try:
            code = self._process.exit_code()
        except JudgeFailure as failure:
            self.drain_log()
            # Once the program has responded, it may have been sent a hidden case, and its log could tell of it.
            log = "" if self._has_responded else self.log.text()[:300]
            raise JudgeFailure(failure.code, f"{failure.message} {log}".strip()) from None
        if code is None:
            return b""
        if output := _read(self._process.stdout):
            return output
        self.drain_log()
        self.clock.check_memory()
        raise Ended(code)

    def drain_log(self) -> None:
        if data := _read(self._process.stderr):
            self.log.add(data)


def _read(descriptor: int) -> bytes | None:
    """Nothing at the end of the stream, and None when there is nothing yet."""
    try:
        return os.read(descriptor, _PIPE_BYTES)
    except BlockingIOError:
        return None
