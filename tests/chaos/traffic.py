"""Entrants who keep uploading, and who send an upload again until it is acknowledged."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import httpx

from judge.games import Sizes
from judge.store.models.contests import Quotas
from tests.support.bots import solution
from tests.support.rows import add_contest
from tests.support.servers import bearer
from tests.support.waiting import PATIENCE, wait_for
from tests.support.wire import connect, padded, read_response, upload_bytes

SLUG = "chaos"
SIZES = Sizes(practice=2, provisional=20, final=10, batch=10)
ENTRANTS = 4


def _bot(choice):
    """It sleeps, so that faults find it at play. `played` would show a batch that was resumed and not begun again."""
    body = f"""
        played.append(time.sleep(0.05))
        for turn in range(10):
            guess = {choice}
            matches = master.guess(guess)
            words = [word for word in words if sum(a == b for a, b in zip(word, guess)) == matches]
    """
    return solution(body, "import time\nplayed = []")


BOTS = {
    "first": _bot("words[0]"),
    "last": _bot("words[-1]"),
    "seeded": _bot("random.choice(words)"),
    "remembering": _bot("words[len(played) % len(words)]"),
    "crashing at times": _bot("words[0] if len(played) < 7 else words[1000]"),
    "not loading": "1 / 0\n" + _bot("words[0]"),
}
POISON = _bot("time.sleep(0.2) or words[0]")
"""Slow enough that its worker is always caught with it."""


@dataclass(frozen=True)
class Upload:
    bot: str
    source: bytes
    key: str
    id: int


class Traffic:
    def __init__(self, rig, chance):
        self._chance = chance
        add_contest(rig.database, SLUG, sizes=SIZES, quotas=Quotas(per_day=100_000, gap_seconds=0, pending=1_000))
        self.tokens = [rig.site.add_user(f"entrant{number}") for number in range(ENTRANTS)]
        self.admin = rig.site.add_user("admin", admin=True)
        self.http = httpx.Client(base_url=rig.url, timeout=PATIENCE, trust_env=False)
        self._senders = ThreadPoolExecutor(ENTRANTS)
        self._sent = []
        self.refusals = []
        """The status of each answer that was not 202. 0 is for no answer."""

    def send(self, count, bots=None):
        """Returns at once."""
        for bot in bots or self._chance.choices(list(BOTS), k=count):
            # The noise makes each source its own, and takes room on a disk however it is compressed.
            source = f"{BOTS.get(bot, POISON)}# {self._chance.randbytes(4_000).hex()}\n".encode()
            token, key = self._chance.choice(self.tokens), self._chance.randbytes(8).hex()
            self._sent.append(self._senders.submit(self._upload, bot, source, token, key))

    def _upload(self, bot, source, token, key):
        def attempt():
            headers = bearer(token) | {"Idempotency-Key": key}
            try:
                answer = self.http.post(
                    f"/api/v1/contests/{SLUG}/submissions", files={"file": ("bot.py", source)}, headers=headers
                )
            except httpx.TransportError:
                return self.refusals.append(0)
            if answer.status_code == 202:
                return Upload(bot, source, key, answer.json()["id"])
            self.refusals.append(answer.status_code)
            return time.sleep(0.3)

        return wait_for(attempt, lambda: f"Refused with {set(self.refusals)}")

    def send_once(self, site, slug, token, bot, size):
        """Returns when the whole upload is sent. It is not sent again, so one that is refused counts as lost."""
        source = padded(f"{BOTS[bot]}# {self._chance.randbytes(8).hex()}\n".encode(), size)
        connection = connect(site)
        connection.sendall(upload_bytes(slug, token, source))

        def upload():
            with closing(connection):
                status, body = read_response(connection)
            return Upload(bot, source, "", json.loads(body)["id"] if status == 202 else 0)

        self._sent.append(self._senders.submit(upload))
        return self._sent[-1]

    def acknowledged(self):
        """Those since the last `forget`, once all are."""
        return [each.result() for each in self._sent]

    def is_quiet(self):
        return all(each.done() for each in self._sent)

    def forget(self):
        self._sent, self.refusals = [], []

    def close(self):
        self._senders.shutdown(cancel_futures=True)
        self.http.close()
