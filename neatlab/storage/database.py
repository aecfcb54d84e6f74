"""This module creates and opens neatlab's SQLite files, and turns failures into plain messages."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from glob import escape
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from neatlab.core.errors import FileBusy, FileError, NameTaken, SaveError
from neatlab.core.files import make_folder, refuse_binary
from neatlab.storage.tables import Damage, Schema, Tables

READ_SECONDS = 10.0  # how long a reader waits for a writer
WRITE_SECONDS = 0.25  # how long one attempt to write waits for readers, and keeps new ones out
_BUSY = sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED
_NO_ACCESS = sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_READONLY
_NO_ROOM = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR


class Format(Schema):
    """A kind of SQLite file, such as a run or a study, which can be created, written and read."""

    @contextmanager
    def creating(self, path: Path) -> Iterator[Tables]:
        """Create a file that appears whole or not at all, and never replaces another."""
        make_folder(path.parent)
        if path.exists() or path.is_symlink():
            raise _taken(path)
        draft = path.with_name(f"{_draft_stem(path)}{uuid4().hex[:8]}")
        try:
            draft.touch()
            with self._saving(path), closing(_connect(draft, WRITE_SECONDS)) as connection:
                connection.execute("PRAGMA journal_mode = MEMORY")
                connection.execute("BEGIN")
                tables = Tables(self, connection)
                tables.create_tables()
                yield tables
                connection.execute("COMMIT")
            _publish(draft, path)
        except OSError as error:
            reason = error.strerror
            raise SaveError(f"Cannot write {path}: {reason}. Choose another place.") from None
        finally:
            with suppress(OSError):
                draft.unlink()

    @contextmanager
    def writing(self, path: Path) -> Iterator[Tables]:
        """Open a write transaction, and upgrade an older file first. Raise FileBusy if in use."""
        with self._saving(path), closing(_connect(path, WRITE_SECONDS)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            tables = Tables(self, connection)
            if (version := self._version_of(connection, path)) < self.version:
                tables.upgrade(version)
            yield tables
            connection.execute("COMMIT")

    @contextmanager
    def reading(self, path: Path) -> Iterator[Tables]:
        """Open a consistent view of the file, in the current format even if the file is older."""
        if not path.is_file():
            raise FileError(f"There is no file {path}. Check the path.")
        try:
            with closing(_connect(path, READ_SECONDS)) as connection:
                connection.execute("BEGIN")
                tables = Tables(self, connection)
                if (version := self._version_of(connection, path)) < self.version:
                    tables.view_as_today(version)
                yield tables
        except (sqlite3.Error, Damage, UnicodeDecodeError) as error:
            if _code(error) == sqlite3.SQLITE_NOTADB:
                refuse_binary(path, but=b"SQLite format")
                raise self._foreign(path) from None
            if _code(error) in (*_BUSY, *_NO_ACCESS, *_NO_ROOM):
                raise FileError(f"Cannot read {path}: {error}.") from error
            raise damaged(path, error) from error

    def _version_of(self, connection: sqlite3.Connection, path: Path) -> int:
        (application_id,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if application_id != self.application_id:
            raise self._foreign(path)
        if version > self.version:
            raise FileError(
                f"{path} comes from a newer neatlab, or is damaged. Update neatlab to open it."
            )
        if version < 1:
            raise Damage(f"it claims version {version}")
        return version

    def _foreign(self, path: Path) -> FileError:
        return FileError(
            f"{path} is not a neatlab {self.noun}, or its start is damaged. Choose another file."
        )

    @contextmanager
    def _saving(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, Damage, UnicodeDecodeError) as error:
            if _code(error) in _BUSY:
                raise FileBusy(
                    f"Cannot save to {path} while another program has a query or a transaction "
                    "open on it. Close that."
                ) from error
            if _code(error) in _NO_ROOM:
                remedy = "Free some space, or check the disk."
            elif _code(error) in _NO_ACCESS:
                remedy = "Check that the file and its folder can be written."
            else:
                remedy = "The file is damaged."
            raise SaveError(f"Cannot save to {path}: {error}. {remedy}") from error


def damaged(path: Path, cause: object) -> FileError:
    return FileError(f"{path} is damaged or cut short ({cause}). Copy it again from its source.")


def _code(error: Exception) -> int | None:
    code = getattr(error, "sqlite_errorcode", None)
    return code and code & 0xFF


def _connect(path: Path, timeout: float) -> sqlite3.Connection:
    # Read-write, so that a crash's journal is rolled back; SQLite reads where it may not write.
    # `as_uri` would give a Windows network share a host, which SQLite refuses.
    name = quote(bytes(path.absolute()), safe="")
    connection = sqlite3.connect(
        f"file:{name}?mode=rw", uri=True, timeout=timeout, isolation_level=None
    )
    connection.execute("PRAGMA temp_store = MEMORY")
    return connection


def _draft_stem(path: Path) -> str:
    return f".{path.name[:100]}.draft-"


def _taken(path: Path) -> NameTaken:
    return NameTaken(f"{path} exists already. Choose another name.")


def _publish(draft: Path, path: Path) -> None:
    """Give a finished draft its final name, and delete what an earlier file of that name left."""
    if path.exists():
        raise _taken(path)
    Path(f"{path}-journal").unlink(missing_ok=True)  # SQLite would roll it back into the new file
    try:
        path.hardlink_to(draft)  # unlike a rename, it fails if the name was taken meanwhile
    except OSError:
        if path.exists():
            raise _taken(path) from None
        draft.rename(path)  # FAT has no links
    locks = path.parent.glob(f"{escape(path.name)}.{'[0-9a-f]' * 8}.lock")
    for leftover in (*locks, *path.parent.glob(f"{escape(_draft_stem(path))}*")):
        with suppress(OSError):
            leftover.unlink()
