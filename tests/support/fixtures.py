"""Fixtures for every test. `settings`, `database` and `site` run a test once on each database."""

import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from judge.settings import Settings
from judge.store.database import Database
from judge.store.migrate import migrate
from tests.support.servers import LEAN, Site
from tests.support.services import Postgres, Redis


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as service:
        yield service


@pytest.fixture
def redis_server():
    """A test may stop, freeze or restart it."""
    with Redis() as service:
        yield service


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    """To run on one only: `@pytest.mark.parametrize("backend", ["sqlite"])`."""
    return request.param


@pytest.fixture(scope="session")
def with_tables(postgres, tmp_path_factory):
    """The name of a PostgreSQL database to copy, which is quicker than to migrate."""
    url = postgres.new_database("with_tables")
    with closing(Database(Settings(data=tmp_path_factory.mktemp("unused"), database_url=url))) as database:
        migrate(database)
    return "with_tables"


@pytest.fixture
def settings(request, backend, tmp_path):
    """For an empty database, and the embedded broker."""
    with ExitStack() as stack:
        url = None
        if backend == "postgresql":
            template = [request.getfixturevalue("with_tables")] if "database" in request.fixturenames else []
            url = stack.enter_context(request.getfixturevalue("postgres").database(*template))
        yield Settings(data=tmp_path / "data", database_url=url, workers=2, **LEAN)


@pytest.fixture
def server_settings(request, backend, settings):
    """As servers are run: SQLite with the embedded broker, or PostgreSQL with Redis."""
    if backend == "sqlite":
        return settings
    return settings.model_copy(update={"broker_url": request.getfixturevalue("redis_server").url})


@pytest.fixture(scope="session")
def empty_sqlite_file(tmp_path_factory):
    with closing(Database(Settings(data=tmp_path_factory.mktemp("empty"), database_url=None))) as database:
        migrate(database)
    return database.url.database


@pytest.fixture
def database(settings, empty_sqlite_file):
    """With all its tables, and no rows."""
    with closing(Database(settings)) as database:
        if settings.database_url is None and not Path(database.url.database).exists():
            shutil.copy(empty_sqlite_file, database.url.database)
        else:
            migrate(database)
        yield database


@pytest.fixture
def site(server_settings, tmp_path):
    """A running `tenguess up`, with real Celery workers."""
    with Site(server_settings, tmp_path) as site:
        yield site
