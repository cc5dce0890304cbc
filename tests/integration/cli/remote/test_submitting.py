"""The entrants' commands, and how they bear a site that fails."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest

from judge.cli.output import console
from judge.cli.remote import polling
from judge.client import site_url
from judge.errors import BadInput
from tests.support.commands import refusal, run, sign_up
from tests.support.rows import FIRST_FIT
from tests.support.servers import bearer, tenguess
from tests.support.waiting import PATIENCE


@contextmanager
def stand_in(*answers):
    """A server that gives these (status, body) answers in turn, and notes each request's Authorization."""
    left, seen = list(answers), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            status, body = left.pop(0)
            self.send_response_only(status)
            self.end_headers()
            self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def test_login_submit_status_leaderboard(site, bot, login_file):
    login = tenguess("login", f"{site.url}/account", input=sign_up(site, "grace").token + "\n")
    assert f"Signed in to {site.url} as grace" in login.stdout
    assert login_file.stat().st_mode & 0o777 == 0o600
    assert refusal("status") == (2, "no_submissions")

    submitted = run("submit", bot, "--contest", "small")
    assert submitted.exit_code == 0, submitted.stderr
    assert "([red]bot.py, 334 bytes) to small: judged" in submitted.stdout
    assert run("status").stdout == submitted.stdout

    status = json.loads(run("status", "--json").stdout)
    (row,) = [row for row in json.loads(run("leaderboard", "small", "--json").stdout)["rows"] if row["name"] == "grace"]
    assert (row["games"], row["cost"], row["submission"]) == (30, status["summary"]["cost"], status["id"])
    assert f"Provisional: score {row['score']:.3f}" in submitted.stdout
    assert f"Rank {row['rank']} of " in submitted.stdout
    board = run("leaderboard", "--contest", "small").stdout
    assert board.startswith("[bold]Small (open): provisional standings")
    (cells,) = [line.split() for line in board.splitlines() if "grace" in line]
    assert (cells[0], *cells[2:5]) == (str(row["rank"]), "grace", "*", f"{row['score']:.3f}")
    assert (cells[-6], *cells[-3:]) == (str(row["worst"]), "python", "334", str(status["id"]))


def test_a_syntax_error_is_told_with_status_1(site, bot):
    bot.write_bytes(FIRST_FIT.replace(b"guess = words[0]", b"guess = = words[0]"))
    environment = {"TENGUESS_URL": site.url, "TENGUESS_TOKEN": site.token}
    queued = run("submit", bot, "--contest", "small", "--no-wait", "--json", env=environment)
    assert queued.exit_code == 0
    result = run("status", json.loads(queued.stdout)["id"], "--wait", env=environment)
    assert result.exit_code == 1
    assert "SyntaxError" in result.stdout
    assert "line 4" in result.stdout


def test_bad_input_is_named(site, bot, tmp_path):
    here = "--contest", "small", "--url", site.url, "--token", site.token
    assert refusal("submit", tmp_path / "missing.py", *here) == (2, "unreadable_file")
    (tmp_path / "empty").mkdir()
    assert refusal("submit", tmp_path / "empty", *here) == (2, "no_entry_point")
    assert refusal("submit", bot, "--language", "cobol\udcff", *here) == (2, "unknown_language")
    assert refusal("submit", bot, "--idempotency-key", "é", *here) == (2, "bad_usage")
    for contest in ["nope", "../account", "\udcff"]:
        assert refusal("submit", bot, *here, "--contest", contest) == (2, "unknown_contest")
    for size, code in [(0, "empty_file"), (300_000, "too_large"), (2**21, "too_large")]:
        bot.write_bytes(b"#" * size)
        assert refusal("submit", bot, *here) == (2, code)
    assert refusal("status", 10**30, *here) == (2, "unknown_submission")
    assert refusal("status", "--url", site.url) == (2, "no_token")
    for token in ["wrong", "tök\nen"]:
        assert refusal("status", "--url", site.url, "--token", token) == (2, "bad_token")


def test_an_address_is_checked_and_spelt_one_way():
    assert site_url(" HTTPS://Judge.invalid:443/contests/x?y ") == "https://judge.invalid"
    assert site_url("http://[::1]:8000/") == "http://[::1]:8000"
    for url in ["nonsense", "http://", "http://[", "http://a b", "http://\udcff", "http://a:65536", "http://u:p@a"]:
        with pytest.raises(BadInput, match="is not a site's URL"):
            site_url(url)


