"""Holds a running program to its limits.

There are two clocks. CPU time, read from outside, is the one that entrants are told about. The looser wall clock stops
programs that sleep or wait for input. It nearly stands still while the program is waiting for a core, so that a busy
host changes no verdict.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from judge.host import cpu_weight
from judge.outcomes import Verdict
from judge.sandbox import Process

TICK = 0.01
"""Seconds between checks of a program that has not finished."""
RATE_WHILE_STARVED = 1 / 20

_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


@contextmanager
def interruptible(check: Callable[[], None]) -> Iterator[None]:
    """Calls `check` at every tick of this thread's clocks. By raising, it ends a compile, a load or a case midway."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


class Time(NamedTuple):
    cpu: float
    wall: float

    @classmethod
    def allowing(cls, cpu: float) -> "Time":
        return cls(cpu, 2 * cpu + 1)

    def plus(self, more: "Time") -> "Time":
        return Time(self.cpu + more.cpu, self.wall + more.wall)

    def minus(self, used: "Time") -> "Time":
        return Time(self.cpu - used.cpu, self.wall - used.wall)

    def within(self, other: "Time") -> "Time":
        return Time(min(self.cpu, other.cpu), min(self.wall, other.wall))

    def for_computing(self, cpu: float) -> "Time":
        """The part of this time that a program gets by computing for `cpu` seconds. It gets none by sleeping."""
        return self.within(Time(cpu, 2 * cpu))


NO_TIME = Time(0, 0)


class Fault(Exception):
    """The program cannot go on. Its sandbox has to be replaced."""

    def __init__(self, verdict: Verdict, detail: str, *, idle: bool = False) -> None:
        super().__init__(detail)
        self.verdict = verdict
        self.detail = detail
        self.idle = idle


class Clock:
    def __init__(self, process: Process, memory_bytes: int) -> None:
        self._process = process
        self._meter = process.meter
        self.out_of_memory = f"The bot needed more than {memory_bytes / 2**20:g} MiB of memory."
        self._cpu_at_start = self._cpu_at_tick = self._own_cpu = self._wall = self._last_tick = 0.0
        self._allowed = self._spare = NO_TIME
        self.next_tick = 0.0

    def start(self, allowed: Time, spare: Time = NO_TIME) -> None:
        """Starts a timed period. CPU time counts from the end of the one before, so none of it falls between two."""
        self._allowed, self._spare = allowed, spare
        self._wall = self._own_cpu = 0.0
        # `next_tick` runs on, or the memory of a bot whose cases are all shorter than a tick would never be sampled.
        self._last_tick = time.monotonic()

    def allow_only(self, further: Time) -> None:
        """Replaces what is left of this period's allowance."""
        self._allowed = Time(self._meter.cpu_seconds() - self._cpu_at_start + further.cpu, self._wall + further.wall)
        self._spare = NO_TIME

    def skip(self, seconds: float) -> None:
        """The program has waited this long for the Master, which is no time of its own."""
        self._last_tick += seconds
        if self._own_cpu:
            self._own_cpu += seconds

    def stop(self) -> Time:
        cpu = self._meter.cpu_seconds()
        used = Time(cpu - self._cpu_at_start, self._wall)
        self._cpu_at_start = self._cpu_at_tick = cpu
        return used

    def tick(self) -> None:
        """Raises Fault if a limit is broken."""
        if check := _check.get():
            check()
        now, cpu, own_cpu = time.monotonic(), self._meter.cpu_seconds(), time.thread_time()
        # A longer gap means that we were starved or frozen, and the program may have been waiting for us.
        elapsed = min(now - self._last_tick, 2 * TICK)
        worked = cpu - self._cpu_at_tick
        if elapsed > TICK / 2 and worked < elapsed / 2 and self._process.wants_cpu():
            # Our own work counts, or a flood of output could keep us busy for far longer than it keeps the program.
            draining = own_cpu - self._own_cpu if self._own_cpu else 0.0
            elapsed = max(worked, draining, elapsed * RATE_WHILE_STARVED * cpu_weight())
        self._wall += elapsed
        self._last_tick, self._cpu_at_tick, self._own_cpu = now, cpu, own_cpu
        self.next_tick = now + TICK
        self.check_memory()
        used = cpu - self._cpu_at_start
        if used > self._allowed.cpu + self._spare.cpu:
            besides = ", besides the time left over from loading" if self._spare.cpu else ""
            raise Fault(Verdict.TIME_LIMIT, f"The bot used more than {self._allowed.cpu:.3g} s of CPU time{besides}.")
        if self._wall > self._allowed.wall + self._spare.for_computing(used).wall:
            raise Fault(Verdict.TIME_LIMIT, f"The bot gave no answer in {self._allowed.wall:.3g} s.", idle=True)

    def check_memory(self) -> None:
        if self._meter.out_of_memory():
            raise Fault(Verdict.MEMORY_LIMIT, self.out_of_memory)
