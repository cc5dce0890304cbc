"""A contest from its file to final standings that anyone can check."""

import json
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from io import BytesIO
from zipfile import ZipFile

import pytest

from judge.accounts.tokens import issue_token
from judge.accounts.users import add_user
from judge.cli.admin.contest_file import read_contest_file
from judge.contests.config.creation import create_contest
from judge.contests.config.spec import draft_contest
from judge.contests.participants.membership import enrol
from judge.contests.submissions.enqueue import Upload, check_upload
from judge.scheduling.enqueue import start_judging
from submissions.intake.entry import EntryLimits
from tests.support.commands import Person, run, sign_up
from tests.support.in_process import json_of
from tests.support.rows import FIRST_FIT
from tests.support.servers import Running, Site

CUP = """\
slug = "cup"
title = "The Cup"
game = "guess-the-word"
ends_at = 2099-01-01T00:00:00Z
practice_games = 2
provisional_games = 10
final_games = 40

[settings]
list_size = 20
"""
RANDOM = b"import random\n" + FIRST_FIT.replace(b"words[0]", b"random.choice(words)")
ONE_GUESS = b"def findSecretWord(words, master):\n    master.guess(words[0])\n"


@pytest.fixture
def quick(server_settings, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name, source in {"random.py": RANDOM, "fit.py": FIRST_FIT, "weak.py": ONE_GUESS}.items():
        (tmp_path / name).write_bytes(source)
    (tmp_path / "cup.toml").write_text(CUP)
    return server_settings.model_copy(update={"games": ",", "grace_seconds": 0, "sweep_seconds": 0.3})


def bring_deadline_forward(organiser, seconds):
    """If a busy machine lets the new deadline pass before the site hears of it, a later one is tried."""
    for attempt in range(10):
        deadline = datetime.now(UTC) + timedelta(seconds=seconds * 2**attempt)
        here = "--url", organiser.url, "--token", organiser.token
        moved = run("contest", "extend", "cup", deadline.isoformat(), "--shorten", *here)
        if moved.exit_code == 0:
            return deadline
        assert "in the future" in moved.output
    pytest.fail("The deadline could not be moved.")


def wait_for_state(site, state):
    return site.wait_for(lambda: (found := site.http.get("/api/v1/contests/cup").json())["state"] == state and found)


def verified(*arguments, status=0):
    done = run("verify", *arguments, "--json")
    assert done.exit_code == status, done.output
    return json.loads(done.stdout)


def failures_after(member, change):
    """What `verify` finds once `change` has altered the first line of outcomes, or the JSON, in this member."""
    with ZipFile("cup.zip") as original, ZipFile("altered.zip", "w") as altered:
        for name in original.namelist():
            content = original.read(name)
            if name == member:
                first, *rest = content.splitlines() if name.endswith(".jsonl") else [content]
                change(value := json.loads(first))
                content = b"\n".join([json.dumps(value).encode(), *rest])
            altered.writestr(name, content)
    return verified("altered.zip", status=1)["failures"]


@pytest.mark.parametrize("backend", ["postgresql"])
def test_a_contest_from_opening_to_final(quick, tmp_path):
    # The worker is started apart, so that the test decides what is judged before the deadline.
    with Site(quick.model_copy(update={"workers": 0}), tmp_path) as site:
        organiser = sign_up(site, "olga", "--organiser")
        ada, bob, cy = (sign_up(site, name) for name in ("ada", "bob", "cy"))
        created = organiser.json("contest", "save", "cup.toml")
        assert (created["state"], created["key"]) == ("open", None)
        assert "No worker that runs python is online" in ada("submit", "fit.py", "--contest", "cup", "--no-wait")
        ada("cancel", ada.json("status")["id"])
        assert ada.json("status", status=1)["status"] == "cancelled"

        with Running(quick, tmp_path, "worker"):
            adas = ada.json("submit", "random.py", "--contest", "cup")["id"]
            bob("submit", "fit.py", "--contest", "cup")
            bobs = bob.json("submit", "weak.py", "--contest", "cup")["id"]
            site.wait_for(lambda: len(site.http.get("/api/v1/contests/cup/leaderboard").json()["rows"]) == 6)
        assert verified(f"{site.url}/contests/cup", status=2)["error"]["code"] == "not_final"

        cys = cy.json("submit", "fit.py", "--contest", "cup", "--no-wait")["id"]
        bring_deadline_forward(organiser, 0.3)
        assert wait_for_state(site, "judging")["key"] is None
        assert cy.json("status", cys)["status"] == "queued"
        assert bob.refusal("submit", "fit.py", "--contest", "cup")["code"] == "contest_closed"

        with Running(quick, tmp_path, "worker"):
            final = wait_for_state(site, "final")
        assert sha256(bytes.fromhex(final["key"])).hexdigest() == created["key_sha256"]
        board = ada.json("leaderboard", "cup")
        rows = {row["name"]: row for row in board["rows"] if not row["baseline"]}
        assert {name: row["submission"] for name, row in rows.items()} == {"ada": adas, "bob": bobs, "cy": cys}
        assert (board["set"], {row["games"] for row in board["rows"]}) == ("final", {40})
        assert (rows["bob"]["rank"], rows["bob"]["rank_range"]) == (3, [3, 3])
        assert "The Cup: final standings" in ada("leaderboard", "cup")
        assert "The Cup (final): provisional standings" in ada("leaderboard", "cup", "--provisional")
        assert f"Final: score {rows['cy']['score']:.3f}" in cy("status")

        stored = bob.json("cases", adas, "--set", "final", "--count", 40)["cases"]
        assert verified(f"{site.url}/contests/cup", "--key-sha256", created["key_sha256"])["verified"]
        bob("contest", "export", "cup", "archive", "-o", "cup.zip")
        replayed = json_of("run", "random.py", "--contest", f"{site.url}/contests/cup")
        assert site.stop() == 0
        assert "Traceback" not in site.output()

    fields = "secret", "verdict", "cost", "moves"
    assert [[case[name] for name in fields] for case in replayed["results"]] == [
        [case[name] for name in fields] for case in stored
    ]
    assert replayed["summary"]["cost"] == pytest.approx(rows["ada"]["cost"])
    assert verified("cup.zip", "--key-sha256", created["key_sha256"])["outcomes"] == 7 * (10 + 40)

    def other_reply(outcome):
        outcome["moves"][0][1] = (outcome["moves"][0][1] + 1) % 6

    def better_score(board):
        next(row for row in board["rows"] if row["name"] == "bob")["cost"] -= 0.5

    reply = failures_after(f"submissions/{adas}/final.jsonl", other_reply)[0]
    assert reply["where"] == {"entrant": "ada", "submission": adas, "set": "final", "case": 0, "move": 1}
    (score,) = failures_after("leaderboard-final.json", better_score)
    assert (score["where"]["entrant"], score["where"]["set"], score["field"]) == ("bob", "final", "cost")
    (key,) = failures_after("terms.json", lambda terms: terms.update(key="00" * 32))
    assert "key" in key["field"]
    assert created["key_sha256"] in key["message"]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_final_is_played_though_the_server_was_down_at_the_deadline(quick, database, tmp_path):
    # What a site leaves behind when it is stopped with an upload waiting.
    with database.write() as session:
        contest = create_contest(session, draft_contest(read_contest_file(tmp_path / "cup.toml")))
        ada = add_user(session, "ada")
        token, entrant = issue_token(session, ada, "test"), enrol(session, contest, ada).entrant
        upload = check_upload(contest, Upload(BytesIO(RANDOM), "random.py"), EntryLimits()).submission(
            datetime.now(UTC)
        )
        upload.entrant, upload.user_id = entrant, ada.id
        start_judging(session, upload)
        contest.ends_at = datetime.now(UTC)

    with Site(quick, tmp_path) as site:
        wait_for_state(site, "final")
        result = Person(site.url, token).json("status")
        assert (result["rank"], result["final"]["games"]) == (1, 40)
        assert verified(f"{site.url}/contests/cup")["verified"]
