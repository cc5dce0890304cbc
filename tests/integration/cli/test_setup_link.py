import stat

import httpx

from judge.settings import Settings
from tests.support.servers import NO_CONTESTS, Running

AS_SYSTEMD = ("sh", "-c", 'export JOURNAL_STREAM="$(stat -Lc %d:%i /proc/$$/fd/1)"; exec "$@"', "sh")


def test_the_link_is_kept_out_of_the_journal(tmp_path):
    settings = Settings(data=tmp_path / "data", **NO_CONTESTS)
    with Running(settings, tmp_path, "serve", "--port", 0, under=AS_SYSTEMD) as site:
        site.wait_for_output("Ctrl-C")
        assert "/setup/" not in site.output()
        file = settings.data / "setup-link"
        assert str(file) in site.output()
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        assert httpx.get(file.read_text().strip(), trust_env=False).status_code == 200
