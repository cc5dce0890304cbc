"""Retries a request that meets a failing database near a deadline, when its sender would have no time to."""

import inspect
import time
from collections.abc import Callable
from functools import update_wrapper
from typing import Any, TypeVar

from fastapi import Request
from sqlalchemy import select, union_all
from sqlalchemy.exc import DBAPIError

from judge.contests.request_time import request_time
from judge.contests.submissions.uploads import LONGEST_WAIT, TIME_TO_RESEND
from judge.store.database import Database, is_transient
from judge.store.models import Contest, Entrant, utc_now
from judge.web.backend import backend_of

Result = TypeVar("Result")


def retry_near_deadline(database: Database, action: Callable[[], Result]) -> Result:
    """`action` must be idempotent, since a commit that seems to fail may have worked."""
    received = request_time()
    while True:
        try:
            return action()
        except DBAPIError as error:
            if not is_transient(error) or utc_now() > received + LONGEST_WAIT or not _may_be_near_deadline(database):
                raise
            time.sleep(1)


def retried_near_deadline(route: Callable[..., Any]) -> Callable[..., Any]:
    """For a route that a deadline closes."""
    signature = inspect.signature(route)

    def retrying(retried_request: Request, **arguments: Any) -> Any:
        arguments |= {"request": retried_request} if "request" in signature.parameters else {}
        return retry_near_deadline(backend_of(retried_request).database, lambda: route(**arguments))

    own = inspect.Parameter("retried_request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)
    others = [each for each in signature.parameters.values() if each.name != "request"]
    update_wrapper(retrying, route)
    vars(retrying)["__signature__"] = signature.replace(parameters=[*others, own])
    return retrying


def _may_be_near_deadline(database: Database) -> bool:
    span = request_time(), utc_now() + TIME_TO_RESEND
    near = (select(time).where(time.between(*span)) for time in (Contest.ends_at, Contest.late_until, Entrant.ends_at))
    try:
        with database.read() as session:
            return session.scalar(union_all(*near).limit(1)) is not None
    except DBAPIError:
        return True
