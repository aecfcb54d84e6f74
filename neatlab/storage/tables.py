"""This module reads and writes the tables of an open SQLite file, and checks every row it reads.

Each row begins with a checksum of the rest. The `manifest` table holds the file's id, and counts
the rows of the tables that are read whole, so that a lost row is noticed too.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from string import Template
from typing import Any
from uuid import uuid4

Row = tuple[Any, ...]

MANIFEST = "key TEXT PRIMARY KEY, value"


class Damage(Exception):
    """A file's content has failed a check. The code that opened the file adds its name."""


@dataclass(frozen=True)
class Migration:
    """A migration turns one version of a SQLite format into the next.

    It has a query for each table that changes, which gives that table's new rows. In a query,
    `$name` stands for the older version's table, without its checksums.
    """

    queries: Mapping[str, str]
    functions: Mapping[str, Callable[..., Any]]  # the queries may call these
    dropped: tuple[str, ...] = ()  # the tables that the newer version no longer has


@dataclass(frozen=True)
class Schema:
    noun: str
    application_id: int
    tables: Mapping[str, str]  # each one's columns after the checksum, as SQL
    counted: tuple[str, ...]  # the tables that are read whole
    migrations: tuple[Migration, ...]  # the first one starts from version 1

    @property
    def version(self) -> int:
        return len(self.migrations) + 1


class Tables:
    """The tables of an open file. Checksums are added on writing, and verified on reading."""

    def __init__(self, schema: Schema, connection: sqlite3.Connection) -> None:
        self._schema = schema
        self._connection = connection
        self._tables = {"manifest": MANIFEST, **schema.tables}

    def rows(self, table: str, where: str = "TRUE", *values: Any) -> Iterator[Row]:
        """Yield verified rows. Filter only by key, or a damaged row might be skipped unnoticed."""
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
        """Insert rows into a table, replacing any that have the same key."""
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

    def view_as_today(self, version: int) -> list[str]:
        """Show an older file's tables in the current format, as views. Return the views' names."""
        connection = self._connection
        migrations = self._schema.migrations[version - 1 :]
        functions = {"checksum": checksum, "is_intact": _is_intact}
        sources = {table: self._checked_rows(table) for table in self._stored_tables()}
        for migration in migrations:
            functions |= migration.functions
            sources |= {
                table: f"({Template(query).substitute(sources)})"
                for table, query in migration.queries.items()
            }
        for name, function in functions.items():
            connection.create_function(name, -1, function, deterministic=True)
        changed = [name for name in self._tables if any(name in m.queries for m in migrations)]
        for table in changed:
            columns = ", ".join(self._columns(sources[table]))
            connection.execute(
                f"CREATE TEMP VIEW {table} AS "
                f"SELECT checksum('{table}', {columns}), {columns} FROM {sources[table]}"
            )
        return changed

    def upgrade(self, version: int) -> None:
        """Rewrite an older file in today's format."""
        connection = self._connection
        stored = self._stored_tables()
        changed = self.view_as_today(version)
        for table in changed:
            self._create(table, f"upgraded_{table}")
            connection.execute(f"INSERT INTO upgraded_{table} SELECT * FROM temp.{table}")
        for table in changed:
            connection.execute(f"DROP VIEW temp.{table}")
        for table in stored:
            if table in changed or table not in self._tables:
                connection.execute(f"DROP TABLE {table}")
        for table in changed:
            connection.execute(f"ALTER TABLE upgraded_{table} RENAME TO {table}")
        self._mark_version()

    def _stored_tables(self) -> list[str]:
        """Return the names of neatlab's own tables in the file. A user may have added others."""
        rows = self._connection.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'")
        known = {*self._tables, *(name for m in self._schema.migrations for name in m.dropped)}
        return [name for (name,) in rows if name in known]

    def _checked_rows(self, table: str) -> str:
        """Return a query for a stored table's rows, which fails on a damaged one."""
        first, *rest = self._columns(f"main.{table}")
        if first != "checksum":
            return f"main.{table}"
        columns = ", ".join(f'"{name}"' for name in rest)
        return (
            f"(SELECT {columns} FROM main.{table} WHERE is_intact(checksum, '{table}', {columns}))"
        )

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


def _is_intact(stored: int, table: str, *row: Any) -> bool:
    if stored != checksum(table, *row):
        raise Damage(f"a row of {table} fails its checksum")
    return True


def checksum(*values: Any) -> int:
    """Return the CRC-32 of a table's name and a row, over blobs' bytes and other values' repr."""
    total = 0
    for value in values:
        total = zlib.crc32(value if isinstance(value, bytes) else ascii(value).encode(), total)
    return total
