"""Fair shares of the workers, and the site's processes."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

MOMENT = sa.DateTime(timezone=True)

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
    op.create_table(
        "shares",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("clear_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_shares"),
    )
    op.create_index("ix_shares_order", "shares", ["clear_at", "name"])
    op.add_column("batches", sa.Column("share", sa.Text(), nullable=False, server_default="none"))
    op.add_column("batches", sa.Column("leased_at", MOMENT, nullable=True))
    op.add_column("batches", sa.Column("preempted", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.drop_index("ix_batches_queue", "batches")
    op.execute(_NAME_SHARES)
    op.execute(sa.text(_OPEN_SHARES).bindparams(sa.bindparam("now", datetime.now(UTC), type_=MOMENT)))
    op.create_index("ix_batches_queue", "batches", ["state", "share", "turn", "id"])
    op.create_table(
        "site_processes",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("handled_until", MOMENT, nullable=True),
        sa.Column("missing_since", MOMENT, nullable=True),
        sa.PrimaryKeyConstraint("name", name="pk_site_processes"),
    )
