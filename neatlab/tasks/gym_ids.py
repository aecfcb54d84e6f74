"""This module parses Gymnasium ids, which may lack a version or begin with a module's name."""

import re
from collections.abc import Iterable
from pathlib import Path


def newest(id: str, known: Iterable[str]) -> str:
    """Add the highest known version to an id that has none. Return any other id unchanged."""
    if re.search(r"-v\d+$", id):
        return id
    pattern = re.compile(rf"{re.escape(id)}-v(\d+)")
    versions = [found for each in known if (found := pattern.fullmatch(each))]
    return max(versions, key=lambda found: int(found[1]))[0] if versions else id


def modules_in(names: Iterable[object]) -> list[str]:
    """Return the module of each name like module:Env-v1.

    Pass only names that a user has typed, never a file's, since importing a module runs its code.
    """
    return [module for name in names if (module := split(str(name))[0])]


def split(name: str) -> tuple[str | None, str]:
    """Split `module:Env-v1` into the module and the id. The module is None if there is none."""
    found = re.fullmatch(r"([\w./\\-]{2,}):([\w./-]+)", name)
    return (found[1], found[2]) if found and not Path(name).is_file() else (None, name)
