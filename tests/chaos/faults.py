"""Each fault is a block. Uploads go on inside it, and when it ends the fault is over and a worker is available."""

import ast
import re
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

import psutil
from sqlalchemy import select

from judge.store.models import Batch, BatchState, Evaluation, Submission, utc_now
from tests.chaos.machine import filled
from tests.chaos.rigs import signal_all
from tests.chaos.traffic import SIZES
from tests.support.rows import add_contest
from tests.support.servers import bearer
from tests.support.waiting import wait_for
from tests.support.wire import stopped

BOTH = ("hosts", "up")


@dataclass(frozen=True)
class Fault:
    name: str
    label: str
    rigs: tuple[str, ...]
    strike: Callable
    interrupts: bool
    """Whether it has not really happened unless a batch was played again."""


FAULTS: list[Fault] = []


def fault(label, rigs=("hosts",), *, interrupts=False):
    def register(strike):
        FAULTS.append(Fault(strike.__name__.replace("_", "-"), label, rigs, contextmanager(strike), interrupts))

    return register


def held_by(worker):
    return Batch.state == BatchState.LEASED, Batch.worker.contains(f":{worker.pid}:")


def _past_the_lease(rig):
    time.sleep(1.25 * rig.settings.lease_seconds + rig.settings.sweep_seconds)


def _family(process):
    return [process, *process.children(recursive=True)]


@fault("`kill -9` of a pool child", BOTH, interrupts=True)
def kill_child(rig, traffic, chance):
    rig.kill([max(rig.worker().children(), key=lambda child: len(child.children()))])  # One that has a sandbox.
    yield


@fault("`kill -9` of a whole worker", BOTH, interrupts=True)
def kill_worker(rig, traffic, chance):
    worker = rig.worker()
    rig.kill([worker, *worker.children()] if chance.random() < 0.5 else [worker])
    yield
    rig.revive_worker()


@fault("`kill -9` of the sweeper, and of one or both site processes", BOTH)
def kill_site(rig, traffic, chance):
    parts = [*rig.site.children("site")[: chance.choice([1, None])], rig.site.child("sweeper")]
    yield
    time.sleep(chance.uniform(0, 0.1))  # So uploads are in flight.
    rig.kill(parts)


@fault("`kill -9` of all of `up` or `serve`", BOTH)
def kill_all(rig, traffic, chance):
    family = rig.site.family()
    yield
    time.sleep(chance.uniform(0, 0.1))
    rig.kill(family)
    psutil.wait_procs(family[:1])
    wait_for(lambda: _is_free(rig.port))
    rig.start_site()


def _is_free(port):
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False


@fault("A worker frozen past its lease, then resumed", BOTH, interrupts=True)
def freeze(rig, traffic, chance):
    worker = rig.worker()
    frozen = _family(worker) if chance.random() < 0.5 else [worker, *worker.children()]
    signal_all(frozen, signal.SIGSTOP)
    try:
        yield
        _past_the_lease(rig)
    finally:
        signal_all(frozen, signal.SIGCONT)


@fault("The site stopped across a deadline", BOTH)
def stop_site(rig, traffic, chance):
    """Each entrant uploads once before the deadline, from 1 to 250 KiB, and must be in the final standings."""
    slug, deadline = f"closing-{chance.randbytes(4).hex()}", utc_now() + timedelta(seconds=3)
    add_contest(rig.database, slug, sizes=SIZES, ends_at=deadline)
    with stopped(*rig.site.children("site")):
        sent = [
            traffic.send_once(rig.site, slug, token, chance.choice(["first", "last", "seeded"]), kib * 1024)
            for token, kib in zip(traffic.tokens, (1, 20, 200, 250), strict=True)
        ]
        assert utc_now() < deadline, "The uploads were not sent in time."
        yield
        time.sleep(3 + rig.settings.grace_seconds + 15)
    accepted = {each.result().id for each in sent} - {0}

    def final_board():
        board = traffic.http.get(f"/api/v1/contests/{slug}/leaderboard").json()
        return board["state"] == "final" and board

    assert {row["submission"] for row in wait_for(final_board)["rows"]} == accepted


