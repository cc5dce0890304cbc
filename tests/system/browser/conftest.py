"""One real site with real workers, and one Chromium, for all the tests of a process. So each test makes its own
contests and accounts, with names from `unique`."""

import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from judge.settings import Settings
from judge.store.database import Database
from tests.support.browsing import Stage
from tests.support.rows import open_contest
from tests.support.servers import NO_CONTESTS, Site
from tests.support.waiting import PATIENCE


@pytest.fixture(scope="package")
def chromium():
    """The headless shell if there is one: the whole browser starts extra renderers for each context."""
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    assert path, "Chromium is not installed. tests/run installs it."
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=path)) as browser:
        yield browser


@pytest.fixture(scope="package")
def shared_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    settings = Settings(
        data=folder / "data", workers=1, languages="python", grace_seconds=0, sweep_seconds=1, **NO_CONTESTS
    )
    with Site(settings, folder) as site, closing(Database(settings)) as database:
        open_contest(database, slug="hangman", title="Hangman", game="hangman")
        yield site, database


@pytest.fixture
def stage(chromium, shared_site):
    with Stage(chromium, *shared_site) as stage:
        yield stage
