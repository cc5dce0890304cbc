"""Adds the files that are sent beside a main one, and the sections and e-mail addresses of a roster."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for column in ("section", "email"):
        op.add_column("members", sa.Column(column, sa.Text(), nullable=False, server_default=""))
    op.add_column("submissions", sa.Column("entry", sa.Text()))
    op.add_column("submissions", sa.Column("upload_digest", sa.LargeBinary()))
    op.create_table(
        "file_pieces",
        sa.Column("submission_id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("submission_id", "path", "number", name="pk_file_pieces"),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_file_pieces_submission_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["sha256"], ["files.sha256"], name="fk_file_pieces_sha256"),
    )
    op.create_index("ix_file_pieces_sha256", "file_pieces", ["sha256"])
