"""Limits that hold across the site's processes and hosts."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from judge.accounts.tokens import issue_token
from judge.accounts.users import add_user
from judge.host import exclusive_lock
from judge.schemas.refusals import TooMany
from judge.settings import Settings
from judge.web.auth.sessions import GUEST_COOKIE, Visitor
from judge.web.ratelimit import counters
from judge.web.ratelimit.rates import Rate, Rates
from tests.support.rows import FIRST_FIT, add_contest
from tests.support.servers import NO_CONTESTS, Site
from tests.support.wire import connect, read_response, request_bytes, stopped

GUESS = Rate.WRONG_PASSWORDS_HERE, "ada"
embedded = pytest.mark.parametrize("backend", ["sqlite"])


def allowed(*sites):
    """How many of 30 wrong guesses at once, spread over the sites, are let through."""

    def guess(number):
        with sites[number % len(sites)].failures(GUESS):
            time.sleep(0.001)
            raise KeyError

    with ThreadPoolExecutor(30) as pool:
        errors = [type(each.exception()) for each in [pool.submit(guess, number) for number in range(30)]]
    assert set(errors) <= {KeyError, TooMany}
    return errors.count(KeyError)


def login_bytes():
    form = {"csrf": Visitor(None, "guest").csrf_token, "name": "nobody", "password": "wrong"}
    return request_bytes("POST", "/login", "none", {"Cookie": f"{GUEST_COOKIE}=guest"}, data=form)


@pytest.fixture
def quiet(settings, database, tmp_path):
    for file in settings.data.glob("rates.db*"):
        file.unlink()
    return settings.model_copy(update=NO_CONTESTS | {"rate_factor": 0.2})


@pytest.mark.parametrize(("factor", "limit"), [(0.1, 1), (1, 10), (2.5, 25)])
def test_the_factor_scales_a_limit_that_guesses_at_once_do_not_pass(tmp_path, factor, limit):
    assert allowed(*(Rates(Settings(data=tmp_path, rate_factor=factor)) for _ in range(3))) == limit


def test_hosts_share_counters_through_redis(redis_server, tmp_path):
    url = f"{redis_server.url}?virtual_host=3"
    hosts = [Rates(Settings(data=tmp_path / name, broker_url=url)) for name in "ab"]
    assert allowed(*hosts) == 10
    with pytest.raises(TooMany, match="Try again in 15 minutes"):
        hosts[0].require(GUESS)
    with redis_server.client() as client:
        assert client.info("keyspace")["db3"]["expires"] == 1
    assert not list(tmp_path.glob("*/rates.db"))


def test_a_host_keeps_its_limits_while_redis_is_down_and_then_goes_back_to_it(redis_server, tmp_path, monkeypatch):
    monkeypatch.setattr(counters, "RETRY_SECONDS", 0)
    processes = [Rates(Settings(data=tmp_path, broker_url=redis_server.url)) for _ in range(2)]
    processes[0].require(GUESS)
    redis_server.stop()
    assert allowed(*processes) == 10
    redis_server.start()
    assert allowed(*processes, Rates(Settings(data=tmp_path / "other", broker_url=redis_server.url))) == 10


def test_a_process_keeps_its_limits_when_the_file_is_damaged(tmp_path):
    (tmp_path / counters.FILE).write_text("a shopping list " * 100)
    assert allowed(Rates(Settings(data=tmp_path))) == 10


def test_the_oldest_counter_makes_room_within_its_own_rate(monkeypatch, tmp_path):
    monkeypatch.setattr(counters, "MOST_COUNTERS", 3)
    rates = Rates(Settings(data=tmp_path))
    rates.add((Rate.UPLOADS, "kept"), 60)
    for address in range(4):
        rates.add((Rate.SIGN_UPS, address), 400)
    rates.require((Rate.SIGN_UPS, 0))
    for spent in (Rate.SIGN_UPS, 1), (Rate.UPLOADS, "kept"):
        with pytest.raises(TooMany):
            rates.require(spent)


@embedded
def test_a_guesser_gains_nothing_from_a_second_process(quiet, tmp_path):
    statuses = []
    with Site(quiet, tmp_path, "serve") as site:
        time.sleep(1)  # A process that is stopped in its first write would keep SQLite's lock.
        for other in site.children("site") * 2:
            with stopped(other), closing(connect(site)) as connection:
                connection.sendall(login_bytes())
                statuses.append(read_response(connection)[0])
    assert statuses == [401, 401, 429, 429]


@embedded
def test_a_password_waits_while_other_processes_hold_the_hosts_hash_slots(quiet, tmp_path):
    with Site(quiet, tmp_path, "serve") as site, closing(connect(site)) as connection:
        with exclusive_lock(quiet.data / "hash-0.lock"), exclusive_lock(quiet.data / "hash-1.lock"):
            connection.sendall(login_bytes())
            pids = [process.pid for process in site.children("site")]
            site.wait_for(lambda: any(waits_for_a_lock(pid) for pid in pids))
        assert read_response(connection)[0] == 401


def waits_for_a_lock(pid):
    return any({"->", str(pid)} <= set(line.split()) for line in Path("/proc/locks").read_text().splitlines())


@embedded
def test_uploads_are_accepted_while_redis_hangs(quiet, database, redis_server, tmp_path):
    add_contest(database)
    with database.write() as session:
        token = issue_token(session, add_user(session, "ada"), "test")
    with Site(quiet.model_copy(update={"broker_url": redis_server.url}), tmp_path, "serve") as site:
        assert site.submit(token, FIRST_FIT, contest="test")
        with stopped(psutil.Process(redis_server.process.pid)):
            assert site.submit(token, FIRST_FIT + b"#", contest="test")
        assert "Rate counters cannot be kept" in site.output()
