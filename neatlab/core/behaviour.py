"""A behaviour descriptor is a few named numbers, the measures, that say how an episode went."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from neatlab.core.errors import SettingsError, TaskError

MAX_MEASURES = 16

Range = tuple[float, float]
Measures = dict[str, Range | None]  # by name, each with its usual range if that is known


def measures_from(given: Any) -> Measures:
    """Check a user's list of names, or dict of names to (low, high), and return it as Measures."""
    is_list = isinstance(given, list | tuple) and all(isinstance(name, str) for name in given)
    named = dict.fromkeys(given) if is_list and len(set(given)) == len(given) else given
    if not isinstance(named, Mapping) or not all(map(_is_measure, named.items())):
        raise SettingsError(
            'measures: expected different names, such as ["x", "y"], or names with their ranges, '
            f'such as {{"x": (0, 1)}}, but got {given!r:.80}.'
        )
    if len(named) > MAX_MEASURES:
        raise SettingsError(f"measures: {len(named):,} are past the limit of {MAX_MEASURES}.")
    return {name: span and (float(span[0]), float(span[1])) for name, span in named.items()}


def behaviour_from(given: Any, measures: Measures) -> np.ndarray:
    """Check a behaviour from a user's code, a sequence or a dict by measure. Return an array."""
    is_named = isinstance(given, Mapping) and given.keys() == measures.keys()
    try:
        behaviour = np.array([given[name] for name in measures] if is_named else given, float)
    except (TypeError, ValueError):
        behaviour = np.zeros(0)
    if given is None or behaviour.size != len(measures):
        raise TaskError(
            f"A behaviour must have one number for each of the {len(measures)} measures "
            f"({', '.join(measures)}), but it was {given!r:.60}."
        )
    return behaviour.ravel()


def filled_ranges(
    ranges: Iterable[Range | None], behaviours: np.ndarray, leaves_room: bool = False
) -> np.ndarray:
    """Return a row of (low, high) for each behaviour measure, filling in the unknown ranges.

    An unknown range is what `behaviours` span, or twice that if `leaves_room`.
    """

    def spanned(values: np.ndarray) -> Range:
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        room = (high - low) * leaves_room / 2 if low < high else max(abs(low), 1) / 2
        return low - room, high + room

    pairs = zip(ranges, behaviours.T, strict=True)
    return np.array([known or spanned(values) for known, values in pairs], float)


def cells_of(behaviours: np.ndarray, ranges: np.ndarray, side: int) -> np.ndarray:
    """Return each 2-D behaviour's cell on a square grid, as row * side + column.

    The first measure gives the column. A value outside its range counts as at the edge.
    """
    shares = (behaviours - ranges[:, 0]) / (ranges[:, 1] - ranges[:, 0])
    columns, rows = (shares * side).clip(0, side - 1).astype(np.int64).T
    return rows * side + columns


def _is_measure(item: tuple[Any, Any]) -> bool:
    name, span = item
    if not isinstance(name, str) or span is None:
        return isinstance(name, str)
    is_pair = isinstance(span, list | tuple) and len(span) == 2
    are_numbers = is_pair and all(isinstance(end, Real) and math.isfinite(end) for end in span)
    return are_numbers and span[0] < span[1]
