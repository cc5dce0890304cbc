"""The end of a contest: everyone uploads in its last seconds, from one IP address, while a crowd watches the board.

It prints what it measured, and exits 1 unless all were accepted promptly and judged, and the final followed.
"""

import argparse
import asyncio
import re
import sys
import tempfile
import time
from collections import Counter
from contextlib import aclosing
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random
from statistics import median, quantiles

import httpx
from sqlalchemy import func, select

from judge.accounts.tokens import issue_token, start_session
from judge.store.models import Batch, Contest, Submission, User, utc_now
from judge.web.auth.sessions import SESSION_COOKIE
from tests.chaos.faults import BOTH
from tests.chaos.machine import enter_namespaces
from tests.chaos.rigs import running
from tests.support.bots import solution
from tests.support.rows import FIRST_FIT
from tests.support.servers import bearer

SLUG = "rush"
BOARD = f"/contests/{SLUG}/leaderboard"
PATIENCE = 3_600
LAST_SECONDS = 10
LAST_MOMENT = 0.25
UPLOAD_SECONDS = 2

TYPICAL = (Path(__file__).parents[1] / "benchmarks/bots/fewest_zeros.py").read_text()


def _at_times(fault):
    """Half the time, it has the fault in the fifth case after a load."""
    before = f"        played.append(1)\n        if len(played) == 5 and random.random() < 0.5:\n            {fault}\n"
    return "played = []\n" + FIRST_FIT.decode().replace("        while words:", f"{before}        while words:")


MIX = [
    *[("fast", FIRST_FIT.decode(), "judged")] * 12,
    *[("typical", TYPICAL, "judged")] * 4,
    ("crashing at times", _at_times("1 / 0"), "judged"),
    ("crashing", solution("1 / 0"), "rejected"),
    ("spinning at times", _at_times("while True: pass"), "judged"),
    ("spinning", solution("while True: pass"), "rejected"),
]


