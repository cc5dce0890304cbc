"""The kept backups of earlier revisions show today what they showed then."""

import json
from contextlib import closing

import pytest
from sqlalchemy import select

from judge.archive.layout import FORMAT, MANIFEST
from judge.outcomes import Verdict
from judge.settings import Settings
from judge.store.backups.loader import load
from judge.store.backups.stream import read_stream
from judge.store.backups.tables import tables_at
from judge.store.database import Database
from judge.store.migrate import apply_migrations, exclusive, migrate, revisions
from judge.store.models import Base, Batch, Evaluation, Rejudge, Submission, Token, User
from judge.web import create_app
from tests.support.commands import run
from tests.support.cup import soon
from tests.support.populated import FOLDER, shown, visiting


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return create_app(Settings(data=tmp_path_factory.mktemp("unused")))


def open_as_it_was(database, revision):
    """Not by `restore`, so that the migrations run on this kind of database, with the rows in it."""
    with (FOLDER / f"{revision}.backup").open("rb") as file, exclusive(database) as connection:
        apply_migrations(connection, revision)
        load(connection, tables_at(revision), read_stream(file)[1])
    migrate(database)


def cut_to(found, recorded):
    """A later release may add fields."""
    if isinstance(found, dict) and isinstance(recorded, dict):
        return {key: cut_to(value, recorded[key]) for key, value in found.items() if key in recorded}
    if isinstance(found, list) and isinstance(recorded, list) and len(found) == len(recorded):
        return list(map(cut_to, found, recorded))
    return found


def with_alias(recorded, cup):
    """The first release showed a pupil's real name on the board."""
    alias = cup.get("//account", "zoe")["display_name"]
    assert "Zoë" not in alias
    return json.loads(json.dumps(recorded, ensure_ascii=False).replace("Zoë Ångström", alias))


def with_todays_intervals(recorded, found):
    """Those of format 1 were too narrow. Each of today's must hold the recorded one."""
    for part in ("contests", "archive"):
        for name, board in recorded[part].items():
            for number, row in enumerate(board.get("rows", ()) if isinstance(board, dict) else ()):
                if row["interval"]:
                    low, high = todays = found[part][name]["rows"][number]["interval"]
                    assert low <= row["interval"][0] <= row["interval"][1] <= high
                    row["interval"] = todays
    recorded["archive"][MANIFEST]["format"] = FORMAT
    return recorded


@pytest.mark.parametrize("revision", sorted(path.stem for path in FOLDER.glob("*.backup")))
def test_it_shows_the_recorded_standings_outcomes_and_archive(app, settings, revision, tmp_path):
    recorded = json.loads((FOLDER / f"{revision}.json").read_text())
    with closing(Database(settings)) as database:
        open_as_it_was(database, revision)
        with visiting(app, settings, database) as cup:
            has_scores = recorded["archive"][MANIFEST]["format"] > 1
            found, recorded = cut_to(shown(cup, has_scores), recorded), with_alias(recorded, cup)
            assert found == (recorded if has_scores else with_todays_intervals(recorded, found))
            (tmp_path / "decided.zip").write_bytes(cup.send("GET", "//contests/decided/archive.zip").content)
    assert run("verify", tmp_path / "decided.zip").exit_code == 0
    assert [each["state"] for each in recorded["contests"].values()] == ["final", "open", "open", "judging", "upcoming"]


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_newest_has_every_table_column_and_state(settings):
    """If this fails after a migration, extend tests/support/populated.py and run it."""
    with closing(Database(settings)) as database:
        open_as_it_was(database, revisions()[-1])
        with database.read() as session:
            columns = [column for table in Base.metadata.sorted_tables for column in table.columns]
            unused = [
                str(each)
                for each in columns
                if session.scalar(select(each.is_not(None)).where(each.is_not(None))) is None
            ]
            assert unused == []
            for column in (User.role, Token.kind, Rejudge.state, Submission.status, Batch.state, Evaluation.case_set):
                assert set(session.scalars(select(column))) == set(column.type.choices), column
            tallies = session.scalars(select(Evaluation.tally))
            assert {verdict for tally in tallies for verdict, _ in tally.counts} == set(Verdict)


def test_a_stored_contest_runs_in_rounds_from_a_day_after_the_upgrade(app, settings, tmp_path):
    with closing(Database(settings)) as database:
        open_as_it_was(database, "0001")
        with visiting(app, settings, database) as cup:
            cup.slug = "upcoming"
            assert cup.get()["round_ends_at"].startswith("2199-01-02")
            cup.slug = "frozen"
            cup.set(ends_at=None, freeze_at=None)
            before = cup.get()
            assert (before["round"], before["round_hours"]) == (1, 24)
            assert soon(hours=23) < before["round_ends_at"] < soon(hours=24)
            assert cup.end_round() == 2
            (tmp_path / "round.zip").write_bytes(cup.send("GET", "/archive.zip").content)
    assert run("verify", tmp_path / "round.zip", "--key-sha256", before["key_sha256"]).exit_code == 0
