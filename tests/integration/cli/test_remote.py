"""The client commands, against a real site with real workers."""

import csv
import errno
import json
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from judge.accounts.users import check_password, find_user
from judge.cli.admin import rosters
from judge.cli.output import console
from judge.cli.remote import polling
from judge.client import site_url
from judge.errors import BadInput
from judge.settings import Settings
from judge.store.database import Database
from tests.support.commands import run, sign_up
from tests.support.in_process import json_of
from tests.support.rows import FIRST_FIT
from tests.support.servers import LEAN, Site, bearer, tenguess
from tests.support.waiting import PATIENCE

TINY = "practice_games = 1\nprovisional_games = 5\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Site(Settings(data=folder / "data", workers=1, sweep_seconds=0.2, **LEAN | {"games": ","}), folder) as site:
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


def contest_file(slug, rest=""):
    path = Path(f"{slug}.toml")
    path.write_text(f'slug = "{slug}"\ntitle = "A cup"\ngame = "guess-the-word"\n{TINY}settings.list_size = 10\n{rest}')
    return path


def refusal(*arguments):
    result = run(*arguments, "--json")
    return result.exit_code, json.loads(result.stdout)["error"]["code"]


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


def test_a_contest_is_saved_from_its_file(site):
    admin = site.admin
    assert run("contest", "init", "spring").exit_code == 0
    assert refusal("contest", "init", "spring") == (2, "file_exists")
    path = Path("spring.toml")
    path.write_text(TINY + 'statement = "Hi \u009b"\n' + path.read_text().replace('"public"', '"invitation"'))
    path.write_text(path.read_text().replace("# penalty = 20", "list_size = 10"))
    told, shown = admin("contest", "save", path), admin.json("contest", "show", "spring")
    code = admin.json("contest", "invitation", "spring")["code"]
    for part in ("Created spring", shown["key_sha256"], f"tenguess join spring {code}", "at worst"):
        assert part in told
    assert admin("contest", "save", path).startswith("Nothing changed.")
    path.write_text(path.read_text().replace('"Spring"', '"Later"'))
    assert admin.json("contest", "save", path)["changed"] == ["title"]
    path.write_text(admin("contest", "show", "spring", "--toml"))
    assert "\x9b" not in path.read_text() + admin("contest", "show", "spring")
    assert admin.json("contest", "save", path)["changed"] == []
    assert admin.json("contest", "invitation", "spring", "--renew")["code"] != code
    assert "Later" in admin("contest", "list")

    assert admin.refusal("contest", "extend", "spring", "2098-01-01T00:00:00")["field"] == "ends_at"
    assert "2098-01-01 00:00:00 UTC" in admin("contest", "extend", "spring", "2098-01-01 00:00:00 UTC")
    assert admin.refusal("contest", "extend", "spring", "2097-01-01T00:00:00Z")["code"] == "deadline_earlier"
    assert admin.refusal("contest", "extend", "spring")["code"] == "bad_usage"
    assert "ada: deadline moved" in admin("contest", "log", "spring", "--last", 1)


def test_a_spreadsheet_of_words_gives_the_words_that_run_plays(site, bot):
    Path("w.csv").write_text("level;Word;note\r\nsimple;Orange;yellow\r\nharder;banana;\r\n", encoding="utf-16")
    path = contest_file("sheet", 'words_file = "w.csv"')
    path.write_text(path.read_text().replace("settings.list_size = 10", ""))
    site.admin("contest", "save", path)
    played = [case["secret"] for case in json_of("run", bot, "--words", "w.csv", "--all")["results"]]
    assert site.http.get("/api/v1/contests/sheet/lists/words.txt").text.split() == played == ["orange", "banana"]
    Path("w.csv").write_text("id,word\n1,orange\n2,0range\n")
    assert "w.csv, line 3" in site.admin.refusal("contest", "save", "sheet.toml")["message"]


