"""This module seeds and isolates `random` and `numpy.random`, which users' code often uses."""

import random
import threading
from functools import lru_cache
from typing import Any

import numpy as np

# ruff: noqa: NPY002 - the global generator is the subject here

IMPORT_SEED = 0  # the same in every run and process, so that a file defines one task

_turn = threading.RLock()


def seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def globals_were_used(seed: int) -> bool:
    """Return whether the global generators were used since `seed_globals(seed)`. Reseed after."""
    return _draw() != _first_draw(seed)


class PrivateRandomState:
    """A context with its own state of the global random generators, kept between entries.

    Code outside the context draws the same numbers as if it had never been entered.
    """

    def __init__(self) -> None:
        self._inside: tuple[Any, Any] | None = None

    def __enter__(self) -> None:
        _turn.acquire()
        self._outside = _states()
        if self._inside is not None:
            _restore(self._inside)

    def __exit__(self, *_: object) -> None:
        self._inside = _states()
        _restore(self._outside)
        _turn.release()


def _draw() -> tuple[float, float]:
    return random.random(), np.random.random()


@lru_cache(maxsize=256)
def _first_draw(seed: int) -> tuple[float, float]:
    seed_globals(seed)
    return _draw()


def _states() -> tuple[Any, Any]:
    return random.getstate(), np.random.get_state(legacy=False)


def _restore(states: tuple[Any, Any]) -> None:
    random.setstate(states[0])
    np.random.set_state(states[1])
