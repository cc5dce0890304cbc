import stat
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError, IntegrityError, StatementError

from judge.games import Limits, Rules
from judge.store.models import Contest, Entrant, Submission, User, name_key
from tests.support.rows import KEY, SMALL, add_contest, add_entrant, add_submission


def test_a_contest_comes_back_as_it_was_stored(database):
    rules, limits = Rules(limit=6, words=("añejos", "ψυχή")), Limits(average_seconds=0.1 + 0.2)
    start = datetime(2030, 1, 1, 9, 30, 0, 123456, tzinfo=timezone(timedelta(hours=-8)))
    contest_id = add_contest(database, rules=rules, limits=limits, starts_at=start)
    with database.read() as session:
        contest = session.get_one(Contest, contest_id)
    assert (contest.key, contest.rules, contest.limits, contest.sizes) == (KEY, rules, limits, SMALL)
    assert (contest.starts_at, contest.starts_at.tzinfo, contest.ends_at) == (start, UTC, None)


def test_a_time_without_a_zone_is_refused_and_the_error_holds_no_key(database):
    with pytest.raises(StatementError, match="needs a zone") as refusal:
        add_contest(database, key=b"k" * 32, ends_at=datetime.fromisoformat("2030-01-01T00:00"))
    assert "kkkk" not in str(refusal.value)


def test_any_text_and_any_source_can_be_stored(database):
    source, text = bytes(range(256)), "a\0b\udc80"
    submission_id = add_submission(database, add_entrant(database, add_contest(database), "ada"), source)
    with database.write() as session:
        submission = session.get_one(Submission, submission_id)
        submission.filename, submission.notes = text, [text]
    with database.read() as session:
        submission = session.scalars(select(Submission).where(Submission.filename == text)).one()
        assert (submission.source, submission.source_bytes) == (source, 256)
        assert (submission.filename, submission.notes) == ("a\ufffdb\ufffd", [text])


def test_names_are_unique_whatever_their_case(database):
    with database.write() as session:
        session.add(User(name="Émile", display_name=""))
    with pytest.raises(IntegrityError), database.write() as session:
        session.add(User(name="éMILE", display_name=""))
    with database.read() as session:
        assert session.scalar(select(User.name).where(User.name_key == name_key("E\u0301MILE"))) == "Émile"


def test_references_are_enforced(database):
    with pytest.raises(IntegrityError), database.write() as session:
        session.add(Entrant(contest_id=404, baseline="lost"))


def test_a_block_that_raises_writes_nothing(database):
    def add_and_fail():
        with database.write() as session:
            session.add(User(name="ada", display_name=""))
            session.flush()
            raise KeyError

    with pytest.raises(KeyError):
        add_and_fail()
    with database.read() as session:
        assert session.scalar(select(User)) is None


def test_a_reader_keeps_its_snapshot_holds_up_no_writer_and_cannot_write(database):
    with database.read() as reader:
        assert reader.scalar(select(func.count(Contest.id))) == 0
        add_contest(database)
        assert reader.scalar(select(func.count(Contest.id))) == 0
        reader.add(User(name="ada", display_name=""))
        with pytest.raises(DBAPIError, match=r"read-?only"):
            reader.flush()
    add_contest(database, "second")
    add_contest(database, "third")


def test_writers_that_read_first_lose_no_update(database):
    contest_id = add_contest(database, game_version=0)

    def increment(_):
        with database.write() as session:
            session.get_one(Contest, contest_id, with_for_update=True).game_version += 1

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(increment, range(30)))
    with database.read() as session:
        assert session.get_one(Contest, contest_id).game_version == 30


def test_the_id_of_a_deleted_row_is_not_used_again(database):
    first = add_contest(database)
    with database.write() as session:
        session.delete(session.get_one(Contest, first))
    assert add_contest(database) > first


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_data_folder_is_closed_to_other_users(settings, request):
    settings.data.mkdir(mode=0o755)
    request.getfixturevalue("database")
    assert stat.S_IMODE(settings.data.stat().st_mode) == 0o700
