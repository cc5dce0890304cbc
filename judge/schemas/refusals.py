"""The kinds of refusal that have a status of their own, and the body that they all share. Other bad input is a 422."""

from datetime import datetime

from pydantic import BaseModel, Field

from judge.errors import BadInput


class NotSignedIn(BadInput):
    """401: there is no credential, or it is not valid."""


class Forbidden(BadInput):
    """403: the caller is known, and may not do this."""


class NotFound(BadInput):
    """404: there is no such thing, or none that the caller may know of."""


class Conflict(BadInput):
    """409: the request is sound, but the state of things does not allow it."""


class TooLarge(BadInput):
    """413."""


class TooMany(BadInput):
    """429: the same request will be allowed later, from `retry_at` if that is known."""

    def __init__(self, code: str, message: str, retry_at: datetime | None, field: str | None = None) -> None:
        super().__init__(code, message, field)
        self.retry_at = retry_at


_STATUSES: dict[type, int] = {
    NotSignedIn: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    TooMany: 429,
}


def status_of(error: BadInput) -> int:
    return _STATUSES.get(type(error), 422)


class Problem(BaseModel):
    code: str = Field(description="Stable, for programs.")
    message: str = Field(description="Names the cause, for people.")
    field: str | None = Field(default=None, description="The field that is at fault, if one is.")
    retry_at: datetime | None = Field(default=None, description="When the request will be allowed, if that is known.")


class Refusal(BaseModel):
    """The body of every response that is not a success."""

    error: Problem
