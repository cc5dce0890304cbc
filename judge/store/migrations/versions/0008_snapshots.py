"""Leaderboard revisions and snapshots. The sweeper fills the snapshots."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "contest_revisions",
        sa.Column("contest_id", ID, nullable=False, autoincrement=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["contest_id"], ["contests.id"], name="fk_contest_revisions_contest_id", ondelete="CASCADE"
        ),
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
