"""NEAT's compatibility distance between two genomes is c1·E/N + c2·D/N + c3·W."""

from typing import NamedTuple

import numpy as np

from neatlab.algorithms.genes.settings import NetworkSettings
from neatlab.algorithms.species.settings import SpeciationSettings
from neatlab.core.compiled import kernel
from neatlab.settings.values import Settings

_EVERY_GENE = 2**31


class DistanceCoefficients(NamedTuple):
    """The distance's coefficients. N is the larger genome's connections less `uncounted`, or 1."""

    excess: float
    disjoint: float
    weights: float
    uncounted: int

    @classmethod
    def of(cls, values: Settings, inputs: int, outputs: int) -> "DistanceCoefficients":
        settings = values.of(SpeciationSettings)
        bias_inputs = values.of(NetworkSettings).bias == "input"
        uncounted = {"added": inputs + bias_inputs + outputs, "genes": 0, "none": _EVERY_GENE}
        return cls(
            settings.excess, settings.disjoint, settings.weights, uncounted[settings.normalise]
        )


@kernel
def distance_terms(
    ours: np.ndarray, theirs: np.ndarray, coefficients: DistanceCoefficients
) -> tuple[float, float, float]:
    """Return the excess, disjoint and weight terms of the distance between two genomes."""
    here = there = matching = disjoint = 0
    difference = 0.0
    while here < len(ours) and there < len(theirs):
        if ours[here].innovation == theirs[there].innovation:
            difference += abs(ours[here].weight - theirs[there].weight)
            matching, here, there = matching + 1, here + 1, there + 1
        elif ours[here].innovation < theirs[there].innovation:
            disjoint, here = disjoint + 1, here + 1
        else:
            disjoint, there = disjoint + 1, there + 1
    excess = len(ours) - here + len(theirs) - there
    genes = max(max(len(ours), len(theirs)) - coefficients.uncounted, 1)
    return (
        coefficients.excess * excess / genes,
        coefficients.disjoint * disjoint / genes,
        coefficients.weights * difference / max(matching, 1),
    )
