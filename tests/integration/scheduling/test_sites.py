from contextlib import closing
from datetime import timedelta

from sqlalchemy import select, update

from judge.scheduling.sites import TIME_TO_RESTART, forget_dead_sites, record_progress, sites_behind
from judge.store.models import Entrant, SiteProcess, utc_now
from judge.store.presence import Presence
from tests.support.rows import add_contest, add_entrant
from tests.support.waiting import wait_for

SOCKET = "host 127.0.0.1 8000 "
MINUTE = timedelta(minutes=1)


def behind(database, deadline=None):
    with database.read() as session:
        return sites_behind(session, deadline or utc_now())


def sweep_twice(database):
    """With the time to restart between the two."""
    forget_dead_sites(database)
    with database.write() as session:
        for site in session.scalars(select(SiteProcess).where(SiteProcess.missing_since.is_not(None))):
            site.missing_since -= TIME_TO_RESTART
    forget_dead_sites(database)


def test_a_silent_site_is_waited_for_while_it_exists_and_then_for_a_restart(database):
    with closing(Presence(database, f"{SOCKET}1")) as presence:
        presence.keep()
        record_progress(database, SOCKET, "1", utc_now() - MINUTE)
        sweep_twice(database)
        assert behind(database) == [f"{SOCKET}1"]
    forget_dead_sites(database)
    assert behind(database) == [f"{SOCKET}1"]
    wait_for(lambda: sweep_twice(database) or behind(database) == [])


def test_a_new_process_replaces_only_the_dead_ones_of_its_own_socket(database):
    with closing(Presence(database, f"{SOCKET}live")) as presence:
        presence.keep()
        for socket, suffix in (SOCKET, "live"), (SOCKET, "dead"), ("other ", "dead"), (SOCKET, "new"):
            record_progress(database, socket, suffix, None)
        assert sorted(behind(database)) == [f"{SOCKET}live", f"{SOCKET}new", "other dead"]


def test_progress_is_written_when_it_passes_a_deadline_or_an_extension(database):
    deadline = utc_now()
    add_entrant(database, add_contest(database, ends_at=deadline), "ada")
    with database.write() as session:
        session.execute(update(Entrant).values(ends_at=deadline + 10 * MINUTE))
    written = []
    for minutes in (-2, -1, 1, 2, 11, 12):
        record_progress(database, SOCKET, "1", deadline + minutes * MINUTE)
        with database.read() as session:
            written.append((session.scalar(select(SiteProcess.handled_until)) - deadline) / MINUTE)
    assert written == [-2, -2, 1, 1, 11, 11]
    assert behind(database, deadline + 10 * MINUTE) == []
