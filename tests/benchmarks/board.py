"""A leaderboard of 1,000 entrants by 10,000 cases."""

import asyncio
import multiprocessing
import re
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles

from sqlalchemy import select

from judge.accounts.tokens import issue_token, start_session
from judge.contests import access
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import build_snapshot, store_snapshots
from judge.games import CaseSet, Sizes
from judge.store.database import Database
from judge.store.models import Entrant, Member
from judge.web.auth.sessions import SESSION_COOKIE
from tests.benchmarks.crowds import add_crowd
from tests.benchmarks.figures import Figure, Rounds, seconds
from tests.benchmarks.judging import server
from tests.support.rows import add_contest

ENTRANTS = 1_000
RATE = 200
SECONDS = 5
CONNECTIONS = 50
RESULT_SECONDS = 5
"""A new result arrives this often. One takes two cores about as long to play."""
API, PAGE = "/api/v1/contests/test/leaderboard", "/contests/test/leaderboard"


def _recompute(settings, entrants):
    """In a new process: the seconds from nothing, the seconds after one more result, and its peak memory."""
    with closing(Database(settings)) as database:

        def work_out():
            with database.read() as session:
                view = View(access.find_contest(session, "test"))
                assert len(build_snapshot(session, view, CaseSet.PROVISIONAL).rows) >= entrants

        cold = seconds(work_out)
        add_crowd(database, 1, 1)
        warm = seconds(work_out)
    return cold, warm, int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _sign_in(database):
    """The header of a token for each entrant, and that of a session. Each reader's page has their own row."""
    tokens, cookies = [], []
    with database.write() as session:
        for entrant in session.scalars(select(Entrant).where(Entrant.user_id.is_not(None))).all():
            session.add(Member(contest_id=entrant.contest_id, user=entrant.user, entrant=entrant))
            tokens.append(f"Authorization: Bearer {issue_token(session, entrant.user, '')}\r\n")
            cookies.append(f"Cookie: {SESSION_COOKIE}={start_session(session, entrant.user)}\r\n")
    return tokens, cookies


async def _load(port, path, rate, headers):
    """Each request's seconds, from when it was due: one that waits for a connection is late too."""
    idle, readers = asyncio.Queue(), cycle(headers)
    for _ in range(CONNECTIONS):
        idle.put_nowait(await asyncio.open_connection("127.0.0.1", port, limit=2**21))

    async def ask(due):
        reader, writer = connection = await idle.get()
        writer.write(f"GET {path} HTTP/1.1\r\nHost: benchmark\r\n{next(readers)}\r\n".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 200"), head
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        idle.put_nowait(connection)
        return time.monotonic() - due

    began, asked = time.monotonic(), []
    for number in range(rate * SECONDS):
        due = began + number / rate
        await asyncio.sleep(due - time.monotonic())
        asked.append(asyncio.create_task(ask(due)))
    took = await asyncio.gather(*asked)
    while not idle.empty():
        idle.get_nowait()[1].close()
    return took


def _slow_ms(rig, path, rate, headers=("",)):
    """The 95th percentile, while results arrive."""
    results = [threading.Timer(at, add_crowd, [rig.database, 1, 1]) for at in range(1, SECONDS, RESULT_SECONDS)]
    for result in results:
        result.start()
    took = asyncio.run(_load(rig.port, path, rate, headers))
    for result in results:
        result.join()
    return 1000 * quantiles(took, n=20)[-1]


def board(repeats):
    for name, database in ("up", "SQLite"), ("hosts", "PostgreSQL"):
        yield from _board_on(name, database, repeats)


def _board_on(name, database, repeats):
    with server(name) as rig:
        add_crowd(rig.database, add_contest(rig.database, sizes=Sizes(provisional=10_000)), ENTRANTS)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
            runs = fresh.map(_recompute, [rig.settings] * repeats, [ENTRANTS] * repeats)
            cold, warm, memory = map(median, zip(*runs, strict=True))
        tokens, cookies = _sign_in(rig.database)
        store_snapshots(rig.database)  # The sweeper would, but perhaps not before the first request.
        _slow_ms(rig, PAGE, RATE // 10, cookies)  # Each process of the site compiles its templates.
        loads = {
            "api": (API, RATE),
            "page": (PAGE, RATE),
            "few sessions": (PAGE, RATE // 4, cookies),
            "token": (API, RATE, tokens),
            "session": (PAGE, RATE, cookies),
        }
        slow = Rounds(repeats, {key: partial(_slow_ms, rig, *load) for key, load in loads.items()})
    label = f"A board of 1,000 by 10,000 on {database} as JSON, to {RATE} guests a second, 95th percentile"
    yield Figure(label, slow["api"], "ms", at_most=50)
    yield Figure("- as a page", slow["page"], "ms", at_most=50)
    yield Figure("- as JSON, to its entrants' tokens", slow["token"], "ms", at_most=50)
    yield Figure("- as a page, to its entrants, signed in", slow["session"], "ms", at_most=50)
    yield Figure(f"- the same, {RATE // 4} a second", slow["few sessions"], "ms")
    yield Figure("- worked out from nothing", cold, "s", at_most=3)
    yield Figure("- after one more result", warm, "s")
    yield Figure("- the process that does both", memory, "MiB", at_most=500)
