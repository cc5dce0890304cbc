"""The rate limits: who is stopped, who is not, and what they are told."""

import asyncio
import html
import time
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import httpx
import pytest
from argon2 import PasswordHasher

from judge.accounts import users
from judge.accounts.users import add_user
from judge.schemas.refusals import TooMany
from judge.store.models import Quotas
from judge.web.auth.passwords import KNOWN_COOKIE
from judge.web.auth.sessions import GUEST_COOKIE, SESSION_COOKIE, Visitor
from judge.web.ratelimit import concurrency, counters, decorators, rates
from judge.web.ratelimit.decorators import client_ip
from judge.web.ratelimit.rates import Rate
from tests.support.cup import bot, refused
from tests.support.forms import MARKUP, alert, be, post
from tests.support.rows import FIRST_FIT
from tests.system.fuzz.effort import LONG

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])

PASSWORD = "correct horse"
SCHOOL = "192.0.2.1"


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch, backend):
    monkeypatch.setattr(users, "_hasher", PasswordHasher(time_cost=1, memory_cost=8, parallelism=1))


@pytest.fixture
def clock(monkeypatch):
    """Of the counters. It stands still until it is moved."""
    clock = SimpleNamespace(now=0.0, time=lambda: clock.now, monotonic=time.monotonic, thread_time=time.thread_time)
    monkeypatch.setattr(counters, "time", clock)
    monkeypatch.setattr(rates, "time", clock)
    return clock


@pytest.fixture
def pupil(web, database):
    with database.write() as session:
        add_user(session, "ada", password=PASSWORD)


class Browser:
    """At an address of its own, which is only ever told to the app."""

    def __init__(self, app, address=SCHOOL):
        transport = httpx.ASGITransport(app, client=(address, 1))
        self.http = httpx.AsyncClient(transport=transport, base_url="http://site.test", cookies={GUEST_COOKIE: "guest"})

    async def post(self, path, **fields):
        secret = self.http.cookies.get(SESSION_COOKIE) or "guest"
        return await self.http.post(path, data={"csrf": Visitor(None, secret).csrf_token, **fields})

    def login(self, password, name="ada"):
        return asyncio.run(self.post("/login", name=name, password=password))


def with_a_tenth(backend):
    return replace(backend, settings=backend.settings.model_copy(update={"rate_factor": 0.1}))


def use_up(web, rate, who, leaving=0):
    web.app.state.backend.rates.add((rate, who), rate.most - leaving)


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_a_guesser_is_stopped_for_a_time_whether_or_not_the_account_exists(app, pupil, clock, name):
    guesser = Browser(app)
    assert [guesser.login("wrong", name).status_code for _ in range(10)] == [401] * 10
    stopped = guesser.login(PASSWORD, f" {name.upper()}")
    assert alert(stopped) == (429, "There have been too many wrong passwords for this name. Try again in 15 minutes.")
    assert 0 < int(stopped.headers["Retry-After"]) <= 900
    assert Browser(app, "192.0.2.2").login(PASSWORD).status_code == 303
    clock.now += 900
    assert guesser.login(PASSWORD).status_code == 303


def test_guessers_everywhere_do_not_lock_out_the_owners_browser_and_a_reset_lets_in_any(app, pupil, cup):
    app.state.backend = with_a_tenth(app.state.backend)
    own = Browser(app)
    assert own.login(PASSWORD).status_code == 303
    for number in range(10):
        assert Browser(app, f"192.0.2.{1 + number}").login("wrong").status_code == 401
    forger = Browser(app, "192.0.2.99")
    forger.http.cookies[KNOWN_COOKIE] = "0" * 64
    assert forger.login(PASSWORD).status_code == 429
    assert own.login(PASSWORD).status_code == 303
    assert [own.login("wrong").status_code for _ in range(2)] == [401, 429]
    assert Browser(app).login(cup.do("POST", "//users/ada/reset-password")["password"]).status_code == 303


