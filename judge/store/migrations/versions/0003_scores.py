"""Adds luck-adjusted scores. Stored contests keep their raw ones."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table in ("contests", "rejudges", "trials"):
        op.add_column(table, sa.Column("luck_adjusted", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("evaluations", sa.Column("isolated", sa.Boolean(), nullable=False, server_default=sa.false()))
