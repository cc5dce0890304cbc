"""`tenguess verify`, and naming a contest by its address or its archive."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from judge.archive import layout
from judge.cli.local.commands import app
from judge.cli.local.contest_source import read_terms
from judge.cli.remote import logins
from judge.errors import BadInput
from tests.unit.archive.contest import KEY_SHA256, altered, finished, written


def verify(*arguments):
    result = CliRunner().invoke(app, ["verify", *map(str, arguments)])
    return result.exit_code, json.loads(result.stdout) if "--json" in arguments else result.output


def refusal(status, code):
    return status, json.dumps({"error": {"code": code, "message": "No."}}).encode()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("TENGUESS_TOKEN", raising=False)
    monkeypatch.delenv("TENGUESS_URL", raising=False)


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "spring.zip").write_bytes(written(*finished()))
    return tmp_path / "spring.zip"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.tokens.append(self.headers["Authorization"])
        route = self.path.removeprefix("/api/v1/contests/spring/")
        status, body = self.server.routes.get(route, refusal(404, "unknown_contest"))
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    terms, boards, _ = finished()
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.tokens, server.withheld = f"http://127.0.0.1:{server.server_port}", [], 0
        server.page = f"{server.url}/contests/spring"
        server.routes = {
            "terms": (200, terms.model_dump_json().encode()),
            "leaderboard": (200, boards[0].model_dump_json().encode()),
            "archive.zip": (200, written(*finished())),
        }
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_without_a_noted_hash_the_user_is_told_to_compare(archive):
    status, output = verify(archive)
    assert status == 0
    for part in ("Verified: Spring", "350 moves", KEY_SHA256, "Compare it", "no score"):
        assert part in output


def test_a_noted_hash_must_be_the_contests(archive):
    status, answer = verify(archive, "--key-sha256", KEY_SHA256.upper(), "--json")
    assert (status, answer["verified"], answer["key_sha256_given"], answer["no_score"]) == (0, True, True, [5])
    status, answer = verify(archive, "--key-sha256", "0" * 64, "--json")
    assert (status, answer["verified"], answer["failures"][0]["field"]) == (1, False, "key_sha256")
    for mistyped in ("", KEY_SHA256[1:]):
        assert verify(archive, "--key-sha256", mistyped)[0] == 2


def test_a_failure_names_its_place_and_a_name_stays_text(archive):
    name = "[red]\x1b[2J\x9b\nVerified"
    archive.write_bytes(altered("leaderboard-final.json", lambda board: board["rows"][0].update(name=name, worst=1)))
    status, output = verify(archive)
    assert status == 1
    assert '"[red]\\u001b[2J\ufffd\\nVerified", submission 2, set "final": worst is 1, expected 20.' in output
    failure = verify(archive, "--json")[1]["failures"][-1]
    assert failure["where"] == {"entrant": name, "submission": 2, "set": "final", "case": None, "move": None}
    assert (failure["field"], failure["stored"], failure["expected"]) == ("worst", 1, 20)


def test_a_path_that_is_no_archive_is_bad_input(tmp_path):
    for path, code in ((tmp_path / "absent.zip", "unreadable_file"), (tmp_path, "bad_archive")):
        status, answer = verify(path, "--json")
        assert (status, answer["error"]["code"]) == (2, code)


def test_a_failure_of_ours_does_not_accuse_the_contest(archive, monkeypatch):
    monkeypatch.setattr("judge.archive.boards.rank", None)
    assert verify(archive)[0] == 3


def test_a_site_must_show_what_its_archive_holds(site):
    assert verify(site.page)[0] == 0
    site.routes["terms"] = 200, site.routes["terms"][1].replace(b'"penalty":20', b'"penalty":21')
    site.routes["leaderboard"] = 200, site.routes["leaderboard"][1].replace(b'"rank":3', b'"rank":1')
    status, answer = verify(site.page, "--json")
    differences = [(failure["field"], failure["stored"], failure["expected"]) for failure in answer["failures"]]
    assert (status, differences) == (1, [("terms.rules.penalty", 20, 21), ("rank", 3, 1)])


@pytest.mark.parametrize(("answer", "status"), [(refusal(409, "not_final"), 2), ((502, b""), 3), ((200, b"<p>"), 2)])
def test_a_site_that_gives_no_archive(site, answer, status):
    site.routes["archive.zip"] = answer
    assert verify(site.page)[0] == status


def test_a_download_that_breaks_off_is_the_sites_failure(site):
    site.withheld = 1
    status, answer = verify(site.page, "--json")
    assert (status, answer["error"]["code"]) == (3, "unreachable")


def test_a_download_is_limited(site, monkeypatch):
    monkeypatch.setattr(layout, "LARGEST_ARCHIVE", len(site.routes["archive.zip"][1]) - 1)
    status, output = verify(site.page)
    assert status == 2
    assert "sent more than the limit" in output


@pytest.mark.parametrize("path", ["/contests/spring/", "/contests/spring/leaderboard?a=b#c", "/api/v1/contests/spring"])
def test_any_address_of_a_contest_gives_its_terms(site, archive, path):
    assert read_terms(site.url + path) == read_terms(str(archive)) == finished()[0]


@pytest.mark.parametrize(("path", "advice"), [("/", "not a contest's URL"), ("/contests/other", "tenguess login")])
def test_another_address_gets_advice(site, path, advice):
    with pytest.raises(BadInput, match=advice):
        read_terms(site.url + path)


def test_a_sites_terms_are_checked(site):
    site.routes["terms"] = 200, site.routes["terms"][1].replace(b'"tasks":64', b'"tasks":100000')
    with pytest.raises(BadInput, match=r"limits\.tasks: it must be from 1 to 64"):
        read_terms(site.page)


def test_a_token_goes_to_its_own_site_only(site, monkeypatch):
    logins.save("https://other.example", "saved-elsewhere")
    monkeypatch.setenv("TENGUESS_TOKEN", "from-the-environment")
    read_terms(site.page)
    monkeypatch.setenv("TENGUESS_URL", site.url)
    read_terms(site.page)
    logins.save(site.url, "saved-here")
    monkeypatch.setenv("TENGUESS_URL", "https://other.example")
    read_terms(site.page)
    assert site.tokens == [None, "Bearer from-the-environment", "Bearer saved-here"]
