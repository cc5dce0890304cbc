"""Decorators for the routes that take a body of over 1 MiB. Its sender is checked before it is read."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from fastapi import Request
from fastapi.security.utils import get_authorization_scheme_param
from starlette.concurrency import run_in_threadpool

from judge.accounts.tokens import user_for_token
from judge.contests import access
from judge.schemas.refusals import NotSignedIn
from judge.store.models import User
from judge.web.auth.sessions import visitor_in
from judge.web.backend import backend_of
from judge.web.ratelimit.concurrency import MOST_FOR_A_USER

Route = TypeVar("Route", bound=Callable[..., Any])


def large_upload(route: Route) -> Route:
    """From anyone who is signed in. Its file goes to disk as it arrives."""
    return _admitting(route, lambda _: None)


def large_contest(route: Route) -> Route:
    """From organisers alone, since its word lists are parsed in memory."""
    return _admitting(route, access.require_organiser)


def _admitting(route: Route, require: Callable[[User], None]) -> Route:
    @asynccontextmanager
    async def admit(request: Request) -> AsyncIterator[None]:
        require(user := await run_in_threadpool(_sender, request))
        async with backend_of(request).concurrency.slot(("body", user.id), MOST_FOR_A_USER):
            yield

    vars(route)["admit_large_body"] = admit
    return route


def _sender(request: Request) -> User:
    scheme, token = get_authorization_scheme_param(request.headers.get("authorization"))
    with backend_of(request).database.read() as session:
        user = user_for_token(session, token) if scheme.lower() == "bearer" else visitor_in(session, request).user
    if user is None:
        raise NotSignedIn("no_token", "A request of over 1 MiB needs an API token.")
    return user
