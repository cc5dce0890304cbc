"""Adds what copy detection stores."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _reference(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "comparisons",
        sa.Column("contest_id", ID, autoincrement=False, nullable=False),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("compared_at", sa.DateTime(timezone=True), nullable=False),
        _reference("comparisons", "contest_id", "contests.id"),
        sa.PrimaryKeyConstraint("contest_id", name=op.f("pk_comparisons")),
    )
    op.create_table(
        "similar_pairs",
        sa.Column("contest_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("other_id", ID, nullable=True),
        sa.Column("built_in", sa.Text(), nullable=True),
        sa.Column("similarity", sa.Double(), nullable=False),
        _reference("similar_pairs", "contest_id", "comparisons.contest_id"),
        _reference("similar_pairs", "submission_id", "submissions.id"),
        _reference("similar_pairs", "other_id", "submissions.id"),
        sa.PrimaryKeyConstraint("contest_id", "number", name=op.f("pk_similar_pairs")),
    )
    for column in ("submission_id", "other_id"):
        op.create_index(op.f(f"ix_similar_pairs_{column}"), "similar_pairs", [column])
