"""Revisions, and the snapshots that are stored for them."""

import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import delete, select, update

from judge.contests import access
from judge.contests.leaderboard import snapshot
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import build_snapshot, leaderboard, ready_rows, snapshot_of, store_snapshots
from judge.games import CaseSet
from judge.store.backups.dump import back_up
from judge.store.backups.restore import restore
from judge.store.models import Contest, Entrant, Evaluation, Member, Role, Status, Submission, User, utc_now
from judge.store.models.snapshots import ContestRevision, StoredSnapshot
from tests.support.playing import play_all, play_batch, solved, statements
from tests.support.rows import add_contest, add_entrant, add_submission


@pytest.fixture(autouse=True)
def two_entrants(database):
    add_contest(database)
    add_contest(database, "other")
    enter(database, "amy", 4)
    enter(database, "bob", 5)


@pytest.fixture
def long(monkeypatch):
    monkeypatch.setattr(snapshot, "MAX_AWAITED_ROWS", 1)


def enter(database, name, cost):
    add_submission(database, add_entrant(database, 1, name))
    play_all(database, [solved(cost)])


def revision(database, contest=1):
    with database.read() as session:
        return session.get_one(ContestRevision, contest).revision


def change(database, model, **values):
    with database.write() as session:
        row = session.get_one(model, 1)
        for name, value in values.items():
            setattr(row, name, value)


def public(session):
    return View.public(access.find_contest(session, "test"))


def names(database, read=lambda *asked: snapshot_of(*asked).rows):
    with database.read() as session:
        return [row.name for row in read(session, public(session))]


def test_every_write_that_a_board_shows_raises_the_revision_of_its_contest_alone(database):
    other, seen = revision(database, 2), [revision(database)]
    for model, values in [
        (User, {"display_name": "ann"}),
        (User, {"role": Role.ADMIN}),
        (Member, {"entrant_id": 2}),
        (Submission, {"pinned": True}),
        (Submission, {"status": Status.CANCELLED}),
        (Entrant, {"team": "pair"}),
        (Entrant, {"disqualified": "Copied."}),
        (Entrant, {"removed_at": utc_now()}),
        (Contest, {"freeze_at": utc_now()}),
    ]:
        change(database, model, **values)
        seen.append(revision(database))
    for statement in (
        update(Evaluation).where(Evaluation.submission_id == 2).values(live=False),
        update(User).values(display_name="all"),
        delete(Member).where(Member.user_id == 2),
    ):
        with database.write() as session:
            session.execute(statement)
        seen.append(revision(database))
    assert seen == sorted(set(seen))
    assert revision(database, 2) == other


def test_an_upload_and_its_batches_leave_the_revision_alone_until_the_last(database):
    before = revision(database)
    add_submission(database, add_entrant(database, 1, "cat"))
    change(database, User, password_hash="new")
    for _ in range(3):
        assert play_batch(database, [solved(3)])
    assert revision(database) == before
    assert play_batch(database, [solved(3)])
    assert revision(database) > before
    assert names(database) == ["cat", "amy", "bob"]


@pytest.mark.parametrize("backend", ["postgresql"])
def test_a_result_and_its_snapshot_are_stored_while_the_contest_is_locked(database):
    add_submission(database, add_entrant(database, 1, "cat"))
    with ThreadPoolExecutor(1) as worker, database.write() as upload:
        access.find_contest(upload, "test", "shared")
        worker.submit(play_all, database, [solved(3)]).result(timeout=20)
        worker.submit(store_snapshots, database).result(timeout=20)
    assert names(database) == ["cat", "amy", "bob"]


def test_a_stored_snapshot_is_the_built_one_and_is_read_without_any_result(database):
    store_snapshots(database)
    with database.read() as session:
        view = public(session)
        with statements(database) as seen:
            stored = snapshot_of(session, view)
        assert not [each for each in seen if "evaluations" in each]
        assert stored.model_dump_json() == build_snapshot(session, view, CaseSet.PROVISIONAL).model_dump_json()
    with statements(database) as seen:
        store_snapshots(database)
    assert len(seen) == 1


def test_a_short_board_is_current_without_the_sweeper(database):
    store_snapshots(database)
    enter(database, "cat", 3)
    assert names(database) == names(database, ready_rows) == ["cat", "amy", "bob"]


def test_a_long_board_follows_the_sweeper_but_an_export_is_current(database, long):
    store_snapshots(database)
    enter(database, "cat", 3)
    change(database, User, display_name="ann")
    assert names(database) == ["amy", "bob"]
    assert names(database, lambda *asked: leaderboard(*asked).rows) == ["cat", "ann", "bob"]
    store_snapshots(database)
    assert names(database) == ["cat", "ann", "bob"]


def test_a_long_board_is_never_served_across_a_change_of_its_freeze(database, long):
    between = utc_now()
    enter(database, "cat", 3)
    change(database, Contest, freeze_at=utc_now())
    store_snapshots(database)
    change(database, Contest, freeze_at=between)
    assert names(database, ready_rows) == []
    assert names(database) == ["amy", "bob"]
    change(database, Contest, freeze_at=between - timedelta(hours=1))
    assert names(database) == []
    change(database, Contest, unfrozen_at=utc_now())
    assert names(database) == ["cat", "amy", "bob"]


def test_a_write_sees_its_own_change_and_a_rollback_leaves_no_trace(database):
    store_snapshots(database)
    with database.write() as session:
        session.get_one(User, 1).display_name = "ann"
        assert [row.name for row in snapshot_of(session, public(session)).rows] == ["ann", "bob"]
        session.rollback()
    assert names(database) == ["amy", "bob"]


def test_a_snapshot_of_another_format_is_built_again(database):
    store_snapshots(database)
    with database.write() as session:
        session.execute(update(StoredSnapshot).values(format=0, content=b"unreadable"))
    assert names(database) == ["amy", "bob"]
    store_snapshots(database)
    with database.read() as session:
        assert set(session.scalars(select(StoredSnapshot.format))) == {snapshot.FORMAT}


def test_a_restore_brings_back_no_snapshot_and_no_revision(settings, database, long):
    change(database, User, role=Role.ADMIN)
    store_snapshots(database)
    back_up(database, backup := io.BytesIO())
    assert names(database) == ["amy", "bob"]
    change(database, User, role=Role.ENTRANT)
    enter(database, "cat", 3)
    before = revision(database)
    restore(settings, backup, replace=True)
    assert revision(database) > before
    with database.read() as session:
        rows = snapshot_of(session, public(session)).rows
    assert [(row.name, row.organiser) for row in rows] == [("amy", False), ("bob", False)]
