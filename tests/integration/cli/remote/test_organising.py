"""The organisers' and admins' commands."""

import csv
import errno
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

from judge.accounts.users import check_password, find_user
from judge.cli.admin import rosters
from judge.errors import BadInput
from judge.store.database import Database
from tests.support.commands import refusal, run, sign_up
from tests.support.in_process import json_of

TINY = "practice_games = 1\nprovisional_games = 5\n"


def contest_file(slug, rest=""):
    path = Path(f"{slug}.toml")
    path.write_text(f'slug = "{slug}"\ntitle = "A cup"\ngame = "guess-the-word"\n{TINY}settings.list_size = 10\n{rest}')
    return path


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
