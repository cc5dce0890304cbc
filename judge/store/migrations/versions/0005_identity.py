"""Names that differ within a contest, extensions that belong to a person, and entrants that can be removed.

A roster's account that still shows the pupil's real name gets an alias.
"""

from collections import defaultdict
from itertools import count

import sqlalchemy as sa
from alembic import op

from judge.store.aliases import new_alias, reveals
from judge.store.models import name_key

revision = "0005"
down_revision = "0004"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("users", sa.Column("display_key", sa.Text(), nullable=False, server_default=""))
    with op.batch_alter_table("users", table_kwargs={"sqlite_autoincrement": True}) as users:
        users.alter_column("display_key", server_default=None)
    op.create_index("ix_users_display_key", "users", ["display_key"])
    op.add_column("entrants", sa.Column("numbered_name", sa.Text(), nullable=True))
    op.add_column("entrants", sa.Column("removed_at", MOMENT, nullable=True))
    op.add_column("members", sa.Column("ends_at", MOMENT, nullable=True))
    op.execute("UPDATE members SET ends_at = (SELECT ends_at FROM entrants WHERE entrants.id = members.entrant_id)")
    _update_display_names(op.get_bind())
    _update_team_keys(op.get_bind())
    _number_equal_names(op.get_bind())


def _update_display_names(connection: sa.Connection) -> None:
    real_names = defaultdict(set)
    for user_id, name in connection.execute(sa.text("SELECT user_id, roster_name FROM members")):
        real_names[user_id].add(name)
    users = connection.execute(sa.text("SELECT id, name, display_name, made_by_id FROM users")).all()
    teams = connection.scalars(sa.text("SELECT team FROM entrants WHERE team IS NOT NULL"))
    taken = {name_key(name) for name in (*teams, *(name for user in users for name in (user.name, user.display_name)))}
    changes = []
    for user_id, username, shown, made_by_id in users:
        if made_by_id is not None and _is_real(shown, username, real_names[user_id]):
            shown = new_alias(lambda alias: name_key(alias) in taken)
            taken.add(name_key(shown))
        changes.append({"id": user_id, "shown": shown, "key": name_key(shown)})
    if changes:
        connection.execute(
            sa.text("UPDATE users SET display_name = :shown, display_key = :key WHERE id = :id"), changes
        )


def _is_real(shown: str, username: str, roster_names: set[str]) -> bool:
    """A later roster may have changed the name. The first one then lives on in the username that was made from it."""
    first = " " in shown and "." in username and _letters(shown) == _letters(username.rstrip("0123456789"))
    return any(reveals(shown, name) for name in roster_names) or shown == username or first


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name_key(name)))


def _update_team_keys(connection: sa.Connection) -> None:
    """A key now leaves out invisible characters. Of two teams that differ only in those, one keeps its old key."""
    teams = connection.execute(sa.text("SELECT id, contest_id, team, team_key FROM entrants WHERE team IS NOT NULL"))
    rows = teams.all()
    taken = {(row.contest_id, row.team_key) for row in rows}
    for team_id, contest_id, name, _ in rows:
        if (contest_id, key := name_key(name)) not in taken:
            taken.add((contest_id, key))
            connection.execute(
                sa.text("UPDATE entrants SET team_key = :key WHERE id = :id"), {"id": team_id, "key": key}
            )


def _number_equal_names(connection: sa.Connection) -> None:
    """A team keeps its name, and otherwise the first to enter. The standings of a decided contest stay as they are."""
    query = """SELECT entrants.id, contest_id, team, display_name FROM entrants
        JOIN contests ON contests.id = contest_id LEFT JOIN users ON users.id = user_id
        WHERE decided_at IS NULL AND baseline IS NULL ORDER BY entrants.id"""
    rows = sorted(connection.execute(sa.text(query)), key=lambda row: row.team is None)
    taken = {(row.contest_id, name_key(row.team or row.display_name or "")) for row in rows}
    seen = set()
    for entrant_id, contest_id, team, shown in rows:
        if (key := (contest_id, name_key(team or shown or ""))) in seen and shown:
            numbered = (f"{shown} ({number})" for number in count(2))
            name = next(each for each in numbered if (contest_id, name_key(each)) not in taken)
            taken.add((contest_id, name_key(name)))
            update = sa.text("UPDATE entrants SET numbered_name = :name WHERE id = :id")
            connection.execute(update, {"id": entrant_id, "name": name})
        seen.add(key)
