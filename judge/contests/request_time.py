"""The time that is compared with a deadline: when the request was received, however late we come to handle it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from judge.store.models import utc_now

_received: ContextVar[Callable[[], datetime]] = ContextVar("received", default=utc_now)


def request_time() -> datetime:
    """Outside a request it is the present."""
    return _received.get()()


@contextmanager
def handling_request(received: Callable[[], datetime]) -> Iterator[None]:
    token = _received.set(received)
    try:
        yield
    finally:
        _received.reset(token)
