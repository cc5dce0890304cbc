"""Adds staff, references, marks, late work and private boards. What was sent under an extension stays on its board."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    columns: dict[str, list[sa.Column[Any]]] = {
        "contests": [
            sa.Column("board", sa.Text(), nullable=False, server_default="public"),
            sa.Column("baselines", sa.JSON()),
            sa.Column("reference_bots", sa.JSON(), nullable=False, server_default="[]"),
            sa.Column("starters", sa.JSON(), nullable=False, server_default="{}"),
            sa.Column("late_until", TIME),
            sa.Column("late_penalty_per_day", sa.Double(), nullable=False, server_default=sa.text("0")),
            _flag("takes_late_work"),
            sa.Column("reopened_at", TIME),
            sa.Column("late_key", sa.LargeBinary()),
        ],
        "entrants": [_flag("is_reference")],
        "members": [
            sa.Column("section_ends_at", TIME),
            sa.Column("mark", sa.Double()),
            sa.Column("mark_reason", sa.Text()),
        ],
        "submissions": [_flag("late"), _flag("pinned_late")],
        "evaluations": [_flag("on_late_key")],
    }
    for table, added in columns.items():
        for column in added:
            op.add_column(table, column)
    op.create_table(
        "staff",
        sa.Column("contest_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.PrimaryKeyConstraint("contest_id", "user_id", name="pk_staff"),
        sa.ForeignKeyConstraint(["contest_id"], ["contests.id"], name="fk_staff_contest_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_staff_user_id"),
    )
    op.create_index("ix_staff_user_id", "staff", ["user_id"])


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
