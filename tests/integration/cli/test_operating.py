"""A day of running a site, on real servers. It is one story, since each start of a server takes seconds."""

import io
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from sqlalchemy import select

from judge.settings import Settings
from judge.store.backups.stream import TableHeader, read_stream
from judge.store.database import Database
from judge.store.models import Contest
from tests.support.commands import Person, run
from tests.support.rows import FIRST_FIT
from tests.support.servers import LEAN, NO_CONTESTS, Site, bearer

PASSWORD, SCRAPER = "the-database-password", "the-token-of-the-scraper"
ENTRANTS, MOST_UPLOADS = 2, 5
SAME = "rank", "name", "games", "solved", "cost", "interval", "rank_range", "beats", "submission", "submitted_at"


def bot(number):
    """Repeatable, and each plays in its own way. The pause keeps the workers busy at no cost in CPU."""
    return FIRST_FIT.replace(b"words[0]", f"words[{number} % len(words)]; __import__('time').sleep(0.01)".encode())


def standings(site, admin, pins):
    """Once all is judged, with each entrant's pinned submission."""

    def has_work():
        queue = site.http.get("/api/v1/site/status", headers=bearer(admin)).json()["queue"]
        return any(work["waiting"] or work["playing"] for work in queue)

    site.wait_for(lambda: not has_work())
    for token, submission in pins.items():
        pinned = site.http.put(
            "/api/v1/contests/small/entry/pin", json={"submission": submission}, headers=bearer(token)
        )
        assert pinned.status_code == 200, pinned.text
    rows = site.http.get("/api/v1/contests/small/leaderboard").json()["rows"]
    return [[row[name] for name in SAME] for row in rows]


def submissions_in(backup):
    found, part = {}, None
    for item in read_stream(io.BytesIO(backup.read_bytes()))[1]:
        if isinstance(item, TableHeader):
            part = item
        elif part.table == "submissions" and (row := dict(zip(part.columns, item, strict=True)))["user_id"]:
            found[row["id"]] = row["status"]
    return found


def test_a_backup_taken_under_load_restores_to_the_same_standings(postgres, tmp_path):
    """Also, that the logs of both sites follow a submission and hold no secret."""
    common = LEAN | NO_CONTESTS | {"workers": 1, "metrics_token": SCRAPER, "grace_seconds": 0}
    laptop, backup = Settings(data=tmp_path / "laptop", **common), tmp_path / "club.backup"
    with postgres.database() as url, Site(laptop, tmp_path) as first:
        url = url.replace("tenguess@", f"tenguess:{PASSWORD}@")
        server = Settings(data=tmp_path / "server", database_url=url, log_format="json", **common)
        admin = first.add_user("root", admin=True)
        first.add_contest(admin)
        tokens = [first.add_user(f"user{number}") for number in range(ENTRANTS)]
        owners, under_way = {}, threading.Event()

        def upload():
            try:
                for number in range(MOST_UPLOADS):
                    token = tokens[number % ENTRANTS]
                    owners[submission := first.submit(token, bot(number), contest="small")] = token
                    if number == 0:
                        first.result(token, submission)
                    if number == ENTRANTS:
                        under_way.set()
            finally:
                under_way.set()

        with ThreadPoolExecutor(1) as pool:
            uploads = pool.submit(upload)
            under_way.wait()
            assert run("backup", backup, env=laptop.environment()).exit_code == 0
            uploads.result()
        saved = submissions_in(backup)
        assert {"judged"} < set(saved.values()) <= {"judged", "running", "queued"}
        pins = {owners[submission]: submission for submission in sorted(saved)}
        expected = standings(first, admin, pins)
        assert [row[2] for row in expected if row[0]] == [10] * ENTRANTS

        assert run("restore", backup, env=server.environment()).exit_code == 0
        with Site(server, tmp_path) as second:
            assert standings(second, admin, pins) == expected
            newest = second.submit(tokens[0], bot(0), contest="small")
            assert newest > max(saved)
            assert second.result(tokens[0], newest)["status"] == "judged"
            assert re.search(r"\ntenguess_cases_total [1-9]", second.http.get("/metrics", headers=bearer(SCRAPER)).text)

            # And back in time, under the running site and its worker, while that has a bot which the backup lacks.
            lost = second.submit(tokens[1], bot(1), contest="small")
            assert "is saved as" in run("restore", backup, "--replace", env=server.environment()).output
            assert second.http.get(f"/api/v1/submissions/{lost}", headers=bearer(tokens[1])).status_code == 404
            assert standings(second, admin, pins) == expected
            assert re.search(r" idle +0 of 1 ", Person(second.url, admin)("site", "status"))

    with closing(Database(laptop)) as database, database.read() as session:
        key = session.scalars(select(Contest.key)).one()
    logs = [re.sub(r"(?s)Tenguess is running.*?to stop\.\n", "", site.output()) for site in (first, second)]
    secrets = [admin, *tokens, key.hex(), repr(key), PASSWORD, SCRAPER, first.setup_link.rpartition("/")[2]]
    assert [secret for secret in secrets if secret in "".join(logs)] == []
    records = [json.loads(line) for line in logs[1].splitlines()]
    assert [record for record in records if record["level"] == "error"] == []
    followed = [record for record in records if record.get("submission") == newest]
    assert [record["event"] for record in followed if "batch" not in record] == ["A submission was accepted."]
    assert len([record for record in followed if "batch" in record]) >= 2
    assert re.search(rf"accepted\..* submission={min(saved)}\n", logs[0])
    assert re.search(rf" batch=\d+ .*submission={min(saved)}\b", logs[0])