@fault("Redis flushed, 20 times")
def flush_redis(rig, traffic, chance):
    yield
    with rig.redis.client() as client:
        for _ in range(20):
            client.flushall()
            time.sleep(chance.uniform(0, 0.1))


@fault("Redis killed and restarted")
def restart_redis(rig, traffic, chance):
    rig.redis.stop()
    rig.redis.start()
    yield


@fault("Redis down during uploads")
def redis_down(rig, traffic, chance):
    rig.redis.stop()
    yield
    traffic.acknowledged()
    assert not traffic.refusals, "An upload was refused for want of the broker."
    _past_the_lease(rig)
    rig.redis.start()


@fault("PostgreSQL down for longer than a lease")
def restart_postgres(rig, traffic, chance):
    rig.postgres.process.send_signal(chance.choice([signal.SIGINT, signal.SIGQUIT]))  # The second is a crash.
    rig.postgres.process.wait()
    yield
    _past_the_lease(rig)
    rig.postgres.start()


@fault("Every message delivered twice")
def double_messages(rig, traffic, chance):
    copied = set()

    def copy_each(watch):
        with watch.makefile("rb") as commands, rig.redis.client() as client:
            for command in commands:
                push = re.search(rb'\] "LPUSH" "(tenguess-\w+)" (".*")', command)
                if push and push[2] not in copied:
                    copied.add(push[2])
                    client.lpush(push[1], ast.literal_eval(f"b{push[2].decode()}"))

    with closing(socket.socket(socket.AF_UNIX)) as watch:
        watch.connect(str(rig.redis.socket))
        watch.sendall(b"MONITOR\r\n")
        copier = threading.Thread(target=copy_each, args=[watch])
        copier.start()
        try:
            yield
            for _ in range(2):  # Busy slots are sent no message, so the second time is for idle ones.
                traffic.send(1)
                wait_for(lambda: is_settled(rig, traffic.acknowledged()))
        finally:
            watch.shutdown(socket.SHUT_RDWR)
            copier.join()
    assert copied, "No message was sent."


@fault("A full disk, for longer than a lease", BOTH)
def full_disk(rig, traffic, chance):
    if rig.postgres is None:
        with closing(rig.database.engine.raw_connection()) as connection:
            connection.execute("PRAGMA query_only = 0")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Or writes would go on in the log's spare room.
    with filled(rig.disk):
        yield
        wait_for(
            lambda: traffic.refusals or (traffic.is_quiet() and traffic.send(1)),
            lambda: "The full disk refused no upload.",
        )
        _past_the_lease(rig)
    if rig.postgres and rig.postgres.process.poll() is not None:
        rig.postgres.start()


@fault("A worker's network cut for longer than a lease", interrupts=True)
def cut_off(rig, traffic, chance):
    with rig.far.cut(one_way=False):
        yield
        _past_the_lease(rig)


@fault("The same, in one direction only", interrupts=True)
def cut_one_way(rig, traffic, chance):
    with rig.far.cut(one_way=True):
        yield
        _past_the_lease(rig)


@fault("A batch that kills its worker each time", ("up",), interrupts=True)
def poison(rig, traffic, chance):
    """It must end as `failed`, in the admin's sight, and take no other submission with it."""
    traffic.send(1, ["poison"])
    doomed = traffic.acknowledged()[-1]
    yield

    def kill_its_worker():
        worker = rig.worker()
        with rig.database.read() as session:
            if session.scalar(
                select(Batch.id).join(Evaluation).filter_by(submission_id=doomed.id).where(*held_by(worker))
            ):
                rig.kill([worker])
        return is_settled(rig, [doomed])

    wait_for(kill_its_worker, patience=10 * rig.settings.lease_seconds + 120)
    failures = traffic.http.get("/api/v1/site/status", headers=bearer(traffic.admin)).json()["failures"]
    assert doomed.id in [each["submission"] for each in failures if each["given_up"]], failures


def is_settled(rig, uploads):
    with rig.database.read() as session:
        statuses = session.scalars(select(Submission.status).where(Submission.id.in_([each.id for each in uploads])))
        return all(status.is_settled for status in statuses)
