"""One real site with real workers, and one Chromium, for all the tests of a process. So each test makes its own
contests and accounts, with names from `unique`."""

import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from judge.settings import Settings
from judge.store.database import Database
from tests.support.browsing import Stage
from tests.support.servers import Site
from tests.support.waiting import PATIENCE


@pytest.fixture(scope="package")
def chromium():
    path = shutil.which("chromium")
    assert path, "Chromium is not installed. tests/run installs it."
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=path)) as browser:
        yield browser


@pytest.fixture(scope="package")
def shared_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    settings = Settings(
        data=folder / "data", workers=1, languages="python", games="hangman", grace_seconds=0, sweep_seconds=0.2
    )
    with Site(settings, folder) as site, closing(Database(settings)) as database:
        yield site, database


@pytest.fixture
def stage(chromium, shared_site):
    with Stage(chromium, *shared_site) as stage:
        yield stage
