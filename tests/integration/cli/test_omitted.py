"""The commands say what a contest file's missing fields and a revoked token mean."""

import pytest

from judge.settings import Settings
from tests.support.commands import Person, sign_up
from tests.support.servers import LEAN, NO_CONTESTS, Site

FILE = 'slug = "cup"\ntitle = "A cup"\ngame = "guess-the-word"\n'


@pytest.fixture(scope="module")
def admin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Site(Settings(data=folder / "data", workers=1, **LEAN | NO_CONTESTS), folder) as site:
        yield sign_up(site, "ada", "--admin")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_a_file_keeps_what_it_leaves_out_and_false_asks_for_the_default(admin, tmp_path):
    def save(rest):
        (tmp_path / "cup.toml").write_text(FILE + rest)
        saved = admin.json("contest", "save", tmp_path / "cup.toml")
        return saved["access"], saved["ends_at"], saved["settings"]["limit"], saved["provisional_games"]

    first = save('access = "invitation"\nends_at = 2999-01-01T00:00:00Z\nprovisional_games = 2\nsettings.limit = 6')
    assert save("") == first == ("invitation", "2999-01-01T00:00:00Z", 6, 2)
    assert save("ends_at = false\nisolated = false\nsettings.limit = false") == ("invitation", None, 10, 2)


def test_a_list_that_a_revoked_token_cuts_short_says_so(admin):
    assert "no longer valid" in Person(admin.url, "tg_revoked")("contest", "list")
    assert "no longer valid" not in admin("contest", "list")
    assert "contests" in Person(admin.url, "tg_revoked").json("contest", "list")
