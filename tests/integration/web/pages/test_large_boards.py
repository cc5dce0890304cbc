from contextlib import closing
from datetime import timedelta

import pytest

from judge.contests import access
from judge.contests.leaderboard.history import history
from judge.contests.leaderboard.selection import View
from judge.contests.leaderboard.snapshot import leaderboard
from judge.store.models import User, utc_now
from judge.web import boards
from tests.benchmarks.crowds import add_crowd
from tests.support.playing import statements
from tests.support.rows import add_contest
from tests.support.waiting import wait_for

pytestmark = pytest.mark.parametrize("backend", ["sqlite"])


@pytest.fixture
def served(database, monkeypatch):
    """Asks for a board of three, which counts as large."""
    monkeypatch.setattr(boards, "LARGE", 2)
    monkeypatch.setattr(boards, "STALE_SECONDS", 3600)
    add_crowd(database, add_contest(database), 3)
    with closing(boards.Boards(database)) as kept:

        def serve(frozen_at=None):
            with database.read() as session:
                return kept.serve(session, View(access.find_contest(session, "test"), frozen_at))

        yield serve


def test_a_large_board_follows_changes_outside_the_request(database, served, monkeypatch):
    monkeypatch.setattr(boards, "REFRESH_SECONDS", 0.02)
    assert len(served().board.rows) == 3
    add_crowd(database, 1, 1)
    with database.write() as session:
        session.get_one(User, 1).display_name = "Renamed"
    wait_for(lambda: "Renamed" in {row.name for row in served().board.rows})
    with database.read() as session:
        assert (
            served().json()
            == leaderboard(session, View(access.find_contest(session, "test"))).model_dump_json().encode()
        )


def test_history_leaves_out_a_leader_that_its_snapshot_does_not_have(database, served):
    known, *_ = rows = served().board.rows
    with database.read() as session:
        view = View(access.find_contest(session, "test"))
        trails = history(session, view, [known.model_copy(update={"entrant": 99, "submission": 99}), *rows]).leaders
    assert [trail.entrant for trail in trails] == [row.entrant for row in rows]


def test_a_kept_board_costs_no_query_and_is_never_served_past_a_freeze_or_its_age(database, served, monkeypatch):
    monkeypatch.setattr(boards, "REFRESH_SECONDS", 3600)
    served()
    add_crowd(database, 1, 1)
    with statements(database) as seen:
        assert len(served().board.rows) == 3
    assert not [each for each in seen if "evaluations" in str(each)]
    assert served(utc_now() - timedelta(hours=1)).board.rows == []
    later = boards.time.monotonic() + 4000
    monkeypatch.setattr(boards.time, "monotonic", lambda: later)
    assert len(served().board.rows) == 4
