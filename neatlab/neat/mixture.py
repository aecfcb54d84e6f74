"""This module notices a program that uses both neat-python and neatlab.neat, usually a mistake."""

import sys
from pathlib import Path

from neatlab.neat.coverage import NotCovered, say_once

_REMEDY = (
    "Some file still has `import neat` or `from neat... import`. Run the script as "
    "`neatlab script FILE.py`, and all of them get neatlab's."
)
_BOTH = f"This program imports both neatlab.neat and neat-python. {_REMEDY}"


class _ImportWatcher:
    """This import hook warns when neat-python is imported, and never finds a module itself."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "neat" and not _is_alias_on_path():
            say_once(_BOTH)


def watch_for_neat_python() -> None:
    if "neat" in sys.modules and not _is_alias_on_path():
        say_once(_BOTH)
    sys.meta_path.insert(0, _ImportWatcher())


def refuse_original(given: object) -> None:
    """Raise an error if `given` is one of neat-python's own classes, or an instance of one."""
    kind = given if isinstance(given, type) else type(given)
    if kind.__module__.partition(".")[0] == "neat":
        raise NotCovered(
            f"This program mixes two libraries: neatlab.neat was given neat-python's "
            f"{kind.__module__}.{kind.__name__}. {_REMEDY}"
        )


def _is_alias_on_path() -> bool:
    """Return whether `import neat` gives neatlab.neat, as it does under `neatlab script`."""
    return str(Path(__file__).with_name("alias")) in sys.path
