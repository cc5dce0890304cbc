"""Opening the database for a command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from judge.server.child import loading

with loading():
    from judge.settings import Settings
    from judge.store.database import Database
    from judge.store.migrate import migrate


@contextmanager
def open_database(settings: Settings, *, upgrade: bool = False) -> Iterator[Database]:
    with closing(Database(settings)) as database, database.explained():
        migrate(database, upgrade=upgrade)
        yield database
