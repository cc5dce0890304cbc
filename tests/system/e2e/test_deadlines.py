"""A real site that is stopped across a deadline, which is set once the request is sent so that they never race."""

import json
import signal
import time
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest
from sqlalchemy import select, text

from judge.contests.judging.advance import advance_contests
from judge.store.models import Contest, Entrant, Submission, utc_now
from tests.chaos.rigs import signal_all
from tests.support.rows import FIRST_FIT
from tests.support.servers import NO_CONTESTS, Site, bearer
from tests.support.wire import connect, padded, read_response, request_bytes, stopped, upload_bytes

MARGIN_SECONDS = 1
"""On each side of a deadline, since the kernel's stamps are coarse."""
KEEP_ALIVE_SECONDS = 5

embedded = pytest.mark.parametrize("backend", ["sqlite"])


class Day:
    def __init__(self, site, database):
        self.site, self.database = site, database
        self.admin, self.token = site.add_user("admin", admin=True), site.add_user("ada")
        site.add_contest(self.admin, final_games=10, ends_at=utc_now() + timedelta(days=1))
        time.sleep(MARGIN_SECONDS)  # A site that is stopped in its first write would keep SQLite's lock.

    def stopped(self):
        return stopped(*self.site.children("site"))

    def pass_deadline(self):
        time.sleep(MARGIN_SECONDS)
        with self.database.write() as session:
            session.scalars(select(Contest).filter_by(slug="small")).one().ends_at = utc_now()
        time.sleep(MARGIN_SECONDS)

    def is_decided(self):
        advance_contests(self.database, 0)
        with self.database.read() as session:
            return session.scalar(select(Contest.decided_at).filter_by(slug="small")) is not None

    def finalists(self):
        self.site.wait_for(self.is_decided)
        board = self.site.http.get("/api/v1/contests/small/leaderboard").json()
        return [row["submission"] for row in board["rows"]]

    def judged(self):
        return self.site.result(self.token, self.site.submit(self.token, FIRST_FIT, contest="small"))["id"]


@pytest.fixture
def quick(server_settings):
    return server_settings.model_copy(update=NO_CONTESTS | {"grace_seconds": 0, "workers": 1})


@pytest.fixture
def day(quick, database, tmp_path):
    with Site(quick, tmp_path) as site:
        yield Day(site, database)


@pytest.mark.parametrize(("backend", "size"), [("sqlite", 1024), ("sqlite", 200 * 1024), ("postgresql", 200 * 1024)])
def test_an_upload_that_a_stopped_site_holds_is_waited_for_and_counts(day, size):
    with closing(connect(day.site)) as connection:
        with day.stopped():
            connection.sendall(upload_bytes("small", day.token, padded(FIRST_FIT, size)))
            day.pass_deadline()
            assert not day.is_decided()
        status, body = read_response(connection)
    assert status == 202, body
    assert day.finalists() == [json.loads(body)["id"]]


@pytest.mark.parametrize("backend", ["postgresql"])
def test_a_second_site_does_not_decide_what_the_first_may_hold(day, quick, tmp_path):
    with Site(quick.model_copy(update={"data": tmp_path / "other"}), tmp_path, "serve") as other:
        time.sleep(MARGIN_SECONDS)
        with closing(connect(other)) as connection:
            with stopped(*other.children("site"), other.child("sweeper")):
                connection.sendall(upload_bytes("small", day.token, FIRST_FIT))
                day.pass_deadline()
                assert not day.is_decided()
            status, body = read_response(connection)
        assert (status, day.finalists()) == (202, [json.loads(body).get("id")])


@embedded
def test_a_process_that_runs_does_not_decide_what_its_stopped_sibling_holds(day):
    first, second = day.site.children("site")
    with ExitStack() as stack:
        with stopped(second):
            connection = stack.enter_context(connect(day.site))
            connection.sendall(request_bytes("GET", "/api/v1/contests", day.token))
            assert read_response(connection)[0] == 200
        with stopped(first):
            connection.sendall(upload_bytes("small", day.token, FIRST_FIT))
            day.pass_deadline()
            assert day.site.http.get("/healthz").status_code == 200
            assert not day.is_decided()
        status, body = read_response(connection)
    assert (status, day.finalists()) == (202, [json.loads(body).get("id")])


