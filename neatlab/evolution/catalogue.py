"""The algorithms, by the name that presets use."""

from typing import Any

from neatlab.evolution.algorithm import Algorithm
from neatlab.evolution.ga.ga import GeneticAlgorithm
from neatlab.evolution.neat.neat import Neat

ALGORITHMS: dict[str, type[Algorithm[Any]]] = {
    Neat.name: Neat,
    GeneticAlgorithm.name: GeneticAlgorithm,
}
