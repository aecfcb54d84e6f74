"""Novelty search (Lehman and Stanley, 2011): selection by behaving unlike those before.

It changes only the fitness that an algorithm is told, and so works under any of them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from neatlab.behaviour import Measures, filled_ranges
from neatlab.errors import TaskError
from neatlab.evaluation.scores import ranks_of
from neatlab.evaluation.training import has_fitness, selection_fitness_of
from neatlab.settings.declaration import Effect, Section, setting

MAX_ARCHIVE = 10_000
NO_BEHAVIOURS = np.zeros((0, 0), np.float32)
BY_FITNESS = np.zeros(0)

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


class Judgement(NamedTuple):
    """`selection` is what stands in for each member's fitness, or BY_FITNESS if nothing does."""

    selection: np.ndarray = BY_FITNESS
    mean_novelty: float | None = None


def judge(
    evaluations: np.ndarray,
    behaviours: np.ndarray,
    archive: np.ndarray,
    measures: Measures,
    settings: NoveltySettings,
) -> Judgement:
    """Fitness and novelty have no common unit, so their ranks are blended."""
    is_sound = has_fitness(evaluations)
    if not is_sound.any():
        return Judgement()
    novelty = novelty_of(behaviours[is_sound], archive, measures, settings.neighbours)
    fitness = selection_fitness_of(evaluations)[is_sound]
    selection = np.zeros(len(evaluations))
    selection[is_sound] = (1 - settings.weight) * ranks_of(fitness)
    selection[is_sound] += settings.weight * ranks_of(novelty)
    return Judgement(selection, float(novelty.mean()))


def check_finite(evaluations: np.ndarray, behaviours: np.ndarray, measures: Measures) -> None:
    """Only a member that has no finite fitness either may lack a finite behaviour."""
    is_sound = has_fitness(evaluations)
    for _, measure in np.argwhere(~np.isfinite(behaviours) & is_sound[:, None])[:1]:
        raise TaskError(
            f'The measure "{list(measures)[measure]}" was not a finite number in an episode. A '
            "behaviour must be finite to be compared with others."
        )


def novelty_of(
    behaviours: np.ndarray, archive: np.ndarray, measures: Measures, neighbours: int
) -> np.ndarray:
    """Each one's mean distance to its nearest others. A measure's range has the length 1."""
    from scipy.spatial import KDTree  # slow to import, and few runs need it

    known = np.concatenate([behaviours, archive]) if len(archive) else behaviours
    lengths = np.diff(filled_ranges(measures.values(), known)).ravel()
    count = min(neighbours, len(known) - 1)
    if not count:
        return np.zeros(len(behaviours))
    # The nearest of all is the behaviour itself.
    distances, _ = KDTree(known / lengths).query(behaviours / lengths, range(2, count + 2))
    return distances.mean(axis=1)


def with_admissions(
    archive: np.ndarray, behaviours: np.ndarray, generation: int, settings: NoveltySettings
) -> np.ndarray:
    """The archive after a generation. Its members enter at even steps, whatever they scored."""
    size = len(behaviours)
    count = min(settings.admitted, size)
    entering = behaviours[(generation + np.arange(count) * size // count) % size]
    entering = entering[np.isfinite(entering).all(axis=1)]
    is_alike = archive.shape[1] == entering.shape[1]
    return (np.concatenate([archive, entering]) if is_alike else entering)[-settings.archive :]
