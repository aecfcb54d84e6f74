"""This module hashes a source file with every neatlab module that it imports, directly or not."""

import hashlib
import os
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A pattern finds the imports, since parsing would add 0.1 s to the start of every process.
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|.*)", re.MULTILINE)


def source_digest(path: Path) -> str:
    # Files are named by strings here, since pathlib would add 20 ms to the start of every process.
    reached = {str(path)}
    waiting = [str(path)]
    while waiting:
        found = _imported(waiting.pop()) - reached
        reached |= found
        waiting += found
    return hashlib.sha256(b"".join(map(_own_digest, sorted(reached)))).hexdigest()


@cache
def _text(file: str) -> str:
    """Return a source file's text as first read, since a process keeps the code it imported."""
    return Path(file).read_text("utf-8")


@cache
def _own_digest(file: str) -> bytes:
    return hashlib.sha256(_text(file).encode()).digest()


@cache
def _imported(file: str) -> frozenset[str]:
    """Return the files of the neatlab modules that a file imports directly."""
    found = set()
    for origin, listed in _IMPORT.findall(_text(file)):
        names = re.findall(r"[\w.]+", listed)
        for module in [origin, *(f"{origin}.{name}" for name in names)] if origin else names:
            if origin.startswith("."):
                level = len(origin) - len(origin.lstrip("."))
                found.add(_module_file(str(Path(file).parents[level - 1]), module.lstrip(".")))
            elif module.partition(".")[0] == PACKAGE.name:
                found.add(_module_file(str(PACKAGE), module.partition(".")[2]))
    return frozenset(filter(None, found))


@cache
def _module_file(folder: str, module: str) -> str | None:
    stem = os.sep.join([folder, *filter(None, module.split("."))])  # noqa: PTH118
    return next(filter(os.path.isfile, (f"{stem}{os.sep}__init__.py", f"{stem}.py")), None)
