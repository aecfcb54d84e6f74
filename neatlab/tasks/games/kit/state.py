"""A game declares the state of an episode as a class, and the kit holds it as a NumPy record."""

import inspect
import typing
from typing import Any

import numba
import numpy as np

from neatlab.core.errors import SettingsError

PLAYING = 0
KEPT_BY_THE_KIT = ("seed", "random", "steps", "score")

# This is all that numba lacks to take a record that holds an array of booleans.
numba.types.boolean.bitwidth = 8  # type: ignore[attr-defined]


class State:
    """Subclass this and annotate the fields. Each is zero when an episode starts.

    The kit keeps `seed`, `random`, `steps` and `score`. The rules end an episode by setting
    `ending` to the number of one of the game's `endings`, counted from 1.
    """

    seed: int
    random: np.uint64
    steps: int
    score: float
    ending: int


class Record(np.record):  # type: ignore[misc]
    """A game state for Python code. A field named `size` wins over NumPy's attribute."""

    def __getattribute__(self, name: str) -> Any:
        attribute = np.void.__getattribute__
        return self[name] if name in attribute(self, "dtype").fields else attribute(self, name)


def array(kind: type, *shape: int) -> Any:
    """Declare a field that holds an array: `board: np.ndarray = array(int, 8, 8)`."""
    return np.dtype((kind, shape))


def record_type(state: type[State]) -> np.dtype:
    taken = inspect.get_annotations(state).keys() & inspect.get_annotations(State).keys()
    if taken and state is not State:
        raise SettingsError(f"Every state has `{min(taken)}`. Remove it from {state.__name__}.")
    fields = []
    for name, annotation in typing.get_type_hints(state).items():
        kind = getattr(state, name, annotation)
        is_type = isinstance(kind, type | np.dtype)
        if not is_type or np.dtype(kind).base.kind not in "biuf":
            raise SettingsError(
                f"{state.__name__}.{name} must be a float, an int, a bool or an array(...) of "
                "them, with no default. Give it its first value in start."
            )
        fields.append((name, kind))
    return np.dtype((Record, fields), align=True)
