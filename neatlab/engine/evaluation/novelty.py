"""Novelty search (Lehman and Stanley, 2011) selects genomes that behave unlike earlier ones.

It changes only the fitness that an algorithm is told, and so works under any of them.
"""

from collections.abc import Iterator

import numpy as np

from neatlab.algorithms.results import Results, has_fitness
from neatlab.core.behaviour import Measures, filled_ranges
from neatlab.core.errors import TaskError
from neatlab.settings.declaration import Effect, Section, setting

MAX_ARCHIVE = 10_000
EMPTY_ARCHIVE = np.zeros((0, 0), np.float32)

# fmt: off


class NoveltySettings(Section, name="novelty", title="Novelty"):
    weight: float = setting(
        0.0, "Novelty",
        "What parents are chosen by. 0 is fitness alone, and 1 is novelty alone: how far a "
        "genome's behaviour lies from those before it. The champion is still chosen by score.",
        0, 1, effect=Effect.FITNESS, common=True)
    random: bool = setting(
        False, "Select at random",
        "The control for an experiment: parents are chosen by chance alone.",
        effect=Effect.FITNESS)
    neighbours: int = setting(
        15, "Neighbours",
        "Novelty is the mean distance to so many of the nearest behaviours, in the generation and "
        "the archive.", 1, 100, effect=Effect.FITNESS)
    admitted: int = setting(
        4, "Added to archive", "How many behaviours of each generation enter the archive.", 1, 100,
        effect=Effect.NEW_RUN, hidden=True)
    archive: int = setting(
        1000, "Archive size", "Once the archive holds this many behaviours, the oldest leave.",
        1, MAX_ARCHIVE, effect=Effect.NEW_RUN, hidden=True)

    @property
    def is_in_use(self) -> bool:
        return self.weight > 0 and not self.random

    def unused(self) -> Iterator[str]:
        if self.random:
            yield "weight"
        if not self.is_in_use:
            yield from ("neighbours", "admitted", "archive")

# fmt: on


def check_finite(results: Results, measures: Measures) -> None:
    """Raise a TaskError if a genome has a fitness, but a behaviour that is not finite."""
    is_scored = has_fitness(results.evaluations)
    for _, measure in np.argwhere(~np.isfinite(results.behaviours) & is_scored[:, None])[:1]:
        raise TaskError(
            f'The measure "{list(measures)[measure]}" was not a finite number in an episode. A '
            "behaviour must be finite to be compared with others."
        )


def novelty_of(
    behaviours: np.ndarray, archive: np.ndarray, measures: Measures, neighbours: int
) -> np.ndarray:
    """Return each behaviour's mean distance to its nearest neighbours, in units of the ranges."""
    from scipy.spatial import KDTree  # slow to import, and few runs need it

    known = np.concatenate([behaviours, archive]) if len(archive) else behaviours
    lengths = np.diff(filled_ranges(measures.values(), known)).ravel()
    count = min(neighbours, len(known) - 1)
    if not count:
        return np.zeros(len(behaviours))
    # The nearest of all is the behaviour itself.
    distances, _ = KDTree(known / lengths).query(behaviours / lengths, range(2, count + 2))
    return distances.mean(axis=1)


def admitted(
    archive: np.ndarray, results: Results, generation: int, settings: NoveltySettings
) -> np.ndarray:
    """Return the novelty archive with some new behaviours added, whatever they scored."""
    behaviours = results.behaviours
    size = len(behaviours)
    count = min(settings.admitted, size)
    entering = behaviours[(generation + np.arange(count) * size // count) % size]
    entering = entering[np.isfinite(entering).all(axis=1)]
    is_alike = archive.shape[1] == entering.shape[1]
    return (np.concatenate([archive, entering]) if is_alike else entering)[-settings.archive :]
