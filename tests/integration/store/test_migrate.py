from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import JSON, inspect, select, text
from sqlalchemy.exc import IntegrityError

from judge.errors import BadInput
from judge.store.database import Database
from judge.store.migrate import MIGRATIONS, migrate, revisions
from judge.store.models import Base, Token, TokenKind, User


def user_columns(database):
    return {column["name"] for column in inspect(database.engine).get_columns("users")}


def json_default_differs(context, found, column, stored, default, rendered):
    """PostgreSQL cannot compare JSON values, so their text is compared. None leaves the others to Alembic."""
    if not isinstance(found.type, JSON) or None in (stored, rendered):
        return None
    return stored.removesuffix("::json") != rendered


def test_the_migrations_build_what_the_models_describe(database):
    with database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": json_default_differs})
        assert compare_metadata(context, Base.metadata) == []


def test_the_files_names_give_alembics_revisions_in_order():
    assert revisions()[::-1] == [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]


def test_processes_that_start_together_take_turns(settings):
    def start(_):
        with closing(Database(settings)) as database:
            migrate(database, upgrade=False)
            return user_columns(database)

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(start, range(3))) == [set(User.__table__.columns.keys())] * 3


def test_a_newer_database_is_refused(database):
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(BadInput, match="newer Tenguess"):
        migrate(database)


def test_an_upgrade_happens_only_when_asked_for_and_keeps_dependent_rows(database, release):
    with database.write() as session:
        session.add(Token(kind=TokenKind.API, digest=b"1", user=User(name="ada", display_name="")))
    release()
    with pytest.raises(BadInput, match="tenguess migrate"):
        migrate(database, upgrade=False)
    migrate(database)
    assert "motto" in user_columns(database)
    with database.read() as session:
        assert session.scalars(select(Token)).one().user.name == "ada"
    with pytest.raises(IntegrityError), database.write() as session:
        session.add(Token(kind=TokenKind.API, digest=b"2", user_id=404))


@pytest.mark.parametrize("backend", ["sqlite"])
def test_no_migration_makes_sqlite_hand_out_an_id_again(database, release):
    with database.write() as session:
        session.add(User(id=7, name="ada", display_name=""))
        session.flush()
        session.execute(text("DELETE FROM users"))
    release()
    migrate(database)
    with database.write() as session:
        session.add(user := User(name="bob", display_name=""))
        counted = set(session.scalars(text("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'")))
    assert user.id == 8
    assert counted == {each.name for each in Base.metadata.sorted_tables if each.autoincrement_column is not None}


def test_a_migration_that_fails_changes_nothing(database, release):
    release("raise ZeroDivisionError")
    with pytest.raises(ZeroDivisionError):
        migrate(database)
    assert "motto" not in user_columns(database)
