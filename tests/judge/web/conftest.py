import pytest
from fastapi.testclient import TestClient

from judge import accounts
from judge.games import Sizes
from judge.queue import Queue
from judge.settings import Settings
from judge.store.models import Role
from judge.web import create_app
from judge.web.backend import Backend
from tests.support.cup import Cup
from tests.support.rows import add_contest
from tests.support.servers import bearer


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """Built once, as that takes longer than most tests."""
    return create_app(Settings(data=tmp_path_factory.mktemp("unused")))


@pytest.fixture
def web(app, settings, database):
    """The site in this process, with the contest `test` and no worker."""
    add_contest(database)
    app.state.backend = Backend(settings, database, Queue(settings))
    with TestClient(app, follow_redirects=False) as client:
        yield client


def authorization(database, name, role=Role.ENTRANT):
    with database.write() as session:
        return bearer(accounts.issue_token(session, accounts.add_user(session, name, role=role), "test"))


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
