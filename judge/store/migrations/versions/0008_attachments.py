"""Adds a statement's attachments, and archived and deleted contests."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("contests", sa.Column("archived_at", sa.DateTime(timezone=True)))
    op.create_table(
        "deleted_contests",
        sa.Column("slug", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("slug", name="pk_deleted_contests"),
    )
    op.create_table(
        "attachments",
        sa.Column("contest_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("contest_id", "name", name="pk_attachments"),
        sa.ForeignKeyConstraint(["contest_id"], ["contests.id"], name="fk_attachments_contest_id"),
        sa.ForeignKeyConstraint(["sha256"], ["files.sha256"], name="fk_attachments_sha256"),
    )
    op.create_index("ix_attachments_sha256", "attachments", ["sha256"])
