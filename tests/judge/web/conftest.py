import pytest
from fastapi.testclient import TestClient

from judge import accounts
from judge.store.models import Role
from judge.web import create_app
from tests.support.rows import add_contest
from tests.support.servers import bearer


@pytest.fixture
def web(settings, database):
    """The site in this process, with the contest `test` and no worker."""
    add_contest(database)
    with TestClient(create_app(settings), follow_redirects=False) as client:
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
