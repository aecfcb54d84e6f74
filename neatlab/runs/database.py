"""SQLite files that say what they are, and whose failures read as plain messages."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from neatlab.errors import FileError, NameTaken, SaveError
from neatlab.files import make_folder


@dataclass(frozen=True)
class Format:
    noun: str
    application_id: int
    version: int
    schema: str

    @contextmanager
    def creating(self, path: Path) -> Iterator[sqlite3.Connection]:
        """A new file, which is gone again if filling it fails. It never replaces another."""
        make_folder(path.parent)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise NameTaken(f"{path} exists already. Choose another name.") from None
        except OSError as error:
            raise SaveError(
                f"Cannot write {path}: {error.strerror}. Choose another place."
            ) from None
        try:
            with self.writing(path) as database:
                database.execute("PRAGMA page_size = 1024")  # a genome would waste a third of 4096
                database.executescript(
                    f"BEGIN; PRAGMA application_id = {self.application_id}; "
                    f"PRAGMA user_version = {self.version}; {self.schema}"
                )
                yield database
        except BaseException:
            path.unlink(missing_ok=True)
            raise

    @contextmanager
    def writing(self, path: Path) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        try:
            with closing(_connect(path)) as database, database:
                yield database
        except sqlite3.Error as error:
            raise SaveError(
                f"Cannot save to {path}: {error}. Free some space, or check that the file and its "
                "folder can be written."
            ) from error

    @contextmanager
    def reading(self, path: Path) -> Iterator[sqlite3.Connection]:
        """One consistent view of the file."""
        if not path.is_file():
            raise FileError(f"There is no file {path}. Check the path.")
        foreign = FileError(f"{path} is not a neatlab {self.noun}. Choose another file.")
        try:
            with closing(_connect(path)) as database:
                database.execute("BEGIN")
                if database.execute("PRAGMA application_id").fetchone()[0] != self.application_id:
                    raise foreign
                if database.execute("PRAGMA user_version").fetchone()[0] > self.version:
                    raise FileError(
                        f"{path} comes from a newer neatlab. Update neatlab to open it."
                    )
                yield database
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                raise foreign from None
            if isinstance(error, sqlite3.OperationalError):
                raise FileError(f"Cannot read {path}: {error}.") from error
            raise damaged(path, error) from error


def damaged(path: Path, cause: object) -> FileError:
    return FileError(f"{path} is damaged or cut short ({cause}). Copy it again from its source.")


def _connect(path: Path) -> sqlite3.Connection:
    # Read-write, so that a crash's journal is rolled back; SQLite reads where it may not write.
    # `as_uri` would give a Windows network share a host, which SQLite refuses.
    name = quote(bytes(path.absolute()), safe="")
    return sqlite3.connect(f"file:{name}?mode=rw", uri=True, timeout=10)