def test_teams_news_and_an_organisers_acts(site):
    admin, una, vic = site.admin, sign_up(site, "una"), sign_up(site, "vic")
    file = contest_file("club", 'access = "invitation"\nteam_size = 2\nends_at = 2098-01-01T00:00:00Z')
    una("join", "club", admin.json("contest", "save", file)["invitation"])
    admin("contest", "add", "club", "vic")
    code = una.json("team", "name", "club", "[red]Owls")["team_code"]
    assert "una, vic" in vic("team", "join", "club", code)
    assert vic.json("team", "leave", "club")["team"] is None
    assert "una, vic" in admin("contest", "move", "club", "vic", "[red]Owls")
    admin("contest", "move", "club", "vic", "--alone")

    admin("contest", "extend", "club", "2099-01-01T02:00:00+02:00", "--entrant", "[RED]owls")
    assert "2099-01-01 00:00:00 UTC" in una("entry", "club")
    assert admin.json("contest", "extend", "club", "--take-back", "--entrant", "una")["ends_at"] is None
    number = admin.json("contest", "disqualify", "club", "vic", "--reason", "Copied")["id"]
    assert "Copied" in vic("entry", "club")
    assert "Copied" in admin("contest", "entrants", "club")
    assert admin.json("contest", "restore", "club", f"id:{number}")["disqualified"] is None
    assert admin.refusal("contest", "restore", "club", "nobody")["code"] == "unknown_entrant"
    vic("team", "name", "club", "Hawks")
    Path("club.csv").write_text("username,id\nuna,vic\n")
    admin("contest", "roster", "club", "club.csv")
    assert admin.refusal("contest", "disqualify", "club", "vic", "--reason", "x")["code"] == "ambiguous_entrant"

    question = una.json("ask", "club", "Is [b]numpy there?")["id"]
    admin("contest", "answer", "club", question, "Yes")
    admin("contest", "announce", "club", "-", input="Café\r\nQuestion 9\r\n".encode("utf-16"))
    assert "numpy" not in vic("news", "club")
    admin("contest", "answer", "club", question, "Yes", "--public")
    assert {"    Café", "    Question 9", "    Is [b]numpy there?", "    Yes"} <= set(vic("news", "club").splitlines())
    assert una.refusal("ask", "club", "\udcff")["field"] == "text"


def test_pins_results_a_freeze_a_rejudge_and_exports(site, bot):
    admin, pia = site.admin, sign_up(site, "pia")
    rules = "freeze_at = 2000-01-01T00:00:00Z\n[quotas]\nper_day = 2\n"
    admin("contest", "save", contest_file("ice", rules))
    first = pia.json("submit", bot, "--contest", "ice")["id"]
    weak = "def findSecretWord(words, master):\n    print('\x1b[2J')\n"
    bot.write_text(weak)
    assert "no rank on the public board" in pia("submit", bot, "--contest", "ice")
    second = pia.json("status")["id"]
    assert pia.refusal("submit", bot, "--contest", "ice").keys() == {"code", "message", "field", "retry_at"}
    assert pia.json("pin", first)["counted"] == first
    assert pia.json("unpin", "ice")["counted"] == second

    assert "\x1b" not in pia("source", second)
    pia("source", second, "-o", "again.py")
    assert Path("again.py").read_text() == weak
    assert "gave up, cost 20" in pia("cases", second)
    assert "\ufffd[2J" in pia("cases", second)
    compared = pia.json("compare-submissions", first, second)
    assert (compared["games"], compared["losses"], compared["second"]["cost"]) == (5, 0, 20)
    assert compared["sentence"] in pia("compare-submissions", first, second)
    listed = admin.json("contest", "submissions", "ice", "--entrant", "pia")["submissions"]
    assert [each["id"] for each in listed] == [second, first]

    frozen = pia("leaderboard", "ice")
    assert ("frozen" in frozen, "pia" in frozen, "pia" in admin("leaderboard", "ice", "--live")) == (True, False, True)
    assert admin.json("contest", "export", "ice", "json")["file"] == "ice-frozen-standings.json"
    admin("contest", "unfreeze", "ice")
    admin("contest", "export", "ice", "sources", "-o", "out")
    with ZipFile("out") as archive:
        assert weak.encode() in map(archive.read, archive.namelist())
    assert admin.refusal("contest", "export", "ice", "csv", "-o", "out")["code"] == "file_exists"
    admin("contest", "export", "ice", "csv", "-o", "out", "--overwrite")
    assert admin.refusal("contest", "export", "ice", "archive", "-o", "out", "--overwrite")["code"] == "not_final"
    assert "pia" in Path("out").read_text()
    assert not list(Path().glob(".tenguess*"))

    harder = contest_file("ice", "settings.penalty = 30\n" + rules)
    assert admin.refusal("contest", "save", harder)["code"] == "rejudge_needed"
    admin("contest", "rejudge", "start", "ice", "--submission", first, "--reason", "A check", "--no-wait")
    assert admin.json("contest", "rejudge", "drop", "ice")["state"] == "dropped"
    preview = admin("contest", "rejudge", "start", "ice", "--file", harder, "--reason", "Harder")
    assert any("20.000, rank 1" in line and "30.000, rank 1" in line for line in preview.splitlines())
    assert admin.json("contest", "rejudge", "show", "ice")["changed_rules"] == ["settings.penalty"]
    assert admin.refusal("contest", "rejudge", "apply", "ice", "--preview", "other")["code"] == "stale_preview"
    assert "settings.penalty from 20 to 30" in admin("contest", "rejudge", "apply", "ice", *preview.split()[-2:])
    assert pia.json("status")["summary"]["cost"] == 30


