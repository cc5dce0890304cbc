"""The pages and their forms, which the OpenAPI document leaves out."""

import re
from collections import Counter
from urllib.parse import quote, urlencode

import pytest
from hypothesis import given

from judge.web.auth.sessions import GUEST_COOKIE, SESSION_COOKIE, Visitor
from tests.support.routes import fields_of, pages_of
from tests.system.fuzz.damage import NASTY, chance
from tests.system.fuzz.effort import LONG, effort
from tests.system.fuzz.target import REAL, ROLES

ORGANISERS_FIELDS = [
    *("title", "game", "step", "slug", "statement", "access", "tie_break", "zone", "text", "reason", "username"),
    *("member", "team", "ends_at", "ends_at.was", "ends_at.shown", "starts_at", "freeze_at", "team_size", "submission"),
    *("words.kept", "guesses.kept", "settings.limit", "limits.case_seconds", "quotas.per_day", "final_games", "file"),
]
"""Their routes read the form as a whole, and declare none."""
USUAL = {"title", "game", "step", "text", "reason", "member", "username"}


def value_of(random, name, real_share):
    if random.random() < real_share:
        return random.choice(REAL.get(name, ["words", "1", ""]))
    return random.choice(NASTY).encode(errors="surrogatepass")


def request_for(random, method, route):
    def filled(found):
        value = value_of(random, found[1], 0.85)
        return quote(value if isinstance(value, bytes) else str(value), safe="")

    def some(names, share):
        return {name: value_of(random, name, 0.7) for name in names if name in USUAL or random.random() < share}

    form = some(fields_of(route, "body"), 0.8)
    if method == "POST" and "/organise" in route.path_format:
        form = some(ORGANISERS_FIELDS, 0.1) | form
    path = re.sub(r"\{(\w+)\}", filled, route.path_format)
    return f"{path}?{urlencode(some(fields_of(route, 'query'), 0.5))}", form


@pytest.mark.timeout(0 if LONG else 600)
def test_no_page_fails(targets):
    routes = [(method, route) for method, route in pages_of(targets[0].app) if not route.path.endswith("/events")]
    statuses = Counter()

    @effort(60, shrink=False)
    @given(chance)
    def check(random):
        method, route = random.choice(routes)
        url, form = request_for(random, method, route)
        role = random.choice(["admin", *ROLES])
        for target in targets:
            secret = target.sessions[role] or "guest"
            cookie = {"Cookie": f"{GUEST_COOKIE if role == 'guest' else SESSION_COOKIE}={secret}"}
            parts = {
                name: ("bot.py" if name == "file" else None, value if isinstance(value, bytes) else str(value))
                for name, value in (form | {"csrf": Visitor(None, secret).csrf_token}).items()
            }
            response = target.http.request(method, url, headers=cookie, files=parts if method == "POST" else None)
            assert response.status_code < 500, (target.database.engine.name, role, method, url, form)
            statuses[response.status_code] += 1
            if role != "guest" and response.headers.get("location", "").startswith("/login"):
                target.renew()

    check()
    print(f"{statuses.total():,} requests: {sorted(statuses.items())}")
    assert statuses[200] > statuses.total() / 10
