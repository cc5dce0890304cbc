"""Prepared programs, and trials without a hidden contest.

A submission that is already stored has no program yet. The first worker that plays it prepares one.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
KEEP_IDS = {"sqlite_autoincrement": True}


def upgrade() -> None:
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
    with op.batch_alter_table("submissions", table_kwargs=KEEP_IDS) as submissions:
        submissions.alter_column("entrant_id", existing_type=ID, nullable=True)
    op.execute("UPDATE submissions SET entrant_id = NULL WHERE id IN (SELECT submission_id FROM trials)")
    op.execute("DELETE FROM entrants WHERE contest_id IN (SELECT id FROM contests WHERE for_trials)")
    op.execute("DELETE FROM contests WHERE for_trials")
    op.drop_column("contests", "for_trials")
