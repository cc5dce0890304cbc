"""Adds luck-adjusted scores and rounds. Stored contests keep their raw scores, and their first round ends in a day."""

from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    for table in ("contests", "rejudges", "trials"):
        op.add_column(table, _flag("luck_adjusted"))
    op.add_column("evaluations", _flag("isolated"))
    _add_rounds()


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _add_rounds() -> None:
    for table in ("contests", "evaluations"):
        op.add_column(table, sa.Column("round", sa.Integer(), nullable=False, server_default=sa.text("1")))
    op.add_column("evaluations", sa.Column("stood_for", ID))
    op.add_column("evaluations", sa.Column("confirmed", sa.Boolean()))
    op.add_column("entrants", sa.Column("chose_at", TIME))
    op.add_column("contests", sa.Column("round_hours", sa.Double(), nullable=False, server_default=sa.text("24")))
    op.add_column("contests", sa.Column("changeover_passes", sa.Integer(), nullable=False, server_default=sa.text("0")))
    op.add_column("contests", sa.Column("next_key", sa.LargeBinary()))
    for name in ("round_ends_at", "key_made_at", "next_key_made_at"):
        op.add_column("contests", sa.Column(name, TIME))

    contests = sa.table("contests", sa.column("id"), sa.column("starts_at", TIME), sa.column("round_ends_at", TIME))
    now = datetime.now(UTC)
    for number, start in op.get_bind().execute(sa.select(contests.c.id, contests.c.starts_at)).all():
        begins = max(now, start if start.tzinfo else start.replace(tzinfo=UTC)) if start else now
        op.execute(contests.update().where(contests.c.id == number).values(round_ends_at=begins + timedelta(hours=24)))
    with op.batch_alter_table("contests", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.alter_column("round_ends_at", existing_type=TIME, nullable=False)

    op.create_table(
        "rounds",
        sa.Column("contest_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("terms_history", sa.JSON()),
        sa.Column("ended_at", TIME, nullable=False),
        *(sa.Column(name, sa.JSON(), nullable=False) for name in ("rules", "limits", "sizes", "warnings")),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("isolated", "every_secret")),
        _flag("luck_adjusted"),
        sa.Column("tie_break", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("contest_id", "number", name="pk_rounds"),
        sa.ForeignKeyConstraint(["contest_id"], ["contests.id"], name="fk_rounds_contest_id"),
    )
