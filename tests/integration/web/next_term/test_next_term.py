"""Cloning, archiving and deleting a contest, and an admin's deletion of an account."""

from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select, true

from judge.contests.config.creation import open_default_contests
from judge.contests.leaderboard.snapshot import store_snapshots
from judge.contests.privacy.contest_deletion import rows_under
from judge.scheduling.completion import store_rejection
from judge.store.models import Base, Role, utc_now
from tests.support.cup import Cup, bot, refused, soon
from tests.support.entries import zipped
from tests.support.forms import alert, be, form_of

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
START = "2100-09-01T08:00:00Z"
SITE_TABLES = {
    *("users", "tokens", "identities", "site", "sent_forms", "deleted_contests"),
    *("files", "shares", "site_processes", "work_counts", "workers"),
}
"""Those whose rows outlive a contest."""


def opened(cup, slug, who="root", **fields):
    small = {"practice_games": 2, "provisional_games": 4, "final_games": 4, "settings": {"list_size": 10}}
    cup.do("POST", "//contests", who, slug=slug, title="Autumn", game="guess-the-word", **small | fields)
    return Cup(cup.web, cup.database, slug)


def slugs(cup, query=""):
    return [each["slug"] for each in cup.get(f"//contests{query}")["contests"]]


@on_sqlite
def test_a_clone_has_the_description_with_its_times_moved_and_nothing_else(cup):
    old = opened(cup, "old", access="invitation", team_size=2, statement="![x](a.png)", quotas={"per_day": 3})
    old.do("POST", "/attachments", files={"file": ("a.png", b"picture")})
    old.user("ada")
    old.do("POST", "/entrants", username="ada")
    began = datetime(2001, 2, 3, tzinfo=UTC)
    old.set(starts_at=began, freeze_at=began + timedelta(days=6), ends_at=began + timedelta(days=7, hours=10))
    made, new = old.do("POST", "/clone", slug="new", starts_at=START), Cup(cup.web, cup.database, "new")
    times = {"starts_at": START, "freeze_at": "2100-09-07T08:00:00Z", "ends_at": "2100-09-08T18:00:00Z"}
    assert new.get("/spec") == old.get("/spec") | times | {"slug": "new"}
    assert made["state"] == "upcoming"
    assert made["key_sha256"] != old.get()["key_sha256"]
    assert new.get("/invitation") != old.get("/invitation")
    assert "ada" not in new.send("GET", "/entrants").text
    old.do("POST", "/delete", confirm="old")
    assert new.send("GET", "/attachments/a.png").content == b"picture"


@on_sqlite
def test_without_a_start_the_times_count_from_the_contests_creation(cup):
    cup.set(created_at=datetime(2001, 2, 3, 10, 23, 45, tzinfo=UTC), ends_at=datetime(2001, 2, 10, 18, tzinfo=UTC))
    made = cup.do("POST", "/clone", slug="new", title="Spring", starts_at=START)
    assert (made["title"], made["ends_at"]) == ("Spring", "2100-09-08T16:00:00Z")


@on_sqlite
def test_a_refused_clone_makes_nothing(cup):
    assert refused(cup.send("POST", "/clone", slug="new")) == (422, "bad_field", "starts_at")
    assert refused(cup.send("POST", "/clone", slug="new", starts_at=soon(days=-1))) == (422, "bad_field", "starts_at")
    assert refused(cup.send("POST", "/clone", slug="test", starts_at=START)) == (409, "slug_taken", "slug")
    cup.set(ends_at=datetime(8000, 1, 1, tzinfo=UTC))
    assert refused(cup.send("POST", "/clone", slug="new", starts_at="8000-01-01T00:00:00Z"))[2] == "starts_at"
    assert slugs(cup) == ["test"]


@on_sqlite
def test_an_archived_contest_is_unlisted_and_read_only_until_it_is_brought_back(web, cup, database):
    cup.edit(team_size=2)
    first, waiting = cup.judged("ada"), cup.submit("bob")
    assert cup.do("POST", "/archive")["archived"]
    assert (slugs(cup), slugs(cup, "?archived=true")) == ([], ["test"])
    assert "/contests/test" not in web.get("/").text
    assert "/contests/test" in web.get("/archived").text
    for response in (
        cup.upload("ada"),
        cup.send("POST", "/trials", "ada", files={"file": ("bot.py", bot(5))}),
        cup.send("PUT", "/entry/pin", "ada", submission=first),
        cup.send("PUT", "/entry/team", "ada", name="Owls"),
        cup.send("POST", "/questions", "ada", text="Why?"),
        cup.send("POST", "/join", "cy", code="any"),
        cup.send("POST", "/rounds"),
    ):
        assert refused(response)[:2] == (409, "archived")
    cup.set(round_ends_at=utc_now())
    cup.settle()
    assert (cup.get()["round"], cup.submission(waiting)["status"], len(cup.board())) == (1, "judged", 2)
    be(web, database, "root")
    for page in ("", "/leaderboard", "/leaderboard/projector", "/news", "/submissions", "/organise"):
        assert web.get(f"/contests/test{page}").status_code == 200

    assert datetime.fromisoformat(cup.do("POST", "/unarchive")["round_ends_at"]) > utc_now() + timedelta(hours=23)
    assert (cup.upload("ada").status_code, slugs(cup)) == (202, ["test"])
    assert cup.acts()[-2:] == ["contest_archived", "contest_unarchived"]


