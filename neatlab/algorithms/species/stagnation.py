"""These functions find the species that have stopped improving, and so may breed no more."""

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


def new_species(first_id: int, count: int, generation: int) -> np.ndarray:
    """Return SPECIES rows with consecutive ids, and with no fitness yet."""
    ids = range(first_id, first_id + count)
    return np.array([(id, generation, -np.inf, -np.inf) for id in ids], SPECIES)


def with_progress(species: np.ndarray, best: np.ndarray, generation: int) -> np.ndarray:
    species = species.copy()
    species["best"] = best
    species["improved"][best > species["record"]] = generation
    species["record"] = np.maximum(species["record"], best)
    return species


def stagnant(
    species: np.ndarray, generation: int, protected: np.ndarray, settings: SpeciationSettings
) -> np.ndarray:
    """Return which stagnant species go: the worst first, but no protected one, nor too many."""
    overdue = np.flatnonzero((generation - species["improved"] > settings.patience) & ~protected)
    worst_first = overdue[species["best"][overdue].argsort(kind="stable")]
    removed = np.zeros(len(species), bool)
    removed[worst_first[: max(len(species) - settings.survivors, 0)]] = True
    return removed


def outside_the_best(species: np.ndarray, protected: np.ndarray) -> np.ndarray:
    """Return which species to remove when the population has stalled: all but the best two."""
    removed = ~protected
    removed[(-species["best"]).argsort(kind="stable")[:REFOCUSED_SPECIES]] = False
    return removed
