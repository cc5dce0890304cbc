"""Adds accounts at OpenID providers, and e-mail."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("users", sa.Column("email", sa.Text()))
    op.add_column("users", sa.Column("first_signed_in_at", TIME))
    op.create_index("ix_users_email", "users", ["email"])
    # The earliest trace that is left. Signing out deletes a session.
    op.execute(
        "UPDATE users SET first_signed_in_at = COALESCE("
        "(SELECT MIN(created_at) FROM tokens WHERE user_id = users.id), "
        "(SELECT MIN(created_at) FROM submissions WHERE user_id = users.id)) WHERE deleted_at IS NULL"
    )
    op.create_table(
        "identities",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("issuer", "subject", "email", "roster_id")),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_identities"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_identities_user_id", ondelete="CASCADE"),
        sa.UniqueConstraint("issuer", "subject", name="uq_identities_issuer_subject"),
        sqlite_autoincrement=True,
    )
    for column in ("user_id", "email", "roster_id"):
        op.create_index(f"ix_identities_{column}", "identities", [column])
    op.create_table(
        "sent_invitations",
        sa.Column("member_id", ID, nullable=False, autoincrement=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("sent_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("member_id", name="pk_sent_invitations"),
        sa.ForeignKeyConstraint(
            ["member_id"], ["members.id"], name="fk_sent_invitations_member_id", ondelete="CASCADE"
        ),
    )
