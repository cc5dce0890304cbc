from contextlib import closing

import pytest

from judge.settings import Settings
from judge.store.database import Database
from tests.support.servers import NO_CONTESTS, Site
from tests.support.sign_in.campus import Campus
from tests.support.sign_in.mailbox import running_mailbox
from tests.support.sign_in.ports import reserved_port
from tests.support.sign_in.provider import running_provider


@pytest.fixture(scope="session")
def provider(tmp_path_factory):
    with running_provider(tmp_path_factory.mktemp("provider")) as provider:
        yield provider


@pytest.fixture
def mailbox():
    with running_mailbox() as mailbox:
        yield mailbox


@pytest.fixture
def campus(chromium, provider, mailbox, tmp_path):
    """In place of `stage`, for a test in tests/system/browser. It has an empty site of its own, with a worker."""
    with reserved_port() as port:
        url = f"http://127.0.0.1:{port}"
        sign_in = {"public_url": url, "oidc": provider.settings(url), **mailbox.settings}
        lean = {"workers": 1, "processes": 2, "languages": "python", "grace_seconds": 0, **NO_CONTESTS}
        settings = Settings(data=tmp_path / "data", **lean, **sign_in)
        with (
            Site(settings, tmp_path, port=port) as site,
            closing(Database(settings)) as database,
            Campus(chromium, site, database, provider, mailbox) as stage,
        ):
            yield stage
