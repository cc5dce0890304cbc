"""Whom a request is counted against, and the decorators that put a route under a limit."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AbstractContextManager, AsyncExitStack, nullcontext
from functools import update_wrapper
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from fastapi import Request, Response
from starlette.concurrency import run_in_threadpool

from judge.store.models import User
from judge.web.auth.sessions import Visitor
from judge.web.backend import backend_of
from judge.web.ratelimit.concurrency import MOST_FOR_A_USER, MOST_FOR_AN_ADDRESS, hash_slot
from judge.web.ratelimit.rates import Rate

MOST_PASSWORDS_WAITING = 2_000
MOST_READERS_WAITING = 10_000

Route = Callable[..., Any]
Line = tuple[object, int]


def address_of(request: Request) -> str:
    """The client's IP address, which uvicorn takes from a trusted proxy's header. One IPv6 customer has a whole /64."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def work(request: Request, user: User | None) -> AbstractContextManager[None]:
    count = (Rate.USER_WORK, user.id) if user else (Rate.GUEST_WORK, address_of(request))
    return backend_of(request).rates.cpu(count)


def trying_a_code(request: Request, user: User | None) -> AbstractContextManager[None]:
    count = (Rate.USER_CODES, user.id) if user else (Rate.GUEST_CODES, address_of(request))
    return backend_of(request).rates.failures(count)


def costly(route: Route) -> Route:
    """The route runs in its caller's turn, and its CPU time is counted as their `work`."""
    return _in_lines(route, lambda request, user: [_own_line("work", request, user)], work)


def takes_a_source(route: Route) -> Route:
    """The route runs in its caller's turn. It counts for itself, so that its refusal can hand the source back."""
    return _in_lines(route, lambda request, user: [_own_line("source", request, user)])


def read_by_crowds(route: Route) -> Route:
    """All its readers wait in one line. More threads would only contend for the GIL, and leave none for uploads."""
    return _in_lines(route, lambda *_: [("crowd", MOST_READERS_WAITING)])


def hashes_a_password(route: Route) -> Route:
    """A hash takes 64 MiB, so all wait in one line. Each caller has a line before it, and cannot fill it."""
    return _in_lines(
        route,
        lambda request, user: [_own_line("password", request, user), ("password", MOST_PASSWORDS_WAITING)],
        lambda request, _: hash_slot(backend_of(request).settings),
    )


def _own_line(kind: str, request: Request, user: User | None) -> Line:
    return ((kind, user.id), MOST_FOR_A_USER) if user else ((kind, address_of(request)), MOST_FOR_AN_ADDRESS)


def _user_among(arguments: Iterable[object]) -> User | None:
    found = (each.user if isinstance(each, Visitor) else each for each in arguments)
    return next((each for each in found if isinstance(each, User)), None)


def _in_lines(
    route: Route,
    lines: Callable[[Request, User | None], list[Line]],
    around: Callable[[Request, User | None], AbstractContextManager[None]] = lambda *_: nullcontext(),
) -> Callable[..., Awaitable[Response]]:
    signature = inspect.signature(route)
    has_request = "request" in signature.parameters

    async def waiting(**arguments: Any) -> Any:
        request: Request = arguments["request"] if has_request else arguments.pop("request")
        user = _user_among(arguments.values())

        def run() -> Any:
            with around(request, user):
                return route(**arguments)

        async with AsyncExitStack() as turns:
            for name, longest in lines(request, user):
                await turns.enter_async_context(backend_of(request).turns.take(name, longest))
            return await run_in_threadpool(run)

    added = [] if has_request else [inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)]
    update_wrapper(waiting, route)
    vars(waiting)["__signature__"] = signature.replace(parameters=[*signature.parameters.values(), *added])
    return waiting