def test_copies_are_flagged(site, bot):
    for name in ("tom", "tim"):
        sign_up(site, name)("submit", bot, "--contest", "small", "--no-wait")
    flags = site.wait_for(lambda: "tim" in (told := site.admin("contest", "flags", "small")) and "tom" in told and told)
    assert ("The same source" in flags, ": tom" in flags) == (True, True)


def test_a_rosters_passwords_are_never_lost(site, monkeypatch):
    admin, roster, kept = site.admin, Path("class.csv"), Path("small-passwords.csv")
    importing = "contest", "roster", "small", roster
    roster.write_text("Name,ID\nZoë Li,007\nBo,007\n")
    assert "Row 3" in admin.refusal(*importing)["message"]
    roster.write_text("Name,ID\nZoë Li,007\n")
    assert admin.refusal(*importing, "-o", "no/such.csv")["code"] == "unwritable_file"
    assert admin.refusal(*importing, "-o", roster)["code"] == "file_exists"
    assert admin.json("user", "list", "zoë")["users"] == []

    (zoe,) = admin.json(*importing)["members"]
    (row,) = csv.DictReader(kept.read_text("utf-8-sig").splitlines())
    assert (row["roster_id"], row["password"], kept.stat().st_mode & 0o777) == ("007", zoe["password"], 0o600)
    assert "No password changed" in admin(*importing, "-o", "again.csv")
    assert not Path("again.csv").exists()

    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(rosters, "as_csv", full_disk)
    roster.write_text("Name,ID\nBo,8\n")
    password, username = admin(*importing, "-o", "again.csv").splitlines()[-1].split()
    assert (username, len(password)) == ("bo", len(zoe["password"]))


def test_accounts_and_the_site(site):
    admin, rex = site.admin, sign_up(site, "Rex O'Neil")
    assert rex.refusal("user", "list")["code"] == "admin_only"
    admin("user", "role", "Rex O'Neil", "admin")
    assert rex("user", "list", "rex").split()[-1] == "admin"
    for name in ["..", "a/../ada", "a?b", "a\udcff"]:
        assert admin.refusal("user", "reset-password", name)["code"] == "unknown_user"
    assert rex("site", "signup", "closed") == rex("site", "signup") == "Sign-up is closed.\n"
    first = admin.json("user", "reset-password", "Rex O'Neil")["password"]
    assert rex.refusal("site", "log")["code"] == "bad_token"
    assert "ada: password reset (Rex O'Neil)" in admin("site", "log", "--last", 1)
    on_the_server = run("user", "reset-password", "rex o'neil", "--data", site.settings.data)
    with closing(Database(site.settings)) as database, database.read() as session:
        user = find_user(session, "Rex O'Neil")
        assert check_password(user, on_the_server.stdout.splitlines()[-1]) is user
        with pytest.raises(BadInput):
            check_password(user, first)


def test_the_commands_load_nothing_heavy_until_they_run():
    code = "import sys, judge.cli.main as m; m.app_for(''); print({'httpx', 'pydantic', 'sqlalchemy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
