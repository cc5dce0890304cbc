"""A real site with a real worker, for the client commands."""

import pytest

from judge.cli.output import console
from judge.settings import Settings
from tests.support.commands import sign_up
from tests.support.rows import FIRST_FIT
from tests.support.servers import LEAN, NO_CONTESTS, Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Site(Settings(data=folder / "data", workers=1, sweep_seconds=0.2, **LEAN | NO_CONTESTS), folder) as site:
        site.admin = sign_up(site, "ada", "--admin")
        site.token = site.admin.token
        site.add_contest(site.token, title="[bold]Small", provisional_games=30)
        yield site


@pytest.fixture(autouse=True)
def login_file(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(console, "_width", 120)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "config/tenguess/login.json"


@pytest.fixture
def bot(tmp_path):
    path = tmp_path / "[red]bot.py"
    path.write_bytes(FIRST_FIT)
    return path