class Rush:
    def __init__(self, rig, wanted):
        self.rig, self.wanted, self.chance = rig, wanted, Random(wanted.seed)
        self.problems = Counter()
        self.uploads, self.pages, self.expected = [], [], {}
        self.watching = 0

    def prepare(self):
        """Every entrant's token, and a session for every other spectator."""
        admin = self.rig.site.add_user("admin", admin=True)
        sizes = {"practice_games": 20, "provisional_games": 100, "final_games": 100}
        limits = {"case_seconds": 0.1, "average_seconds": 0.02, "load_seconds": 1}
        cheap = {"settings": {"list_size": 10}, "limits": limits}
        self.rig.site.add_contest(
            admin, SLUG, **sizes, **(cheap if self.wanted.short else {"settings": {}, "baselines": True})
        )
        with self.rig.database.write() as session:
            users = [User(name=f"pupil{n}", display_name=f"Pupil {n}") for n in range(self.wanted.entrants)]
            session.add_all(users)
            session.flush()
            self.tokens = [issue_token(session, user, "rush") for user in users]
            self.cookies = [
                {SESSION_COOKIE: start_session(session, users[n % len(users)])} if n % 2 else {}
                for n in range(self.wanted.spectators)
            ]

    def client(self, **options):
        # Without `verify` each would spend 20 ms on certificates that plain HTTP has no use for.
        return httpx.AsyncClient(base_url=self.rig.url, timeout=120, trust_env=False, verify=False, **options)

    async def watch(self, cookies):
        """As live.js does. Returns on seeing the final standings."""
        async with self.client(cookies=cookies) as http:
            stamp, is_final = await self._look(http)
            self.watching += 1
            while not is_final:
                request = http.build_request("GET", f"{BOARD}/events")
                events = await _repeating_on_a_closed_connection(partial(http.send, request, stream=True))
                async with aclosing(events):
                    async for line in events.aiter_lines():
                        if line.startswith("data: ") and line[6:] != stamp:
                            stamp, is_final = await self._look(http)
                        if is_final:
                            break

    async def _look(self, http):
        began = time.monotonic()
        page = await _repeating_on_a_closed_connection(lambda: http.get(BOARD, headers={"HX-Request": "true"}))
        page.raise_for_status()
        self.pages.append(time.monotonic() - began)
        return re.search(r'data-stamp="(\w+)"', page.text)[1], 'name="set" value="final"' in page.text

    async def upload(self, http, token, bot, moment):
        _, source, status = bot
        await asyncio.sleep((moment - utc_now()).total_seconds())
        began = time.monotonic()
        async with http:
            path, files = f"/api/v1/contests/{SLUG}/submissions", {"file": ("bot.py", source)}
            answer = await http.post(path, files=files, headers=bearer(token))
        self.uploads.append(time.monotonic() - began)
        if answer.status_code == 202:
            self.expected[answer.json()["id"]] = status
        else:
            self.problems[f"an upload got {answer.status_code} {answer.json()['error']['code']}"] += 1

    async def happen(self):
        async with asyncio.timeout(PATIENCE), asyncio.TaskGroup() as crowd:
            for cookies in self.cookies:
                crowd.create_task(self.watch(cookies))
                await asyncio.sleep(0.02)
            while self.watching < len(self.cookies):
                await asyncio.sleep(0.1)
            clients = [self.client() for _ in self.tokens]
            self.deadline = utc_now() + timedelta(seconds=LAST_SECONDS + 1)
            with self.rig.database.write() as session:
                session.scalars(select(Contest).filter_by(slug=SLUG)).one().ends_at = self.deadline
            self.pages.clear()
            margin = LAST_SECONDS - 1 if self.wanted.short else LAST_MOMENT
            for number, (http, token) in enumerate(zip(clients, self.tokens, strict=True)):
                moment = self.deadline - timedelta(seconds=self.chance.uniform(margin, LAST_SECONDS))
                crowd.create_task(self.upload(http, token, MIX[-1 - number % len(MIX)], moment))

    def report(self):
        board = self.rig.site.http.get(f"/api/v1/contests/{SLUG}/leaderboard").json()
        with self.rig.database.read() as session:
            stored = session.scalars(select(Submission).where(Submission.id.in_(self.expected))).all()
            decided = session.scalar(select(Contest.decided_at).filter_by(slug=SLUG))
            replayed = session.scalar(select(func.count()).where(Batch.attempts > 1))
        self.problems["a bot ended with another status"] = sum(each.status != self.expected[each.id] for each in stored)
        ranked = {row["submission"] for row in board["rows"] if row["games"] == 100 and not row["baseline"]}
        judged = {each.id for each in stored if each.status == "judged"}
        self.problems["a judged bot has no final score"] = len(judged ^ ranked)
        self.problems["the board is not final"] = (board["state"], board["set"]) != ("final", "final")
        last = max(each.finished_at for each in stored)
        slow = quantiles(self.uploads, n=20)[-1]
        if not self.wanted.short:
            self.problems[f"uploads took over {UPLOAD_SECONDS} s at the 95th percentile"] = slow > UPLOAD_SECONDS
        return {
            "Accepted": len(stored),
            "Judged": len(judged),
            "Rejected": sum(each.status == "rejected" for each in stored),
            "Batches replayed": replayed,
            "Upload, median, 95th percentile and slowest (s)": (
                f"{median(self.uploads):.2f}, {slow:.2f}, {max(self.uploads):.2f}"
            ),
            "Page, median and slowest (s)": f"{median(self.pages):.2f}, {max(self.pages):.2f}",
            "Deadline to the last result (s)": f"{(last - self.deadline).total_seconds():.0f}",
            "Deadline to the final (s)": f"{(decided - self.deadline).total_seconds():.0f}",
        }


async def _repeating_on_a_closed_connection(request):
    """As a browser does, when the server has just closed one that was idle."""
    try:
        return await request()
    except (httpx.RemoteProtocolError, httpx.ReadError):
        return await request()


def main():
    parser = argparse.ArgumentParser("python -m tests.chaos.rush", description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--spectators", type=int, default=200)
    parser.add_argument("--short", action="store_true", help="spare the CPU, and allow for a slow host")
    parser.add_argument("--rigs", nargs="+", choices=BOTH, default=BOTH)
    wanted = parser.parse_args()
    enter_namespaces()
    problems = Counter()
    for name in wanted.rigs:
        settings = {"workers": 1} if name == "hosts" else {}
        with tempfile.TemporaryDirectory() as folder, running(name, Path(folder), **settings) as rig:
            rush = Rush(rig, wanted)
            rush.prepare()
            asyncio.run(rush.happen())
            print(name, *(f"  {label}: {value}" for label, value in rush.report().items()), sep="\n", flush=True)
        problems += rush.problems
    print("\n".join(f"{count} times: {what}" for what, count in problems.items()) or "Every promise held.")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
