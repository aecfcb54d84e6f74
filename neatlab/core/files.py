"""This module says where neatlab keeps its data, and reads and writes users' small files."""

import base64
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import platformdirs

from neatlab.core.errors import FileError

MAX_TEXT_BYTES = 8_000_000
_PICKLE = (
    "a pickle, which neatlab never opens, since that can run code. To bring a winner of your "
    "own from neat-python, export it there, and open the JSON:\n"
    "    from neat.export import export_network_json  # neat-python 1.0 or later\n"
    "    network = neat.nn.FeedForwardNetwork.create(winner, config)\n"
    '    export_network_json(network, "winner.json")\n'
    "Its config file comes across with `neatlab convert`"
)
# Users mistake these kinds of file for neatlab's text files. The keys are their first bytes.
_BINARY_KINDS = {
    b"\x80": _PICKLE,
    b"\x1f\x8b": f"compressed. A neat-python checkpoint is also {_PICKLE}",
    b"PK\x03\x04": "a zip archive. Choose a preset, run or champion that neatlab saved",
    b"SQLite format": "a run or a study, not text. Go on with it by `neatlab resume` or `study`",
}


def home() -> Path:
    """Return the folder that holds runs, saved presets and preferences."""
    chosen = os.environ.get("NEATLAB_HOME") or platformdirs.user_data_path("neatlab", False)
    return Path(chosen).expanduser().resolve()


def can_name_file(name: str) -> bool:
    """Return whether this system's encoding of file names, which may be ASCII, can hold `name`."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return False
    return True


def stem_as_text(path: Path) -> str:
    """Return a file's stem as valid text, replacing any bytes that the system cannot decode."""
    return path.stem.encode(errors="surrogateescape").decode(errors="replace")


def check_name(path: Path) -> None:
    if not can_name_file(str(path)):
        raise FileError(f"This system cannot name a file {path}. Use only ASCII letters in it.")


def read_text(path: Path) -> str:
    check_name(path)
    try:
        refuse_binary(path)
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise FileError(f"{path} is larger than the limit of {MAX_TEXT_BYTES // 10**6} MB.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FileError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise FileError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from error


def refuse_binary(path: Path, but: bytes = b"") -> None:
    with path.open("rb") as file:
        head = file.read(16)
    for start, kind in _BINARY_KINDS.items():
        if head.startswith(start) and start != but:
            raise FileError(f"{path} is {kind}.")
    if path.suffix.lower() in (".pkl", ".pickle"):
        raise FileError(f"{path} is {_PICKLE}.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, and then move it to `path`. A failure keeps the old file."""
    check_name(path)
    draft = path.parent / f".{uuid4().hex}{path.suffix}"
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_readable_text(path: Path, text: str) -> None:
    """Write a text file, but refuse text that is too large for neatlab to read back."""
    if (size := len(text.encode())) > MAX_TEXT_BYTES:
        raise FileError(
            f"{path} was not written: at {size / 1e6:.1f} MB it would be past the limit of "
            f"{MAX_TEXT_BYTES // 10**6} MB for reading it again."
        )
    write_text(path, text)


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


def pack_text(text: str) -> str:
    """Compress text, and return it in base 64."""
    return base64.b64encode(zlib.compress(text.encode())).decode()


def unpack_text(packed: str) -> bytes:
    """Decode and decompress text, up to the size limit for a file, which no valid text reaches."""
    return zlib.decompressobj().decompress(base64.b64decode(packed), MAX_TEXT_BYTES)
