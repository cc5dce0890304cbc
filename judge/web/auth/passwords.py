"""Checking a password, so that a guesser is slowed and its owner is not locked out.

A browser that has signed in keeps a cookie to say so. Its wrong passwords are counted apart from everyone else's, so
not even a classmate behind the same IP address can use up its tries.
"""

import hmac
from datetime import timedelta

from fastapi import Request, Response

from judge.accounts.self_service import confirm_password
from judge.accounts.users import check_password, find_user, key_of
from judge.store.models import User
from judge.web.auth.sessions import set_cookie
from judge.web.backend import backend_of
from judge.web.ratelimit.decorators import client_ip, limit_password_hashes
from judge.web.ratelimit.rates import Count, Rate

KNOWN_COOKIE = "tenguess_known"
KNOWN_LIFE = timedelta(days=365)


def check_login(request: Request, name: str, password: str) -> User:
    backend, address = backend_of(request), client_ip(request)
    with backend.database.read() as session:
        user = find_user(session, name)
    # A name without an account is counted like any other. A new password starts afresh, so a reset ends a lockout.
    account = key_of(name), user and user.password_hash
    wrong: list[Count] = [(Rate.WRONG_PASSWORDS_HERE, (account, "known"))]
    tries: list[Count] = []
    if not _is_known(request, user):
        wrong = [(Rate.WRONG_PASSWORDS_HERE, (account, address)), (Rate.WRONG_PASSWORDS_ANYWHERE, account)]
        tries = [(Rate.PASSWORDS_FROM_IP, address)]
    # All are asked before any is spent: a try that is refused costs no hash, and must not count against the others.
    backend.rates.require(*wrong, *tries, (Rate.SIGN_INS, account))
    backend.rates.spend(*tries)
    with backend.rates.failures(*wrong):
        user = check_password(user, password)
    backend.rates.add((Rate.SIGN_INS, account))
    return user


@limit_password_hashes
def confirm_own_password(request: Request, user: User, password: str) -> None:
    """Await it. For a route that then waits for another server, and must not hold a slot for hashing meanwhile."""
    backend_of(request).rates.spend((Rate.OWN_PASSWORD, user.id))
    confirm_password(user, password)


def remember_browser(request: Request, response: Response, user: User) -> None:
    set_cookie(request, response, KNOWN_COOKIE, _cookie_value(user), int(KNOWN_LIFE.total_seconds()), "/login")


def _is_known(request: Request, user: User | None) -> bool:
    cookie = request.cookies.get(KNOWN_COOKIE, "")
    return bool(user and user.password_hash and cookie.isascii() and hmac.compare_digest(cookie, _cookie_value(user)))


def _cookie_value(user: User) -> str:
    """The hash holds a random salt, so this can be neither forged nor used to test a password."""
    return hmac.digest((user.password_hash or "").encode(), b"known", "sha256").hex()
