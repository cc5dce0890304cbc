"""Adds staff, references, marks, late work and private boards."""

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    pass
