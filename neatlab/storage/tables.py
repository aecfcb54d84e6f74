"""The tables of an open SQLite file. Every row that is read from them is checked.

Each row begins with a checksum of the rest. The `manifest` table holds the file's id, and counts
the rows of the tables that are read whole, so that a lost row is noticed too.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

Row = tuple[Any, ...]

MANIFEST = "key TEXT PRIMARY KEY, value"


class Damage(Exception):
    """A check has failed. Whoever opened the file adds its name."""


@dataclass(frozen=True)
class Migration:
    """For each of today's tables, a query that gives its rows from a file of the last version."""

    version: int
    old_tables: tuple[str, ...]
    queries: Mapping[str, str]
    functions: Mapping[str, Callable[..., Any]]  # that the queries call


@dataclass(frozen=True)
class Schema:
    noun: str
    application_id: int
    version: int
    tables: Mapping[str, str]  # each one's columns after the checksum, as SQL
    counted: tuple[str, ...]  # the tables that are read whole
    migration: Migration


class Tables:
    """Rows go in and come out without their checksums."""

    def __init__(self, schema: Schema, connection: sqlite3.Connection) -> None:
        self._schema = schema
        self._connection = connection
        self._tables = {"manifest": MANIFEST, **schema.tables}

    def rows(self, table: str, where: str = "TRUE", *values: Any) -> Iterator[Row]:
        """Choose by the key alone. A damaged row might miss any other condition unnoticed."""
        query = f"SELECT * FROM {table} WHERE {where} ORDER BY 2"
        for stored, *row in self._connection.execute(query, values):
            if stored != checksum(table, *row):
                raise Damage(f"a row of {table} fails its checksum")
            yield tuple(row)

    def read_all(self, table: str) -> list[Row]:
        rows = list(self.rows(table))
        if len(rows) != self.read_manifest(table):
            raise Damage(f"rows of {table} are missing")
        return rows

    def read_manifest(self, key: str) -> Any:
        for found, value in self.rows("manifest", "key = ?", key):
            if found == key:
                return value
        raise Damage(f"its manifest lacks {key}")

    def write_manifest(self, **values: Any) -> None:
        self.put("manifest", values.items())

    def put(self, table: str, rows: Iterable[Row]) -> None:
        """Each row takes the place of any with its key."""
        is_counted = table in self._schema.counted
        if is_counted and self._count(table) != self.read_manifest(table):
            raise Damage(f"rows of {table} are missing")
        marks = ", ".join("?" * len(self._columns(f"main.{table}")))
        self._connection.executemany(
            f"INSERT OR REPLACE INTO {table} VALUES ({marks})",
            ((checksum(table, *row), *row) for row in rows),
        )
        if is_counted:
            self.write_manifest(**{table: self._count(table)})

    def create_tables(self) -> None:
        for table in self._tables:
            self._create(table, table)
        self._mark_version()
        self.write_manifest(id=uuid4().hex, **dict.fromkeys(self._schema.counted, 0))

    def view_as_today(self) -> None:
        """Lay today's tables over an older file's, as views that live in memory."""
        connection = self._connection
        migration = self._schema.migration
        for name, function in {"checksum": checksum, **migration.functions}.items():
            connection.create_function(name, -1, function, deterministic=True)
        for table in self._tables:
            query = migration.queries[table]
            columns = ", ".join(self._columns(f"({query})"))
            connection.execute(
                f"CREATE TEMP VIEW {table} AS "
                f"SELECT checksum('{table}', {columns}), {columns} FROM ({query})"
            )

    def upgrade(self) -> None:
        connection = self._connection
        self.view_as_today()
        for table in self._tables:
            self._create(table, f"upgraded_{table}")
            connection.execute(f"INSERT INTO upgraded_{table} SELECT * FROM temp.{table}")
        for table in self._tables:
            connection.execute(f"DROP VIEW temp.{table}")
        for table in self._schema.migration.old_tables:
            connection.execute(f"DROP TABLE {table}")
        for table in self._tables:
            connection.execute(f"ALTER TABLE upgraded_{table} RENAME TO {table}")
        self._mark_version()

    def _create(self, table: str, name: str) -> None:
        columns = self._tables[table]
        # Any other key would live in an index, where damage could hide a row.
        options = "" if "INTEGER PRIMARY KEY" in columns else "WITHOUT ROWID"
        self._connection.execute(f"CREATE TABLE {name} (checksum INTEGER, {columns}) {options}")

    def _mark_version(self) -> None:
        self._connection.execute(f"PRAGMA application_id = {self._schema.application_id}")
        self._connection.execute(f"PRAGMA user_version = {self._schema.version}")

    def _columns(self, source: str) -> list[str]:
        cursor = self._connection.execute(f"SELECT * FROM {source} LIMIT 0")
        return [column[0] for column in cursor.description]

    def _count(self, table: str) -> int:
        return self._connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def checksum(*values: Any) -> int:
    """The CRC-32 of a table's name and a row: blobs as they are, the rest as Python writes it."""
    total = 0
    for value in values:
        total = zlib.crc32(value if isinstance(value, bytes) else ascii(value).encode(), total)
    return total
