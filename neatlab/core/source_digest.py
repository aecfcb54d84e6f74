"""This module hashes a source file with every neatlab module that it imports, directly or not."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A pattern finds the imports, since parsing would add 0.1 s to the start of every process.
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|.*)", re.MULTILINE)


def source_digest(path: Path) -> str:
    reached = {path}
    waiting = [path]
    while waiting:
        found = _imported(waiting.pop()) - reached
        reached |= found
        waiting += found
    texts = (_text(each) for each in sorted(reached))
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


@cache
def _text(path: Path) -> str:
    """Return a source file's text as first read, since a process keeps the code it imported."""
    return path.read_text("utf-8")


@cache
def _imported(path: Path) -> frozenset[Path]:
    """Return the files of the neatlab modules that a file imports directly."""
    stems = []
    for origin, listed in _IMPORT.findall(_text(path)):
        names = re.findall(r"[\w.]+", listed)
        for module in [origin, *(f"{origin}.{name}" for name in names)] if origin else names:
            if origin.startswith("."):
                level = len(origin) - len(origin.lstrip("."))
                stems.append(path.parents[level - 1].joinpath(*module.split(".")))
            elif module.partition(".")[0] == PACKAGE.name:
                stems.append(PACKAGE.joinpath(*module.split(".")[1:]))
    return frozenset(file for stem in stems if (file := _module_file(stem)))


@cache
def _module_file(stem: Path) -> Path | None:
    files = stem / "__init__.py", stem.with_suffix(".py")
    return next((file for file in files if file.is_file()), None)