def test_one_address_cannot_try_every_name_or_make_accounts_without_end(app, web, pupil):
    use_up(web, Rate.SIGN_UPS, SCHOOL, leaving=1)
    tries = [Browser(app).post("/signup", name=name, password=PASSWORD) for name in ("ada", "bob", "cy")]
    assert [asyncio.run(each).status_code for each in tries] == [409, 303, 429]
    use_up(web, Rate.PASSWORDS_FROM_IP, SCHOOL, leaving=3)
    assert [Browser(app).login("wrong", name).status_code for name in "xy"] == [401, 429]


def test_the_right_password_cannot_be_hashed_without_end(app, pupil):
    app.state.backend = with_a_tenth(app.state.backend)
    own = Browser(app)
    assert [own.login(PASSWORD).status_code for _ in range(7)] == [303] * 6 + [429]


def test_a_class_of_200_behind_one_address_signs_up_signs_in_and_uploads_at_once(app, web, clock, monkeypatch):
    """All in one window, since the clock stands still. A short run gives 10 pupils a twentieth of the room."""
    pupils, hashing, most = 200 if LONG else 10, [], []
    for rate in Rate:
        use_up(web, rate, SCHOOL, leaving=rate.most * pupils // 200)
    monkeypatch.setattr(decorators, "MOST_FOR_AN_IP", concurrency.MOST_FOR_AN_IP * pupils // 200)

    def watched(password, hash=users._hash):
        hashing.append(password)
        most.append(len(hashing))
        time.sleep(0.001)
        hashing.pop()
        return hash(password)

    async def one(number):
        name, browser = f"pupil {number}", Browser(app)
        steps = [await Browser(app).post("/signup", name=name, password=PASSWORD)]
        steps += [await browser.post("/login", name=name, password="typo") for _ in range(number % 4)]
        steps += [await browser.post("/login", name=name, password=PASSWORD)]
        steps += [await browser.post("/contests/test", source=FIRST_FIT.decode(), language="python")]
        return [step.status_code for step in steps]

    async def everyone():
        return await asyncio.gather(*map(one, range(pupils)))

    monkeypatch.setattr(users, "_hash", watched)
    assert asyncio.run(everyone()) == [[303, *[401] * (number % 4), 303, 303] for number in range(pupils)]
    assert max(most) <= concurrency.AT_ONCE


def test_uploading_and_cancelling_ends_and_a_repeat_still_gets_its_answer(cup, web, clock):
    cup.set(quotas=Quotas(gap_seconds=0))
    cup.user("ada")
    use_up(web, Rate.UPLOADS, 1, leaving=2)
    assert refused(cup.upload("ada", b""))[1] == "empty_file"
    for key in "ab":
        number = cup.upload("ada", key=key).json()["id"]
        cup.do("POST", f"//submissions/{number}/cancel", "ada")
    stopped = cup.upload("ada", key="c")
    assert refused(stopped) == (429, "rate_limited", None)
    assert 0 < int(stopped.headers["Retry-After"]) <= 60
    assert cup.upload("ada", key="b").json()["id"] == number
    assert refused(cup.upload("ada", bot(1), key="b"))[1] == "key_reused"
    assert cup.upload("bob").status_code == 202
    clock.now += 60
    use_up(web, Rate.UPLOADS_HOURLY, 1, leaving=3)
    assert [cup.upload("ada").status_code for _ in range(2)] == [202, 429]


@pytest.mark.parametrize(("rate", "path"), [(Rate.UPLOADS, ""), (Rate.INTAKE, ""), (Rate.USER_WORK, "/try")])
def test_the_editor_gets_its_source_back(web, database, rate, path):
    be(web, database, "ada")
    use_up(web, rate, 1)
    stopped = post(web, f"/contests/test{path}", source=MARKUP, language="python")
    assert alert(stopped)[0] == 429
    assert "Retry-After" in stopped.headers
    assert MARKUP not in stopped.text
    assert MARKUP in html.unescape(stopped.text)


def test_cpu_is_counted_also_when_a_request_is_refused_and_play_leaves_uploads_alone(cup, web, database, clock):
    clock.thread_time = count(step=8).__next__  # Each request takes 8 s.
    be(web, database, "ada")
    assert [web.get("/play/nothing").status_code for _ in range(3)] == [404, 404, 429]
    assert [cup.upload("ada", b"").status_code for _ in range(3)] == [422, 422, 429]
    be(web, database, None)
    assert [post(web, "/editor/read", source="x").status_code for _ in range(5)] == [200] * 4 + [429]
    api = ["cases", "cases/practice/0", "compare/2"]
    for path in ("/play/wordle", "/submissions/1/cases/practice/0", *(f"/api/v1/submissions/1/{end}" for end in api)):
        assert web.get(path).status_code == 429
    assert web.get("/contests/test/leaderboard").status_code == 200


def test_wrong_codes_are_counted_together_wherever_they_are_tried(cup, web, database):
    cup.set(invitation="aaaa-bbbb-cccc", team_size=2)
    be(web, database, "ada")
    use_up(web, Rate.USER_CODES, 1, leaving=5)

    def wrong():
        yield cup.send("POST", "/join", "ada", code="x")
        yield post(web, "/contests/test/join", code="x")
        yield cup.send("POST", "/entry/team/join", "ada", code="x")
        yield post(web, "/contests/test/team/join", code="x")

    assert web.get("/contests/test/join/x").status_code == 403
    cup.do("POST", "/join", "ada", code="aaaa-bbbb-cccc")
    assert [each.status_code for each in wrong()] == [403, 403, 404, 404]
    assert [each.status_code for each in wrong()] == [429] * 4
    be(web, database, None)
    use_up(web, Rate.GUEST_CODES, "unknown", leaving=1)
    codes = "aaaa-bbbb-cccc", "x", "aaaa-bbbb-cccc"
    assert [web.get(f"/contests/test/join/{code}").status_code for code in codes] == [200, 403, 429]


def test_a_stolen_session_cannot_guess_the_password(pupil, cup, web, database):
    be(web, database, "ada")
    use_up(web, Rate.OWN_PASSWORD, 1, leaving=4)

    def wrong():
        yield cup.send("PUT", "//account/password", "ada", old_password="x", new_password=PASSWORD)
        yield cup.send("POST", "//account/delete", "ada", password="x")
        yield post(web, "/account/password", old_password="x", new_password=PASSWORD)
        yield post(web, "/account/delete", password="x")

    assert [each.status_code for each in (*wrong(), *wrong())] == [403] * 4 + [429] * 4


def test_addresses_are_grouped():
    hosts = ["2001:db8::1", "2001:db8::ffff:0:0:2", "2001:db8:0:1::1", "::ffff:192.0.2.1", "192.0.2.1", "a name"]
    found = [client_ip(SimpleNamespace(client=SimpleNamespace(host=host))) for host in hosts]
    assert found == ["2001:db8::/64", "2001:db8::/64", "2001:db8:0:1::/64", SCHOOL, SCHOOL, "unknown"]


def test_a_full_line_refuses_and_holds_up_no_other():
    async def story():
        lines, inside, go = concurrency.ConcurrencyLimiter(), [], asyncio.Event()

        async def request(name):
            async with lines.slot(name, 3):
                inside.append(name)
                await go.wait()

        tasks = [asyncio.create_task(request(name)) for name in "aaaab"]
        await asyncio.sleep(0)
        assert inside == ["a", "a", "b"]
        go.set()
        return [type(each) for each in await asyncio.gather(*tasks, return_exceptions=True)], lines._queues

    assert asyncio.run(story()) == ([type(None)] * 3 + [TooMany, type(None)], {})
