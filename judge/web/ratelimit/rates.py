"""Every rate limit of the site. Each is a fixed window, which starts with the first request that it counts."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from enum import Enum
from hashlib import sha256

from judge.schemas.refusals import TooMany
from judge.settings import Settings
from judge.store.models import utc_now
from judge.web.ratelimit.counters import Counters


class Rate(Enum):
    """A limit, its window in minutes, and its message. Those by IP address leave room for a class of 200."""

    WRONG_PASSWORDS_HERE = 10, 15, "There have been too many wrong passwords for this name."
    WRONG_PASSWORDS_ANYWHERE = 100, 15, "There have been too many wrong passwords for this name, from many places."
    SIGN_INS = 60, 15, "This account has signed in too often."
    PASSWORDS_FROM_IP = 1_500, 15, "There have been too many tries to sign in or up from your network."
    SIGN_UPS = 400, 60, "Too many accounts have been made from your network."
    OWN_PASSWORD = 10, 15, "You have given your password, or changed it, too often."
    USER_CODES = 20, 15, "You have tried too many wrong codes."
    GUEST_CODES = 600, 15, "Too many wrong codes have been tried from your network."
    PROVIDER_REQUESTS = 3_000, 15, "There have been too many tries to sign in from your network."
    RESETS_FROM_IP = 300, 60, "Too many reset links have been asked for from your network."
    RESETS_OF_A_NAME = 5, 60, "Too many reset links have been asked for with this name or address."
    LINKS_TO_AN_ADDRESS = 5, 60, "Too many links have been mailed to this address."
    CONFIRMATIONS = 5, 60, "You have asked for too many links to confirm an address."
    INVITATIONS = 2_000, 24 * 60, "You have mailed too many invitations in a day."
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
    def __init__(self, settings: Settings) -> None:
        self._limits = {rate: math.ceil(rate.most * settings.rate_factor) for rate in Rate}
        self._counters = Counters(settings)

    def require(self, *counts: Count) -> None:
        """Raises TooMany, with the longest wait, if one of them is used up."""
        if spent := [count for count in counts if self._used(count) >= self._limits[count[0]]]:
            raise max(map(self._refusal, spent), key=lambda refusal: refusal.retry_at or utc_now())

    def add(self, count: Count, amount: int = 1) -> int:
        """Returns the window's new total."""
        return self._counters.use(lambda store: store.incr(_key(count), 60 * count[0].minutes, amount))

    def spend(self, *counts: Count) -> None:
        """One of each, or none and TooMany."""
        self.require(*counts)
        # Another process may have taken the last one since. Only the total that the store returns can tell.
        if over := [count for count in counts if self.add(count) > self._limits[count[0]]]:
            self._refund(counts)
            raise self._refusal(over[0])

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

    def _used(self, count: Count) -> int:
        return self._counters.use(lambda store: store.get(_key(count)))

    def _refusal(self, count: Count) -> TooMany:
        end = self._counters.use(lambda store: store.get_expiry(_key(count)))
        return too_fast(count[0].complaint, max(0, end - time.time()))

    def _refund(self, counts: tuple[Count, ...]) -> None:
        for count in counts:
            self.add(count, -1)


def too_fast(complaint: str, seconds: float) -> TooMany:
    wait = f"{math.ceil(seconds / 60)} minutes" if seconds > 90 else f"{max(1, math.ceil(seconds))} s"
    return TooMany("rate_limited", f"{complaint} Try again in {wait}.", utc_now() + timedelta(seconds=seconds))


def _key(count: Count) -> str:
    """Of one size, whatever was typed."""
    rate, who = count
    return f"{rate.name}/{sha256(ascii(who).encode()).hexdigest()[:32]}"
