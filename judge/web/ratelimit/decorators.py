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
from judge.web.ratelimit.concurrency import MOST_FOR_A_USER, MOST_FOR_AN_IP, hash_slot
from judge.web.ratelimit.rates import Rate

MOST_PASSWORDS_WAITING = 2_000
MOST_READERS_WAITING = 10_000
MOST_MAIL_WAITING = 500

Route = Callable[..., Any]
Queue = tuple[object, int]


def client_ip(request: Request) -> str:
    """The client's IP address, which uvicorn takes from a trusted proxy's header. One IPv6 customer has a whole /64."""
    try:
        address = ip_address(request.client.host if request.client else "")
    except ValueError:
        return "unknown"
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def work(request: Request, user: User | None) -> AbstractContextManager[None]:
    count = (Rate.USER_WORK, user.id) if user else (Rate.GUEST_WORK, client_ip(request))
    return backend_of(request).rates.cpu(count)


def limit_code_attempts(request: Request, user: User | None) -> AbstractContextManager[None]:
    count = (Rate.USER_CODES, user.id) if user else (Rate.GUEST_CODES, client_ip(request))
    return backend_of(request).rates.failures(count)


def costly(route: Route) -> Route:
    """The route waits in its caller's queue, and its CPU time is counted as their `work`."""
    return _queued(route, lambda request, user: [_own_queue("work", request, user)], work)


def limit_uploads(route: Route) -> Route:
    """The route waits in its caller's queue. It counts for itself, so that its refusal can hand the source back."""
    return _queued(route, lambda request, user: [_own_queue("source", request, user)])


def limit_readers(route: Route) -> Route:
    """All its readers wait in one queue. More threads would only contend for the GIL, and leave none for uploads."""
    return _queued(route, lambda *_: [("crowd", MOST_READERS_WAITING)])


def limit_password_hashes(route: Route) -> Route:
    """A hash takes 64 MiB, so all wait in one queue. Each caller has a queue before it, and cannot fill it."""
    return _queued(
        route,
        lambda request, user: [_own_queue("password", request, user), ("password", MOST_PASSWORDS_WAITING)],
        lambda request, _: hash_slot(backend_of(request).settings),
    )


def limit_mail(route: Route) -> Route:
    """A mail server that hangs must not take every thread. Guests share one queue, and each user has their own."""
    return _queued(
        route, lambda request, user: [_own_queue("mail", request, user) if user else ("mail", MOST_MAIL_WAITING)]
    )


def _own_queue(kind: str, request: Request, user: User | None) -> Queue:
    return ((kind, user.id), MOST_FOR_A_USER) if user else ((kind, client_ip(request)), MOST_FOR_AN_IP)


def _user_among(arguments: Iterable[object]) -> User | None:
    found = (each.user if isinstance(each, Visitor) else each for each in arguments)
    return next((each for each in found if isinstance(each, User)), None)


def _queued(
    route: Route,
    queues: Callable[[Request, User | None], list[Queue]],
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

        async with AsyncExitStack() as slots:
            for name, longest in queues(request, user):
                await slots.enter_async_context(backend_of(request).concurrency.slot(name, longest))
            return await run_in_threadpool(run)

    added = [] if has_request else [inspect.Parameter("request", inspect.Parameter.KEYWORD_ONLY, annotation=Request)]
    update_wrapper(waiting, route)
    vars(waiting)["__signature__"] = signature.replace(parameters=[*signature.parameters.values(), *added])
    return waiting
