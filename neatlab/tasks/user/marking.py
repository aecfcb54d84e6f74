"""This module defines `neatlab.task`, the decorator that marks a fitness function."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from neatlab.core.behaviour import Measures, Range, measures_from
from neatlab.core.errors import SettingsError
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS


@dataclass(frozen=True)
class FitnessFunction:
    """This is a function that `neatlab.task` has marked, with its inputs and outputs."""

    function: Callable[..., Any]
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    threshold: float | None
    together: bool
    measures: Measures = field(default_factory=dict)

    def __call__(self, networks: Any) -> Any:
        return self.function(networks)


def task(
    *,
    inputs: int | Iterable[str],
    outputs: int | Iterable[str],
    threshold: float | None = None,
    together: bool = False,
    measures: Iterable[str] | Mapping[str, Range] = (),
) -> Callable[[Callable[..., Any]], FitnessFunction]:
    """Mark a function from a network to its fitness as a task.

    Inputs and outputs are counts or names. A score of `threshold` solves the task. With `together`,
    the function takes a list of networks and returns their fitnesses. With `measures`, which are
    names or names with (low, high), it gives (fitness, behaviour) for a network. A fitness may be a
    list or a dict of several objectives, in each of which more is better.
    """
    input_names = _names("input", inputs, MAX_INPUTS)
    output_names = _names("output", outputs, MAX_OUTPUTS)
    checked_measures = measures_from(measures)
    if threshold is not None and not (isinstance(threshold, Real) and math.isfinite(threshold)):
        raise SettingsError(f"threshold: expected a finite number or None, but got {threshold!r}.")

    def mark(function: Callable[..., Any]) -> FitnessFunction:
        name = getattr(function, "__name__", "fitness")
        return FitnessFunction(
            function, name, input_names, output_names, threshold, together, checked_measures
        )

    return mark


def _names(stem: str, given: Any, limit: int) -> tuple[str, ...]:
    names = range(int(given)) if isinstance(given, Integral) else list(given)
    if not 1 <= len(names) <= limit:
        raise SettingsError(f"{stem}s: expected 1 to {limit:,} of them, but got {len(names):,}.")
    return tuple(name if isinstance(name, str) else f"{stem} {name}" for name in names)