@embedded
def test_an_upload_counts_though_its_site_is_killed_before_it_accepts_the_connection(day):
    processes = day.site.children("site")
    signal_all(processes, signal.SIGSTOP)
    with closing(connect(day.site)) as connection:
        connection.sendall(upload_bytes("small", day.token, padded(FIRST_FIT, 200 * 1024)))
        day.pass_deadline()
        signal_all(processes, signal.SIGKILL)
        assert not day.is_decided()
        status, body = read_response(connection)
    assert (status, day.finalists()) == (202, [json.loads(body).get("id")])


@embedded
@pytest.mark.parametrize("state", ["stopped", "dead"])
def test_uploads_that_wait_in_the_socket_count_though_the_server_is_restarted(quick, database, tmp_path, state):
    with Site(quick, tmp_path, "serve") as site, ExitStack() as stack:
        day, tokens = Day(site, database), [site.add_user(f"pupil{number}") for number in range(4)]
        processes = site.children("site")
        signal_all(processes, signal.SIGSTOP)
        connections = [stack.enter_context(connect(site)) for _ in tokens]
        for connection, token, kib in zip(connections, tokens, (1, 20, 200, 250), strict=True):
            connection.sendall(upload_bytes("small", token, padded(FIRST_FIT, kib * 1024)))
        day.pass_deadline()
        if state == "dead":
            signal_all(processes, signal.SIGKILL)
        assert site.stop(signal.SIGINT) == 0
        responses = [read_response(connection) for connection in connections]
    assert [status for status, _ in responses] == [202] * 4
    with Site(quick, tmp_path) as day.site:
        assert sorted(day.finalists()) == sorted(json.loads(body)["id"] for _, body in responses)


@embedded
def test_an_upload_counts_though_its_sender_gave_up_waiting(day):
    with day.stopped():
        with closing(connect(day.site)) as connection:
            connection.sendall(upload_bytes("small", day.token, padded(FIRST_FIT, 200 * 1024)))
        day.pass_deadline()
    assert len(day.finalists()) == 1


@embedded
def test_a_request_on_an_open_connection_outlasts_the_keep_alive_timeout(day):
    with closing(connect(day.site)) as connection:
        connection.sendall(request_bytes("GET", "/api/v1/contests", day.token))
        assert read_response(connection)[0] == 200
        time.sleep(0.2)
        with day.stopped():
            connection.sendall(upload_bytes("small", day.token, FIRST_FIT))
            day.pass_deadline()
            time.sleep(KEEP_ALIVE_SECONDS)
        assert read_response(connection)[0] == 202


@embedded
def test_a_client_that_waits_for_100_continue_is_not_late(day):
    head, gap, body = upload_bytes("small", day.token, FIRST_FIT, {"Expect": "100-continue"}).partition(b"\r\n\r\n")
    with closing(connect(day.site)) as connection:
        with day.stopped():
            connection.sendall(head + gap)
            day.pass_deadline()
        assert connection.recv(1024).startswith(b"HTTP/1.1 100")
        connection.sendall(body)
        assert read_response(connection)[0] == 202


@embedded
@pytest.mark.parametrize("piece", [100, 20 * 1024])
def test_trickling_gains_no_time_and_holds_up_no_contest(day, piece):
    request = upload_bytes("small", day.token, padded(FIRST_FIT, 10 * piece))
    with closing(connect(day.site)) as connection:
        for start in range(0, len(request) - 1, piece):
            connection.sendall(request[:-1][start : start + piece])
            time.sleep(0.3)
        day.pass_deadline()
        assert day.finalists() == []
        connection.sendall(request[-1:])
        status, body = read_response(connection)
    assert (status, json.loads(body)["error"]["code"]) == (409, "contest_closed")