@on_sqlite
def test_with_a_deadline_it_is_archived_only_after_the_final(cup):
    cup.judged("ada")
    cup.set(ends_at=utc_now() + timedelta(days=1))
    assert refused(cup.send("POST", "/archive"))[:2] == (409, "not_final")
    cup.close()
    assert refused(cup.send("POST", "/archive"))[:2] == (409, "not_final")
    cup.settle()
    assert cup.do("POST", "/archive")["state"] == "final"
    assert cup.send("GET", "/archive.zip", None).status_code == 200


def test_every_table_either_goes_with_a_contest_or_is_known_to_outlive_it():
    assert {table.name for table in rows_under({"contests": true()})} == set(Base.metadata.tables) - SITE_TABLES


def counts(database):
    tables = [table for name, table in Base.metadata.tables.items() if name not in SITE_TABLES - {"files"}]
    with database.read() as session:
        return {table.name: session.scalar(select(func.count()).select_from(table)) for table in tables}


def test_deleting_removes_all_of_a_busy_contest_and_nothing_of_another(cup, database, settings):
    cup.judged("ada")
    store_snapshots(database)
    board, before = cup.board(), counts(database)
    old = opened(cup, "old")
    old.do("POST", "/attachments", files={"file": ("a.png", b"picture")})
    old.do("POST", "/submissions", "ada", files={"file": ("bot.zip", zipped({"main.py": bot(4), "data.txt": "own"}))})
    old.do("POST", "/trials", "ada", files={"file": ("bot.py", bot(3))})
    old.do("POST", "/questions", "ada", text="Why?")
    old.do("POST", "/announcements", text="Hello")
    old.play()
    old.end_round()
    assert old.send("GET", "/archive.zip").is_success
    old.do("POST", "/rejudge", reason="Again.")
    store_snapshots(database)
    held, old_board = old.lease(), old.board()

    assert refused(old.send("POST", "/delete", confirm="test")) == (409, "not_confirmed", "confirm")
    assert old.do("POST", "/delete", confirm="old") == {"deleted": "old"}
    with database.write() as session:
        assert not store_rejection(session, held.lease, "Too late.")
    assert (old.lease(), cup.board()) == (None, board)
    assert counts(database) == before | {"acts": before["acts"] + 1}
    assert list(settings.data.glob("exports/old.*")) == []
    assert [cup.get("//log")["acts"][0][each] for each in ("act", "detail")] == ["contest_deleted", "Autumn (old)"]
    assert old_board
    assert opened(cup, "old").board() == []


@on_sqlite
def test_a_deleted_default_contest_stays_deleted(cup, database):
    for expected in (["test", "mastermind"], ["test"]):
        with database.write() as session:
            open_default_contests(session, ["mastermind"])
        assert slugs(cup) == expected
        cup.send("POST", "//contests/mastermind/delete", confirm="mastermind")


@on_sqlite
def test_an_old_tab_does_not_delete_the_next_contest_with_that_slug(web, cup, database):
    cup.user("root")
    be(web, database, "root")
    form = form_of(web.get("/contests/test/organise/next-term"), "/contests/test/organise/delete")
    cup.do("POST", "/delete", confirm="test")
    opened(cup, "test")
    assert alert(form.send(web, confirm="test"))[0] == 409
    assert slugs(cup) == ["test"]


def test_an_admin_deletes_another_account(cup):
    cup.user("olga", Role.ORGANISER)
    submission = cup.judged("ada")
    assert refused(cup.send("POST", "//users/ada/delete", "olga", confirm="ada"))[0] == 403
    assert refused(cup.send("POST", "//users/ada/delete", confirm="olga")) == (409, "not_confirmed", "confirm")
    assert refused(cup.send("POST", "//users/root/delete", confirm="root"))[:2] == (409, "own_account")
    assert cup.do("POST", "//users/ada/delete", confirm="Ada") == {"deleted": "ada"}
    assert cup.send("GET", "//account", "ada").status_code == 401
    assert cup.send("GET", f"//submissions/{submission}/source").status_code == 403
    assert cup.board()[0][1].startswith("Deleted account")
    event = cup.get("//log")["acts"][0]
    assert (event["actor"], event["act"], event["subject"][:9]) == ("root", "account_deleted", "deleted #")
    assert refused(cup.send("POST", "//users/ada/delete", confirm="ada"))[0] == 404
