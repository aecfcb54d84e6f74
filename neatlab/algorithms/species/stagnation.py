"""Which species have stopped improving, and so may breed no more."""

import numpy as np

from neatlab.algorithms.species.settings import SpeciationSettings

SPECIES = np.dtype(
    [
        ("id", "<i4"),
        ("improved", "<i4"),  # the generation in which it set its record
        ("record", "<f8"),  # its best fitness ever
        ("best", "<f8"),  # its best fitness now
    ]
)
REFOCUSED_SPECIES = 2


def with_progress(species: np.ndarray, best: np.ndarray, generation: int) -> np.ndarray:
    species = species.copy()
    species["best"] = best
    species["improved"][best > species["record"]] = generation
    species["record"] = np.maximum(species["record"], best)
    return species


def stagnant(
    species: np.ndarray, generation: int, protected: np.ndarray, settings: SpeciationSettings
) -> np.ndarray:
    """Those to remove: the worst first, never a protected one, nor below the number kept."""
    overdue = np.flatnonzero((generation - species["improved"] > settings.patience) & ~protected)
    worst_first = overdue[species["best"][overdue].argsort(kind="stable")]
    removed = np.zeros(len(species), bool)
    removed[worst_first[: max(len(species) - settings.survivors, 0)]] = True
    return removed


def outside_the_best(species: np.ndarray, protected: np.ndarray) -> np.ndarray:
    """Those to remove when the whole population has stalled."""
    removed = ~protected
    removed[(-species["best"]).argsort(kind="stable")[:REFOCUSED_SPECIES]] = False
    return removed
