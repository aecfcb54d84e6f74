"""Where neatlab keeps its data, and how it reads and writes users' small files."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import platformdirs

from neatlab.errors import FileError

MAX_TEXT_BYTES = 8_000_000


def home() -> Path:
    """The folder of runs, saved presets and preferences."""
    chosen = os.environ.get("NEATLAB_HOME") or platformdirs.user_data_path("neatlab", False)
    return Path(chosen).expanduser().resolve()


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise FileError(f"{path} is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise FileError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write that then takes the place of `path`, so a failure leaves the old file."""
    draft = path.parent / f".{uuid4().hex}{path.suffix}"
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def refuse_existing(path: Path, remedy: str) -> None:
    if path.exists():
        raise FileError(f"{path} exists already. Choose another name, or {remedy}.")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(f"Cannot make {path}: {error.strerror}. Choose another place.") from error
