import shutil

import pytest

from judge.store import migrate as migrations

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", {head!r}

def upgrade():
    with op.batch_alter_table("users", table_kwargs={{"sqlite_autoincrement": True}}) as users:
        users.add_column(sa.Column("motto", sa.Text()))
        users.alter_column("display_name", nullable=True)  # On SQLite this copies the table and drops the old one.
    {ending}
"""


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Makes the code one migration newer."""

    def release(ending="pass"):
        script = NEXT_MIGRATION.format(head=migrations.revisions()[-1], ending=ending)
        folder = shutil.copytree(migrations.MIGRATIONS, tmp_path / "100% migrations")
        (folder / "versions/9000_next.py").write_text(script)
        monkeypatch.setattr(migrations, "MIGRATIONS", folder)

    return release
