"""What the processes of one worker share."""

import ctypes
from dataclasses import dataclass, field
from enum import IntEnum
from multiprocessing.sharedctypes import RawValue

from sqlalchemy.orm import Session

from judge.scheduling.workers import record_heartbeat
from judge.settings import Settings
from judge.store.database import Database

IDLE_SECONDS = 10
"""How long a worker that freezes or is cut off inside a transaction can keep others waiting for its rows."""


class RunMode(IntEnum):
    WORK = 0
    DRAIN = 1
    """Finish the current batch, and take no other."""
    STOP = 2
    """Drop the current batch."""


@dataclass(frozen=True)
class WorkerContext:
    name: str
    settings: Settings
    languages: dict[str, str]
    mode: ctypes.c_int = field(default_factory=lambda: RawValue(ctypes.c_int, RunMode.WORK))
    """In shared memory."""

    def connect(self) -> Database:
        return Database(self.settings, idle_seconds=IDLE_SECONDS)

    def report(self, session: Session) -> None:
        slots, seconds = self.settings.workers, self.settings.lease_seconds
        record_heartbeat(session, self.name, self.languages, slots, seconds, draining=self.mode.value != RunMode.WORK)