def test_a_bad_token_is_not_saved_and_a_damaged_file_is_named(site, login_file):
    result = run("login", "--url", site.url, "--token", "wrong")
    assert (result.exit_code, "not valid" in result.stderr, login_file.exists()) == (2, True, False)
    login_file.parent.mkdir(parents=True)
    login_file.write_text("{")
    assert refusal("status", "--url", site.url) == (2, "bad_login_file")


def test_a_saved_token_goes_to_its_own_site_only(site):
    assert run("login", site.url, "--token", site.token).exit_code == 0
    with stand_in((200, "<html>")) as (url, seen):
        assert refusal("leaderboard", "--url", url) == (2, "bad_url")
    assert seen == [None]


def test_a_site_that_is_down_is_status_3():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert refusal("leaderboard", "--url", f"http://127.0.0.1:{closed.getsockname()[1]}") == (3, "unreachable")


def test_a_wait_outlasts_a_short_outage_but_not_a_long_one(site, monkeypatch):
    done = site.result(site.token, site.submit(site.token, FIRST_FIT, contest="small"))
    queued = (200, json.dumps(done | {"status": "queued"}))
    with stand_in(queued, (502, "Bad Gateway"), (200, json.dumps(done))) as (url, _):
        assert json.loads(run("status", 1, "--wait", "--json", "--url", url, "--token", "t").stdout) == done
    monkeypatch.setattr(polling, "OUTAGE_SECONDS", 0)
    with stand_in(queued, (502, "Bad Gateway")) as (url, _):
        assert refusal("status", 1, "--wait", "--url", url, "--token", "t") == (3, "unavailable")


@pytest.mark.parametrize("body", [b"", bytes(20 * 2**20)], ids=["before it is sent", "while it is being sent"])
def test_a_huge_upload_is_refused(site, body):
    connection = HTTPConnection(site.url.removeprefix("http://"), timeout=PATIENCE)
    headers = {"Content-Length": 20 * 2**20, "Content-Type": "multipart/form-data; boundary=b", "Connection": "close"}
    connection.request("POST", "/api/v1/contests/small/submissions", body, headers | bearer(site.token))
    with connection.getresponse() as response:
        assert (response.status, json.load(response)["error"]["code"]) == (413, "too_large")


def test_an_upload_whose_answer_is_lost_is_one_submission(site, bot, monkeypatch):
    lena, send, losses = sign_up(site, "lena"), httpx.HTTPTransport.handle_request, [1]

    def lossy(transport, request):
        response = send(transport, request)
        if request.method == "POST" and losses:
            losses.pop()
            raise httpx.ReadError("Connection reset")
        return response

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", lossy)
    monkeypatch.setattr(polling, "UPLOAD_PAUSES", [0])
    upload = "submit", bot, "--contest", "small", "--no-wait"
    assert "Trying again" in lena(*upload)
    assert len(lena.json("submissions")["submissions"]) == 1
    losses += [1, 1]
    lena(*upload, *lena(*upload, status=3).split()[-2:])
    assert len(lena.json("submissions")["submissions"]) == 2


def test_a_board_fits_a_narrow_terminal_and_shows_a_row_without_a_score(site, monkeypatch):
    site.submit(sign_up(site, "noor").token, FIRST_FIT, contest="small")
    board = site.wait_for(lambda: (found := site.admin.json("leaderboard", "small"))["rows"] and found)
    unscored = dict.fromkeys(["score", "score_interval", "cost", "interval", "worst", "solved_share", "rank_range"]) | {
        "games": 0,
        "solved": 0,
    }
    board["rows"] = [row | {"organiser": False} for row in board["rows"]]
    board["rows"].append(board["rows"][0] | unscored | {"name": "[red]\x1b[2J", "baseline": False, "rank": 9})
    monkeypatch.setattr(console, "_width", 60)
    with stand_in((200, json.dumps(board))) as (url, _):
        lines = run("leaderboard", "--url", url).stdout.splitlines()
    assert ["9", "[red]\ufffd[2J", "no", "score"] in [line.split()[:4] for line in lines]
    assert "Language" not in lines[1]
    assert any(line.startswith("Not shown") and "Language" in line for line in lines)


def test_the_commands_load_nothing_heavy_until_they_run():
    code = "import sys, judge.cli.main as m; m.app_for(''); print({'httpx', 'pydantic', 'sqlalchemy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