@embedded
def test_a_stall_excuses_only_its_own_length(quick, database, tmp_path):
    with Site(quick.model_copy(update={"grace_seconds": 3600}), tmp_path) as site, ExitStack() as stack:
        day, connection = Day(site, database), stack.enter_context(connect(site))
        request = upload_bytes("small", day.token, padded(FIRST_FIT, 200 * 1024))
        began = time.monotonic()
        with day.stopped():
            connection.sendall(request[:-1])
            time.sleep(0.5)
        stall = time.monotonic() - began
        day.pass_deadline()
        time.sleep(stall)
        connection.sendall(request[-1:])
        assert read_response(connection)[0] == 409


@pytest.mark.parametrize("backend", ["postgresql"])
def test_an_upload_outlasts_the_loss_of_its_transaction_at_the_deadline(day):
    """As when the site is stopped inside one for longer than PostgreSQL allows."""
    waiting = "FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"

    def end_the_waiting_transaction():
        with day.database.read() as session:
            return session.scalar(text(f"SELECT pg_terminate_backend(pid) {waiting}"))

    with day.database.write() as session:
        session.scalars(select(Contest).filter_by(slug="small")).one().ends_at = utc_now() + timedelta(seconds=59)
    with closing(connect(day.site)) as connection:
        with day.database.write() as session:
            session.scalars(select(Contest).filter_by(slug="small").with_for_update()).one()
            connection.sendall(upload_bytes("small", day.token, FIRST_FIT))
            day.site.wait_for(end_the_waiting_transaction)
        assert read_response(connection)[0] == 202


@pytest.mark.parametrize("backend", ["postgresql"])
def test_waiting_behind_ones_own_request_gains_no_time(day):
    first, second = (upload_bytes("small", day.token, padded(FIRST_FIT, size)) for size in (1024, 60 * 1024))
    with closing(connect(day.site)) as connection:
        with day.database.write() as session:
            contest = session.scalars(select(Contest).filter_by(slug="small").with_for_update()).one()
            for piece in first, second[:1000], second[1000:-1]:
                connection.sendall(piece)
                time.sleep(MARGIN_SECONDS)
            contest.ends_at = utc_now()
        assert read_response(connection)[0] == 202
        time.sleep(MARGIN_SECONDS / 2)
        connection.sendall(second[-1:])
        assert read_response(connection)[0] == 409


@embedded
def test_a_pin_that_was_sent_in_time_counts(day):
    first, _ = day.judged(), day.judged()
    with closing(connect(day.site)) as connection:
        with day.stopped():
            connection.sendall(
                request_bytes("PUT", "/api/v1/contests/small/entry/pin", day.token, json={"submission": first})
            )
            day.pass_deadline()
        status, body = read_response(connection)
    assert status == 200, body
    assert day.finalists() == [first]


@embedded
def test_a_cancellation_that_was_sent_in_time_counts(quick, database, tmp_path):
    with Site(quick, tmp_path, "serve") as site, closing(connect(site)) as connection:
        day = Day(site, database)
        queued = site.submit(day.token, FIRST_FIT, contest="small")
        with day.stopped():
            connection.sendall(request_bytes("POST", f"/api/v1/submissions/{queued}/cancel", day.token))
            day.pass_deadline()
        status, body = read_response(connection)
        assert status == 200, body
        assert site.http.get(f"/api/v1/submissions/{queued}", headers=bearer(day.token)).json()["status"] == "cancelled"


@embedded
@pytest.mark.parametrize("whose", ["one entrant's", "everyone's"])
def test_an_extension_that_was_sent_in_time_counts(day, whose):
    day.judged()
    with day.database.read() as session:
        entrant = session.scalar(select(Entrant.id).join(Submission))
    later = {"ends_at": (utc_now() + timedelta(days=2)).isoformat()}
    path = "deadline" if whose == "everyone's" else f"entrants/{entrant}/deadline"
    with closing(connect(day.site)) as connection:
        with day.stopped():
            connection.sendall(request_bytes("PUT", f"/api/v1/contests/small/{path}", day.admin, json=later))
            day.pass_deadline()
        status, body = read_response(connection)
    assert status == 200, body
    assert day.judged()
    if whose == "everyone's":
        assert not day.is_decided()
    else:  # One entrant's extension does not hold up the others' results.
        day.site.wait_for(day.is_decided)
