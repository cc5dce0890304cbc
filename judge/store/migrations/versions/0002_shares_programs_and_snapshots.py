"""Adds sent forms, drafts, fair shares, unique names, prepared programs, work counters and leaderboard snapshots."""

import time
from collections import defaultdict
from datetime import UTC, datetime
from itertools import count

import sqlalchemy as sa
from alembic import op

from judge.store.aliases import new_alias, reveals
from judge.store.models import name_key

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)
KEEP_IDS = {"sqlite_autoincrement": True}

_NAME_SHARES = """
UPDATE batches SET (share, turn) = (
    SELECT
        CASE batches.priority
            WHEN 20 THEN 'baseline:' || entrants.contest_id
            WHEN 30 THEN 'final:' || entrants.contest_id
            WHEN 40 THEN 'rejudge:' || entrants.contest_id
            ELSE COALESCE('user:' || COALESCE(submissions.user_id, entrants.user_id), 'entrant:' || entrants.id)
        END,
        CASE evaluations.case_set WHEN 'practice' THEN 0 ELSE 1 END
    FROM evaluations
    JOIN submissions ON submissions.id = evaluations.submission_id
    JOIN entrants ON entrants.id = submissions.entrant_id
    WHERE evaluations.id = batches.evaluation_id
) WHERE state IN ('waiting', 'leased')
"""
_OPEN_SHARES = "INSERT INTO shares (name, clear_at) SELECT DISTINCT share, :now FROM batches WHERE share <> 'none'"


def upgrade() -> None:
    _add_forms_and_terms()
    _add_drafts()
    _add_shares_and_sites()
    _add_identities()
    _add_programs()
    _drop_trial_contests()
    _add_work_counts()
    _add_snapshots()


def _add_forms_and_terms() -> None:
    """The responses to forms, and the terms that a contest commits to. Stored contests have committed to none."""
    op.create_table(
        "sent_forms",
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("response", sa.LargeBinary(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("expires_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_sent_forms"),
    )
    op.create_index("ix_sent_forms_expires_at", "sent_forms", ["expires_at"])
    op.add_column("contests", sa.Column("terms_history", sa.JSON(), nullable=True))


def _add_drafts() -> None:
    op.create_table(
        "drafts",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("contest_id", ID, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("source", sa.LargeBinary(), nullable=False),
        sa.Column("edited_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["contest_id"], ["contests.id"], name="fk_drafts_contest_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_drafts_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_drafts"),
        sa.UniqueConstraint("user_id", "contest_id", "key", name="uq_drafts_user_id_contest_id_key"),
        sqlite_autoincrement=True,
    )


def _add_shares_and_sites() -> None:
    op.create_table(
        "shares",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("clear_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_shares"),
    )
    op.create_index("ix_shares_order", "shares", ["clear_at", "name"])
    op.add_column("batches", sa.Column("share", sa.Text(), nullable=False, server_default="none"))
    op.add_column("batches", sa.Column("leased_at", TIME, nullable=True))
    op.add_column("batches", sa.Column("preempted", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.drop_index("ix_batches_queue", "batches")
    op.execute(_NAME_SHARES)
    op.execute(sa.text(_OPEN_SHARES).bindparams(sa.bindparam("now", datetime.now(UTC), type_=TIME)))
    op.create_index("ix_batches_queue", "batches", ["state", "share", "turn", "id"])
    op.create_table(
        "site_processes",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("handled_until", TIME, nullable=True),
        sa.Column("missing_since", TIME, nullable=True),
        sa.PrimaryKeyConstraint("name", name="pk_site_processes"),
    )


def _add_identities() -> None:
    """Names that differ within a contest, extensions that belong to a person, and entrants that can be removed."""
    op.add_column("users", sa.Column("display_key", sa.Text(), nullable=False, server_default=""))
    with op.batch_alter_table("users", table_kwargs=KEEP_IDS) as users:
        users.alter_column("display_key", server_default=None)
    op.create_index("ix_users_display_key", "users", ["display_key"])
    op.add_column("entrants", sa.Column("numbered_name", sa.Text(), nullable=True))
    op.add_column("entrants", sa.Column("removed_at", TIME, nullable=True))
    op.add_column("members", sa.Column("ends_at", TIME, nullable=True))
    op.execute("UPDATE members SET ends_at = (SELECT ends_at FROM entrants WHERE entrants.id = members.entrant_id)")
    _update_display_names(op.get_bind())
    _update_team_keys(op.get_bind())
    _number_equal_names(op.get_bind())


def _update_display_names(connection: sa.Connection) -> None:
    """A roster's account that still shows the pupil's real name gets an alias."""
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


def _add_programs() -> None:
    """A submission that is already stored has no program yet. The first worker that plays it prepares one."""
    op.create_table(
        "files",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_files"),
    )
    op.create_table(
        "programs",
        sa.Column("id", ID, nullable=False),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["submission_id"], ["submissions.id"], "fk_programs_submission_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_programs"),
        sa.UniqueConstraint("submission_id", "live", name="uq_programs_submission_id_live"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "program_files",
        sa.Column("program_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False, index=True),
        sa.ForeignKeyConstraint(["program_id"], ["programs.id"], "fk_program_files_program_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["sha256"], ["files.sha256"], "fk_program_files_sha256"),
        sa.PrimaryKeyConstraint("program_id", "name", name="pk_program_files"),
    )


def _drop_trial_contests() -> None:
    with op.batch_alter_table("submissions", table_kwargs=KEEP_IDS) as submissions:
        submissions.alter_column("entrant_id", existing_type=ID, nullable=True)
    op.execute("UPDATE submissions SET entrant_id = NULL WHERE id IN (SELECT submission_id FROM trials)")
    op.execute("DELETE FROM entrants WHERE contest_id IN (SELECT id FROM contests WHERE for_trials)")
    op.execute("DELETE FROM contests WHERE for_trials")
    op.drop_column("contests", "for_trials")


def _add_work_counts() -> None:
    op.create_table(
        "work_counts",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("counted_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_work_counts"),
        sqlite_autoincrement=True,
    )


def _add_snapshots() -> None:
    """The sweeper fills the snapshots."""
    op.create_table(
        "contest_revisions",
        sa.Column("contest_id", ID, nullable=False, autoincrement=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["contest_id"], ["contests.id"], "fk_contest_revisions_contest_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("contest_id", name="pk_contest_revisions"),
    )
    now = time.time_ns() // 1000
    op.execute(f"INSERT INTO contest_revisions (contest_id, revision) SELECT id, {now} FROM contests")
    op.create_table(
        "snapshots",
        sa.Column("contest_id", ID, nullable=False),
        sa.Column("frozen", sa.Boolean(), nullable=False),
        sa.Column("case_set", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("format", sa.Integer(), nullable=False),
        sa.Column("schedule", sa.Text(), nullable=False),
        sa.Column("row_count", sa.Integer(), nullable=False),
        sa.Column("podium", sa.LargeBinary(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["contest_id"], ["contests.id"], name="fk_snapshots_contest_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("contest_id", "frozen", "case_set", name="pk_snapshots"),
    )
