import gc
import gzip
import io
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256
from random import Random

import pytest
from sqlalchemy import delete, event, func, select, text, update

from judge.errors import BadInput
from judge.scheduling.completion import store_rejection
from judge.scheduling.leases import lease_next, renew
from judge.scheduling.workers import record_heartbeat
from judge.settings import Settings
from judge.store.backups.dump import back_up, private_file
from judge.store.backups.restore import restore
from judge.store.backups.stream import TableHeader, read_stream
from judge.store.database import Database
from judge.store.migrate import revisions
from judge.store.models import Batch, BatchState, User, Worker
from tests.support.commands import run
from tests.support.populated import FOLDER
from tests.support.rows import add_contest, add_entrant, add_submission
from tests.support.waiting import wait_for

POPULATED = FOLDER / f"{revisions()[-1]}.backup"
PACKED = POPULATED.read_bytes()
TEXT = gzip.decompress(PACKED)
on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])


def saved(database):
    file = io.BytesIO()
    back_up(database, file)
    return file


def contents(file):
    tables = {}
    for item in read_stream(file)[1]:
        if isinstance(item, TableHeader):
            columns, rows = item.columns, tables.setdefault(item.table, [item.last_id])
        else:
            rows.append(dict(zip(columns, item, strict=True)))
    return tables


def add_user(database, name):
    with database.write() as session:
        session.add(user := User(name=name, display_name=name))
    return user.id


def names(database):
    with database.read() as session:
        return session.scalars(select(User.name).order_by(User.id)).all()


def sealed(old, new):
    """The populated backup with a change, and the checksum that goes with it."""
    assert old in TEXT
    body = TEXT[: TEXT.index(b'{"sha256":')].replace(old, new, 1)
    return body + f'{{"sha256":"{sha256(body).hexdigest()}"}}\n'.encode()


def test_every_value_survives_the_way_to_postgresql_and_back(postgres, tmp_path):
    expected = contents(io.BytesIO(PACKED)) | {"workers": [0], "site_processes": [0]}
    held = [batch for batch in expected["batches"][1:] if batch["state"] == "leased"]
    assert {batch["worker"] for batch in held} == {"busy", None}
    for batch in held:
        attempts = batch["attempts"] - bool(batch["worker"])
        batch.update(state="waiting", attempts=attempts, worker=None, lease=None, lease_expires_at=None)
    file = io.BytesIO(PACKED)
    with postgres.database() as url:
        for place in (url, None):
            settings = Settings(data=tmp_path, database_url=place)
            restore(settings, file)
            with closing(Database(settings)) as database:
                file = saved(database)
            assert contents(file) == expected


def test_a_replace_saves_what_it_replaces_and_reuses_no_id(settings, database):
    ada, _, deleted = (add_user(database, name) for name in ("ada", "bob", "gone"))
    with database.write() as session:
        session.execute(update(User).values(made_by_id=ada + ada + 1 - User.id).where(User.id != deleted))  # A circle.
        session.execute(delete(User).where(User.id == deleted))
        session.execute(text("CREATE TABLE someone_elses (id integer)"))
    early = saved(database)
    submission = add_submission(database, add_entrant(database, add_contest(database), "late"))
    with database.write() as session:
        record_heartbeat(session, "running", {}, 1, 60)
        job = lease_next(session, "running", ["python"], 60)
    before = contents(saved(database))
    with pytest.raises(BadInput, match="add --replace"):
        restore(settings, early)
    copy = restore(settings, early, replace=True).replaced
    with copy.open("rb") as file:
        assert contents(file) == before
    assert contents(saved(database))["users"][1:] == contents(early)["users"][1:]
    assert add_user(database, "next") == deleted + 2
    assert add_submission(database, add_entrant(database, add_contest(database), "later")) == submission + 1

    def stale_attempt_writes():
        with database.write() as session:
            return renew(session, job.lease, 60) or store_rejection(session, job.lease, "stale")

    assert not stale_attempt_writes()
    with copy.open("rb") as file:
        assert restore(settings, file, replace=True).released == 1
    assert not stale_attempt_writes()
    with database.read() as session:
        assert session.execute(select(Batch.state, Batch.attempts)).all() == [(BatchState.WAITING, 0)]
        assert session.scalars(select(Worker.name)).all() == ["running"]


def test_a_backup_is_one_snapshot_however_slow_its_disk(settings, database, backend):
    add_user(database, "ada")

    @event.listens_for(database.engine, "begin")
    def impatient(connection):
        if backend == "postgresql" and connection.get_execution_options().get("postgresql_readonly"):
            connection.connection.execute("SET LOCAL idle_in_transaction_session_timeout = '200ms'")

    class Slow(io.BytesIO):
        def write(self, data):
            if not self.tell():
                add_submission(database, add_entrant(database, add_contest(database), "late"))
                if backend == "postgresql":
                    with database.write() as session:
                        session.execute(select(func.pg_sleep(0.3)))
            return super().write(data)

    back_up(database, file := Slow())
    found = contents(file)
    assert ([user["name"] for user in found["users"][1:]], found["submissions"][1:]) == (["ada"], [])


