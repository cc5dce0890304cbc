"""Every rate limit of the site, and the counters behind them.

The counters are in this process's memory, so a restart clears them and each site counts for itself.
"""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from enum import Enum
from hashlib import sha256

from limits import RateLimitItemPerMinute
from limits.storage import Storage
from limits.strategies import FixedWindowRateLimiter

from judge.schemas.refusals import TooMany
from judge.store.models import utc_now

MOST_COUNTERS = 10_000
"""For each rate. A further one takes the place of the oldest."""


class Rate(Enum):
    """So many in so many minutes, and what is said beyond that. Those by address leave room for a class of 200."""

    WRONG_PASSWORDS_HERE = 10, 15, "There have been too many wrong passwords for this name."
    WRONG_PASSWORDS_ANYWHERE = 100, 15, "There have been too many wrong passwords for this name, from many places."
    SIGN_INS = 60, 15, "This account has signed in too often."
    PASSWORDS_FROM_ADDRESS = 1_500, 15, "There have been too many tries to sign in or up from your network."
    SIGN_UPS = 400, 60, "Too many accounts have been made from your network."
    OWN_PASSWORD = 10, 15, "You have given your password, or changed it, too often."
    USER_CODES = 20, 15, "You have tried too many wrong codes."
    GUEST_CODES = 600, 15, "Too many wrong codes have been tried from your network."
    UPLOADS = 60, 1, "You have uploaded too often in the last minute."
    UPLOADS_HOURLY = 300, 60, "You have uploaded too often in the last hour."
    # These two count KiB of stored responses, and at least one for a form. Past them a form is not stored.
    USER_FORMS = 2_000, 60, "You have sent too many forms."
    GUEST_FORMS = 5_000, 60, "Too many forms have been sent from your network."
    # These three count milliseconds of CPU, since one request can cost a thousand times as much as another.
    INTAKE = 10_000, 1, "Your uploads have taken too long to read."
    USER_WORK = 15_000, 1, "Your requests have kept the site too busy."
    GUEST_WORK = 30_000, 1, "Guests on your network have kept the site too busy. Signing in lifts this."

    def __init__(self, most: int, minutes: int, complaint: str) -> None:
        self.most, self.minutes, self.complaint = most, minutes, complaint


Count = tuple[Rate, object]
"""A rate, and whom it is held against."""


class Rates:
    def __init__(self, factor: float) -> None:
        self._items = {rate: RateLimitItemPerMinute(math.ceil(rate.most * factor), rate.minutes) for rate in Rate}
        self._limiters = {rate: FixedWindowRateLimiter(_Counters()) for rate in Rate}
        self._lock = threading.RLock()

    def require(self, *counts: Count) -> None:
        """Raises TooMany, with the longest wait, if one of them is used up."""
        with self._lock:
            windows = [
                (self._limiters[rate].get_window_stats(self._items[rate], _key(who)), rate) for rate, who in counts
            ]
        if spent := [(window.reset_time, rate.complaint) for window, rate in windows if not window.remaining]:
            end, complaint = max(spent)
            raise too_fast(complaint, end - time.monotonic())

    def add(self, count: Count, amount: int = 1) -> None:
        rate, who = count
        with self._lock:
            self._limiters[rate].hit(self._items[rate], _key(who), cost=amount)

    def spend(self, *counts: Count) -> None:
        """One of each, or none and TooMany."""
        with self._lock:
            self.require(*counts)
            for count in counts:
                self.add(count)

    @contextmanager
    def failures(self, *counts: Count) -> Iterator[None]:
        """Counts the block if it raises. It pays first, or many guesses at once would all find room."""
        self.spend(*counts)
        yield
        self._refund(counts)

    @contextmanager
    def successes(self, *counts: Count) -> Iterator[None]:
        """Counts the block unless it raises."""
        self.spend(*counts)
        try:
            yield
        except Exception:
            self._refund(counts)
            raise

    @contextmanager
    def cpu(self, count: Count) -> Iterator[None]:
        """Counts what this thread uses in the block. Waiting costs nothing, so a rush refuses nobody."""
        self.require(count)
        began = time.thread_time()
        try:
            yield
        finally:
            self.add(count, math.ceil(1000 * (time.thread_time() - began)))

    def _refund(self, counts: tuple[Count, ...]) -> None:
        for count in counts:
            self.add(count, -1)


def too_fast(complaint: str, seconds: float) -> TooMany:
    wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{max(1, math.ceil(seconds))} s"
    return TooMany("rate_limited", f"{complaint} Try again in {wait}.", utc_now() + timedelta(seconds=seconds))


def _key(who: object) -> str:
    """Of one size, whatever was typed."""
    return sha256(ascii(who).encode()).hexdigest()[:32]


class _Counters(Storage):
    """One rate's windows, oldest first. The library's own store has no bound, and walks all its keys every 10 ms."""

    base_exceptions = ()

    def __init__(self) -> None:
        super().__init__()
        self._windows: OrderedDict[str, tuple[int, float]] = OrderedDict()

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        count = self.get(key)
        if count + amount <= 0:
            self.clear(key)
            return 0
        if not count:
            self.clear(key)
            if len(self._windows) >= MOST_COUNTERS:
                self._windows.popitem(last=False)
        self._windows[key] = count + amount, self.get_expiry(key) if count else time.monotonic() + expiry
        return count + amount

    def get(self, key: str) -> int:
        count, end = self._windows.get(key, (0, 0.0))
        return count if end > time.monotonic() else 0

    def get_expiry(self, key: str) -> float:
        return self._windows.get(key, (0, 0.0))[1]

    def clear(self, key: str) -> None:
        self._windows.pop(key, None)

    def reset(self) -> None:
        self._windows.clear()

    def check(self) -> bool:
        return True
