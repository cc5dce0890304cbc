"""Changing, downloading and deleting one's own account."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from sqlalchemy import select, update

from judge.accounts.users import add_user, check_password, find_user, issue_password
from judge.contests.access import find_contest
from judge.contests.participants import membership
from judge.outcomes import Outcome, Verdict
from judge.schemas.refusals import NotSignedIn
from judge.store.models import Base, Batch, Member, Role, Trial, User
from judge.store.packing import Packed, unpack
from tests.support.cup import bot, refused
from tests.support.forms import be, post
from tests.support.playing import play_all, reject_next, solved
from tests.support.rows import FIRST_FIT

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def leave(cup, who):
    assert cup.web.post("/api/v1/account/delete", json={"name": who}, headers=cup.user(who)).status_code == 204


def rename(cup, who, name):
    return cup.send("PUT", "//account/display-name", who, display_name=name)


def files(cup, path, who):
    with ZipFile(BytesIO(cup.send("GET", path, who).content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def everything(database):
    """All that is stored, as text."""
    with database.read() as session:
        rows = [session.execute(table.select()).all() for table in Base.metadata.sorted_tables]
        packed = select(Batch.format, Batch.costs, Batch.outcomes).where(Batch.outcomes.is_not(None))
        outcomes = [unpack(Packed(*row)) for row in session.execute(packed)]
    return repr(([tuple(row) for table in rows for row in table], outcomes)).lower()


@on_sqlite
def test_a_display_name_passes_for_nobody_else(cup):
    cup.user("bob")
    cup.judged("ada")
    for name in [
        "BOB",
        "b\u200do\ufe0fb",
        "Random",
        "r a n d o m!",
        "\uff52andom",
        "My baseline",
        "Deleted account #1",
    ]:
        assert refused(rename(cup, "ada", name)) == (409, "name_taken", "display_name"), name
    assert refused(rename(cup, "ada", "\u202eada")) == (422, "bad_name", "display_name")
    for name in ["ADA", "Bobby Random"]:
        assert rename(cup, "ada", f" {name} ").json()["display_name"] == cup.board()[0][1] == name


@on_sqlite
def test_a_new_password_needs_the_old_one_and_ends_other_sessions(cup, web, database):
    be(web, database, "ada")
    other = {"Cookie": f"tenguess_session={web.cookies['tenguess_session']}"}
    be(web, database, "ada")
    assert post(web, "/account/password", new_password="the first one").status_code == 303
    assert (web.get("/account").status_code, web.get("/account", headers=other).status_code) == (200, 303)
    with database.write() as session:
        old = issue_password(check_password(find_user(session, "ada"), "the first one"))
    change = "PUT", "//account/password", "ada"
    assert refused(cup.send(*change, new_password="the second")) == (403, "wrong_password", "old_password")
    assert refused(cup.send(*change, old_password=old, new_password="short")) == (422, "bad_password", "new_password")
    assert web.get("/account").status_code == 200
    cup.do(*change, old_password=old, new_password="the second")
    assert web.get("/account").status_code == 303
    assert cup.get("//account", "ada")["name"] == "ada"


@on_sqlite
def test_tokens_through_the_api(cup, web):
    made = cup.do("POST", "//account/tokens", "ada", label="laptop")
    new = {"Authorization": f"Bearer {made['token']}"}
    assert [each["label"] for each in web.get("/api/v1/account/tokens", headers=new).json()["tokens"]] == [
        "laptop",
        "test",
    ]
    assert cup.send("DELETE", f"//account/tokens/{made['id']}", "bob").status_code == 404
    assert len(cup.do("DELETE", f"//account/tokens/{made['id']}", "ada")["tokens"]) == 1
    assert web.get("/api/v1/account", headers=new).status_code == 401


@on_sqlite
def test_the_download_has_hidden_cases_only_after_the_final(cup):
    number = cup.judged("ada", 3, final=4)
    cup.judged("bob")
    cup.do("POST", "/roster", files={"file": ("class.csv", b"username,section,email\nada,B,ada@x.example")})
    cup.do("POST", "/questions", "ada", text="Mine?")
    cup.do("POST", "/questions", "bob", text="His?")
    cup.send("POST", "/trials", "ada", files={"file": ("try.py", FIRST_FIT)}).raise_for_status()
    cup.play()
    folder, early = f"submissions/test/{number}/", files(cup, "//account/data.zip", "ada")
    assert {name for name in early if name.startswith("submissions/")} == {
        folder + name for name in ("source.py", "submission.json", "practice.json")
    }
    assert early[f"{folder}source.py"] == bot(3, final=4)
    assert early[f"trials/{number + 2}/source.py"] == FIRST_FIT
    assert len(json.loads(early[f"trials/{number + 2}/cases.json"])) == 2
    assert json.loads(early[f"{folder}submission.json"])["provisional"]["cost"] == 3
    assert [each["text"] for each in json.loads(early["questions.json"])] == ["Mine?"]
    [membership] = json.loads(early["memberships.json"])
    assert [membership[name] for name in ("counted", "section", "email")] == [number, "B", "ada@x.example"]
    cup.close()
    cup.settle()
    late = files(cup, "//account/data.zip", "ada")
    assert [case["cost"] for case in json.loads(late[f"{folder}final.json"])] == [4] * 8


def test_deletion_leaves_the_results_and_no_trace_of_the_person(cup, database):
    marked = {"file": ("zelda.py", b"# by zelda\n" + FIRST_FIT)}
    cup.set(team_size=2)
    rename(cup, "zelda", "Princess Zelda")
    cup.do("PUT", "/entry/team", "zelda", name="Zelda's own")
    cup.send("POST", "/submissions", "zelda", files=marked, headers={"Idempotency-Key": "zelda"})
    reject_next(database, "line 1: zelda")
    cup.send("POST", "/submissions", "zelda", files=marked)
    play_all(database, [Outcome(Verdict.CRASHED, 20, (), "zelda", "zelda"), solved(2)])
    waiting = cup.send("POST", "/submissions", "zelda", files=marked).json()["id"]
    in_play = cup.lease()
    cup.send("POST", "/trials", "zelda", files=marked).raise_for_status()
    cup.do("POST", "/questions", "zelda", text="Zelda asks.")
    cup.do("POST", f"/entrants/{cup.entrant('zelda')}/disqualify", reason="Zelda copied.")
    cup.do("POST", f"/entrants/{cup.entrant('zelda')}/restore")
    with database.write() as session:
        listed = {"roster_name": "Zelda Z", "roster_id": "zelda-1", "section": "Zelda's", "email": "zelda@x.example"}
        session.execute(update(Member).values(listed))
        stale = find_user(session, "zelda")
    assert refused(cup.send("POST", "//account/delete", "zelda", name="link")) == (403, "wrong_name", "name")
    assert everything(database).count("zelda") > 20

    leave(cup, "zelda")
    assert "zelda" not in everything(database)
    assert cup.board() == [(1, f"Deleted account #{stale.id}", 11)]
    assert cup.submission(waiting)["status"] == "cancelled"
    assert not cup.finish(in_play)
    assert cup.lease() is None
    assert cup.send("GET", "//account", "zelda").status_code == 401
    assert refused(cup.send("GET", f"//submissions/{waiting}/source"))[:2] == (403, "hidden_source")
    assert list(files(cup, "/sources.zip", "root")) == ["index.csv"]
    assert [each["name"] for each in cup.get("//users")["users"]] == ["root"]
    assert cup.send("POST", f"//users/deleted %23{stale.id}/reset-password").status_code == 404
    with database.write() as session:
        assert session.scalar(select(Trial)) is None
        assert add_user(session, "zelda").id != stale.id
        with pytest.raises(NotSignedIn):  # A request that was let in just before.
            membership.enrol(session, find_contest(session, "test"), stale)


@on_sqlite
def test_a_team_goes_on_until_its_last_member_leaves(cup, database):
    cup.set(team_size=2)
    code = cup.do("PUT", "/entry/team", "zelda", name="Hyrule")["team_code"]
    cup.do("POST", "/entry/team/join", "link", code=code)
    number = cup.send("POST", "/submissions", "zelda", files={"file": ("zelda.py", bot(3))}).json()["id"]
    leave(cup, "zelda")
    cup.play()
    assert "zelda" not in everything(database)
    assert cup.board() == [(1, "Hyrule", 3)]
    assert cup.send("GET", f"//submissions/{number}/source", "link").content == bot(3)
    assert cup.get("/entry", "link")["members"] == ["link"]
    assert cup.send("POST", "/entry/team/join", "eve", code=code).status_code == 404
    leave(cup, "link")
    assert "hyrule" not in everything(database)
    assert "findsecretword" not in everything(database)


@on_sqlite
def test_a_final_goes_on_without_a_deleted_bot_and_its_source_leaves_the_archive(cup):
    cup.set(open_sources=True)
    numbers = {who: cup.judged(who, cost) for who, cost in [("early", 2), ("during", 3), ("after", 4), ("stays", 5)]}
    leave(cup, "early")
    cup.close()
    cup.advance()
    leave(cup, "during")
    cup.settle()
    assert (cup.state(), [cost for *_, cost in cup.board()]) == ("final", [4, 5, None, None])
    assert f"submissions/{numbers['after']}/source.py" in files(cup, "/archive.zip", None)
    leave(cup, "after")
    assert list(cup.web.app.state.backend.scratch().glob("test.*")) == []
    sources = [name for name in files(cup, "/archive.zip", None) if "source" in name]
    assert sources == [f"submissions/{numbers['stays']}/source.py"]
    assert [cost for *_, cost in cup.board()] == [4, 5, None, None]


@on_sqlite
def test_a_rejudge_keeps_a_deleted_bots_result_unless_the_rules_change(cup):
    for who, cost in [("before", 2), ("during", 3), ("stays", 4)]:
        cup.judged(who, cost)
    leave(cup, "before")
    cup.do("POST", "/rejudge", reason="Again.")
    leave(cup, "during")
    cup.settle(extra=1)
    cup.do("POST", "/rejudge/apply")
    assert [cost for *_, cost in cup.board()] == [2, 3, 5]
    cup.do("POST", "/rejudge", reason="More.", contest=cup.get("/spec") | {"provisional_games": 20})
    cup.settle()
    cup.do("POST", "/rejudge/apply")
    assert cup.board() == [(1, "stays", 4)]


@on_sqlite
def test_the_last_admin_stays_and_an_organisers_contests_go_to_the_admins(cup, database):
    assert refused(cup.send("POST", "//account/delete", name="root"))[:2] == (409, "last_admin")
    cup.user("olga", Role.ORGANISER)
    with database.write() as session:
        olga = session.scalar(select(User).where(User.name == "olga"))
        password = issue_password(olga)
    cup.set(organiser_id=olga.id)
    cup.do("POST", "/announcements", "olga", text="Welcome.")
    assert refused(cup.send("POST", "//account/delete", "olga", name="olga")) == (403, "wrong_password", "password")
    assert cup.send("POST", "//account/delete", "olga", password=password).status_code == 204
    assert "olga" not in everything(database)
    assert (cup.news(), cup.get()["manager"]) == (["Welcome."], True)
