"""Which processes take requests, and how far each has got. No contest is decided while one may hold an upload for it.

A process that is stopped or stalled keeps its presence lock and is waited for. One that has died is waited for only
until the next on its socket has started, since connections may be queued there for it.
"""

import socket
from datetime import datetime, timedelta

from sqlalchemy import or_, select, update
from sqlalchemy.orm import Session

from judge.store.database import Database, database_now, insert_if_missing
from judge.store.models import Contest, Entrant, SiteProcess
from judge.store.presence import is_present, remove_lock

TIME_TO_RESTART = timedelta(seconds=30)
"""Twice the supervisor's longest pause."""


def socket_name(listener: socket.socket) -> str:
    """How the names of the processes that serve this socket begin."""
    host, port = listener.getsockname()[:2]
    return f"{socket.gethostname()} {host} {port} "


def register_site(session: Session, listening_at: str, suffix: str = "") -> None:
    """It takes the place of the processes that have ended on its socket."""
    earlier = select(SiteProcess).where(SiteProcess.name.startswith(listening_at, autoescape=True))
    for site in session.scalars(earlier.with_for_update()).all():
        if not is_present(session, site.name):
            forget_site(session, site.name)
    insert_if_missing(session, SiteProcess, name=listening_at + suffix)


def forget_site(session: Session, name: str) -> None:
    if site := session.get(SiteProcess, name, with_for_update=True):
        session.delete(site)
        session.flush()
    remove_lock(session, name)


def record_progress(database: Database, listening_at: str, suffix: str, handled_until: datetime | None) -> None:
    """Writes only when a deadline has been passed, so an idle site leaves the disk alone."""
    name = listening_at + suffix
    with database.read() as session:
        site = session.get(SiteProcess, name)
        if site and not (handled_until and _has_deadline(session, site.handled_until, handled_until)):
            return
    with database.write() as session:
        if site is None:
            register_site(session, listening_at, suffix)
        session.execute(update(SiteProcess).where(SiteProcess.name == name).values(handled_until=handled_until))


def _has_deadline(session: Session, after: datetime | None, until: datetime) -> bool:
    if after is None:
        return True
    extended = select(Entrant.id).where(Entrant.contest_id == Contest.id, Entrant.ends_at.between(after, until))
    passed = select(Contest.id).where(Contest.decided_at.is_(None) | Contest.takes_late_work, Contest.ends_at <= until)
    deadlines = Contest.ends_at >= after, Contest.late_until.between(after, until), extended.exists()
    return session.scalar(passed.where(or_(*deadlines)).limit(1)) is not None


def sites_behind(session: Session, deadline: datetime) -> list[str]:
    """Those that may still hold a request from before the deadline."""
    behind = or_(SiteProcess.handled_until.is_(None), SiteProcess.handled_until < deadline)
    return list(session.scalars(select(SiteProcess.name).where(behind)))


def forget_dead_sites(database: Database) -> None:
    with database.read() as session:
        sites = session.scalars(select(SiteProcess)).all()
        doubtful = [site.name for site in sites if site.missing_since or not is_present(session, site.name)]
    for name in doubtful:
        with database.write() as session:
            if site := session.get(SiteProcess, name, with_for_update=True):
                now = database_now(session)
                site.missing_since = None if is_present(session, name) else site.missing_since or now
                if site.missing_since and now - site.missing_since >= TIME_TO_RESTART:
                    forget_site(session, name)