@pytest.mark.parametrize("backend", ["postgresql"])
def test_a_write_that_is_under_way_is_waited_for_and_saved(settings, database):
    file = saved(database)
    waiting = text("SELECT count(*) FROM pg_locks WHERE NOT granted")
    with ThreadPoolExecutor(1) as pool:
        with database.write() as session:
            session.add(User(name="ada", display_name=""))
            session.flush()
            record_heartbeat(session, "late", {}, 1, 60)
            session.flush()
            restoring = pool.submit(restore, settings, file, replace=True)
            wait_for(lambda: session.scalar(waiting))
            session.execute(text("UPDATE site SET signup_open = true"))  # The restore has this table already.
        with restoring.result().replaced.open("rb") as copy:
            assert [user["name"] for user in contents(copy)["users"][1:]] == ["ada"]
    assert names(database) == []


@pytest.mark.parametrize("backend", ["postgresql"])
def test_a_backup_of_an_older_revision_is_migrated(settings, database, release):
    """Over the database that it came from, and into a new one on SQLite."""
    add_user(database, "ada")
    deleted = add_user(database, "gone")
    with database.write() as session:
        session.execute(delete(User).where(User.id == deleted))
    release("op.execute(\"UPDATE users SET motto = 'Go, ' || name\")")
    file = saved(database)
    assert "motto" not in contents(file)["users"][1]
    with pytest.raises(BadInput, match="tenguess migrate"):
        restore(settings, file, replace=True)
    assert run("migrate", env=settings.environment()).exit_code == 0
    with database.write() as session:
        session.execute(text("UPDATE users SET motto = 'Changed'"))
    restore(settings, file, replace=True)
    assert contents(saved(database))["users"][1]["motto"] == "Go, ada"
    restore(elsewhere := Settings(data=settings.data.with_name("new")), file)
    with closing(Database(elsewhere)) as new:
        assert add_user(new, "next") == deleted + 1
    assert not list(settings.data.glob("restoring-*"))


FLAWED = {
    "empty": (b"", "It is empty"),
    "database": (b"SQLite format 3\0", "It is a SQLite database"),
    "cut": (PACKED[: len(PACKED) // 2], "cut short"),
    "cut in gzip's end": (PACKED[:-3], "cut short"),
    "cut between lines": (TEXT[: TEXT.index(b'{"sha256":')], "cut short"),
    "flipped bit": (PACKED[:999] + bytes([PACKED[999] ^ 4]) + PACKED[1000:], "damaged"),
    "edited": (TEXT.replace(b"Owls", b"Awls"), "checksum is wrong"),
    "two": (PACKED * 2, "something follows its end"),
    "newer format": (sealed(b'"tenguess_backup":1', b'"tenguess_backup":2'), "newer Tenguess"),
    "newer revision": (sealed(b'"revision":"', b'"revision":"9'), "newer Tenguess"),
}


@on_sqlite
@pytest.mark.parametrize("flaw", FLAWED)
def test_a_flawed_file_is_refused_before_anything_is_made(settings, flaw):
    with pytest.raises(BadInput, match=FLAWED[flaw][1]):
        restore(settings, io.BytesIO(FLAWED[flaw][0]))
    assert not settings.data.exists()


def test_a_restore_that_fails_half_way_changes_nothing(settings, database):
    add_user(database, "only")
    for old, new, message in [
        (b'"table":"trials"', b'"table":"others"', "others is not as its revision has it"),
        (b'"bob","bob"', b'"bob","ada"', "refused a row"),
        (b'"Why?",', b"", "table questions cannot be read"),
    ]:
        with pytest.raises(BadInput, match=message):
            restore(settings, io.BytesIO(sealed(old, new)), replace=True)
        assert names(database) == ["only"]


@on_sqlite
def test_a_full_disk_leaves_no_cursor_open(database, caplog):
    class Full(io.BytesIO):
        def write(self, data):
            if self.tell() + len(data) > 1000:
                raise OSError(28, "No space left on device")
            return super().write(data)

    add_submission(database, add_entrant(database, add_contest(database), "ada"), Random(0).randbytes(200_000))
    with pytest.raises(OSError, match="No space") as failure:
        back_up(database, Full())
    database.close()
    del failure
    gc.collect()
    assert caplog.records == []


def test_a_private_file_is_whole_or_absent_and_replaces_nothing(tmp_path):
    path = tmp_path / "backup"
    with pytest.raises(BadInput, match="No space left"), private_file(path):
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(BadInput, match="already exists"), private_file(path):
        path.write_text("Came meanwhile")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["Came meanwhile"]


def test_the_commands(tmp_path):
    first, second, file = tmp_path / "first", tmp_path / "second", tmp_path / "site.backup"
    missing = run("backup", file, "--data", first)
    assert (missing.exit_code, "There is no database" in missing.output, first.exists()) == (2, True, False)
    unpacked = b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n")
    assert "back in the queue: 2" in run("restore", "-", "--data", first, input=unpacked).output
    assert run("backup", file, "--data", first).exit_code == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert "already exists" in run("backup", file, "--data", first).output
    assert run("restore", file, "--data", second).exit_code == 0
    assert contents(io.BytesIO(run("backup", "-", "--data", second).stdout_bytes)) == contents(
        io.BytesIO(file.read_bytes())
    )

    with closing(Database(Settings(data=first))) as database, database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    for command in (
        ["backup", "-"],
        ["restore", file, "--replace"],
        ["migrate"],
        ["user", "add", "eve"],
        ["user", "reset-password", "ada"],
    ):
        refused = run(*command, "--data", first)
        assert (refused.exit_code, "written by a newer Tenguess" in refused.output) == (2, True), command
