"""Adds accounts at OpenID providers, and e-mail."""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
