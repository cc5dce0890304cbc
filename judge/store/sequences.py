"""The sequences that generate ids. They only go up, so that an old link never shows someone else's row."""

from sqlalchemy import Connection, text

_SEQUENCE = """(
    SELECT pg_get_serial_sequence(:table, 'id')
    FROM pg_attribute WHERE attrelid = to_regclass(:table) AND attname = 'id'
)"""


def last_id(connection: Connection, table: str) -> int:
    """0 if the table has handed out none."""
    if connection.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    else:
        query = f"SELECT pg_sequence_last_value({_SEQUENCE})"
    return connection.scalar(text(query), {"table": table}) or 0


def skip_to(connection: Connection, table: str, used: int) -> None:
    """Make the table's next id higher than `used`."""
    if used <= last_id(connection, table):
        return
    values = {"table": table, "used": used}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence (name, seq) VALUES (:table, :used)"), values)
    else:
        connection.execute(text(f"SELECT setval({_SEQUENCE}, :used)"), values)
