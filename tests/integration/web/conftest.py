from contextlib import ExitStack, closing
from functools import cache

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import text

from judge.accounts.tokens import issue_token
from judge.accounts.users import add_user
from judge.games import Sizes
from judge.queue import Queue
from judge.settings import Settings
from judge.store.database import Database
from judge.store.migrate import migrate
from judge.store.models import Base, Role
from judge.web import create_app
from judge.web.backend import Backend
from tests.support.cup import Cup
from tests.support.rows import add_contest
from tests.support.servers import LEAN, bearer


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """Built once, as that takes longer than most tests."""
    return create_app(Settings(data=tmp_path_factory.mktemp("unused")))


@pytest.fixture(scope="session")
def reused(tmp_path_factory):
    """Settings and a database, on that PostgreSQL or else on SQLite. A lasting engine keeps its compiled SQL."""
    with ExitStack() as stack:

        @cache
        def site(postgres):
            url = postgres and postgres.new_database()
            settings = Settings(data=tmp_path_factory.mktemp("data"), database_url=url, workers=2, **LEAN)
            database = stack.enter_context(closing(Database(settings)))
            migrate(database)
            return settings, database

        yield site


@pytest.fixture
def own_site(request, reused, backend):
    return reused(request.getfixturevalue("postgres") if backend == "postgresql" else None)


@pytest.fixture
def settings(own_site):
    return own_site[0]


@pytest.fixture
def database(own_site, backend):
    """With all its tables, and no rows."""
    database = own_site[1]
    with database.write() as session:
        for table in reversed(Base.metadata.sorted_tables):
            session.execute(table.delete())
        restart = "SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'"
        session.execute(text("DELETE FROM sqlite_sequence" if backend == "sqlite" else restart))
    return database


@pytest.fixture
def web(app, settings, database):
    """The site in this process, with the contest `test` and no worker."""
    add_contest(database)
    for counters in settings.data.glob("rates.db*"):
        counters.unlink()
    app.state.backend = Backend(settings, database, Queue(settings))
    with TestClient(app, follow_redirects=False) as client:
        yield client


def authorization(database, name, role=Role.ENTRANT):
    with database.write() as session:
        return bearer(issue_token(session, add_user(session, name, role=role), "test"))


@pytest.fixture
def ada(database):
    return authorization(database, "ada")


@pytest.fixture
def bob(database):
    return authorization(database, "bob")


@pytest.fixture
def admin(database):
    return authorization(database, "root", Role.ADMIN)


@pytest.fixture
def cup(web, database):
    cup = Cup(web, database)
    cup.set(sizes=Sizes(practice=2, provisional=12, final=8))
    return cup
