"""What the first release stored about people, after the upgrade."""

import re
from contextlib import closing

from sqlalchemy import select, text

from judge.store.backups.loader import load
from judge.store.backups.stream import read_stream
from judge.store.backups.tables import tables_at
from judge.store.database import Database
from judge.store.migrate import apply_migrations, exclusive, migrate
from judge.store.models import Entrant, Member, User, name_key
from tests.support.populated import FOLDER

ACCOUNTS = [
    # The username, the display name, the roster's name if one made it, and whether an alias is due.
    ("s01", "Ada Lovelace", "Ada Lovelace", True),
    ("morning.one2", "Morning One", "Evening One", True),
    ("cy.young", "cy.young", "", True),
    ("di", "Di", "Di Dunn", False),
    ("eve.early", "Night Owl", "Eve Early", False),
    ("at7", "Alan Turnig", "Alan Turing", True),
    ("gh", "Grace Hopper", "Hopper, Grace", True),
    ("fay", "Fay Free", None, False),
]
_USER = """INSERT INTO users (id, name, name_key, display_name, role, made_by_id, created_at)
    SELECT :id, :name, :name, :shown, 'entrant', CASE WHEN :made THEN id END, created_at
    FROM users WHERE name = 'olga'"""
_TEAM = """INSERT INTO entrants (id, contest_id, team, team_key, created_at)
    SELECT :id, id, :team, :team, created_at FROM contests WHERE slug = 'open'"""
_MEMBER = """INSERT INTO members (id, contest_id, user_id, entrant_id, roster_name, roster_id)
    SELECT :id, id, :id, :id, :real, '' FROM contests WHERE slug = 'open'"""
_ALONE = """INSERT INTO entrants (id, contest_id, user_id, created_at)
    SELECT 2000 + contests.id, contests.id, users.id, users.created_at FROM contests, users
    WHERE slug IN ('open', 'decided') AND name = 'pat'"""


def test_real_names_become_aliases_and_the_rest_stays(settings):
    teams = ["owls\u200d", "ba\u200dts", "bat\u200ds", "a", "b", "c", "d", "e"]
    with closing(Database(settings)) as database:
        with (FOLDER / "0001.backup").open("rb") as file, exclusive(database) as connection:
            apply_migrations(connection, "0001")
            load(connection, tables_at("0001"), read_stream(file)[1])
            for number, ((name, shown, real, _), team) in enumerate(zip(ACCOUNTS, teams, strict=True), 1000):
                connection.execute(text(_USER), {"id": number, "name": name, "shown": shown, "made": real is not None})
                connection.execute(text(_TEAM), {"id": number, "team": team})
                connection.execute(text(_MEMBER), {"id": number, "real": real or shown})
            connection.execute(text("UPDATE users SET display_name = 'Owl' WHERE name IN ('bob', 'pat', 'cy')"))
            connection.execute(text(_ALONE))
        migrate(database)
        with database.read() as session:
            users = {user.name: user for user in session.scalars(select(User))}
            for name, shown, _, aliased in [*ACCOUNTS, ("zoe", "", "", True), ("ada", "ada", None, False)]:
                assert re.fullmatch(r"[A-Z]\w+ [A-Z]\w+ \d+" if aliased else shown, users[name].display_name), name
            assert all(user.display_key == name_key(user.display_name) for user in users.values())
            keys = set(session.scalars(select(Entrant.team_key)))
            assert ({"owls", "bats"} <= keys, len(keys - {None})) == (True, 1 + len(teams))
            (extended,) = session.scalars(select(Member).where(Member.ends_at.is_not(None)))
            assert (extended.user.name, extended.ends_at) == ("cy", extended.entrant.ends_at)
            numbered = session.scalars(select(Entrant).where(Entrant.numbered_name.is_not(None)))
            assert [(each.contest.slug, each.user.name, each.name) for each in numbered] == [("open", "pat", "Owl (2)")]
