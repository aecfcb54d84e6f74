"""This registry lists the algorithms by the names that presets use."""

from typing import Any

from neatlab.algorithms.algorithm import Algorithm
from neatlab.algorithms.auto.auto import SelfTuning
from neatlab.algorithms.es.es import EvolutionStrategy
from neatlab.algorithms.es.random_search import RandomSearch
from neatlab.algorithms.ga.ga import GeneticAlgorithm
from neatlab.algorithms.interactive.interactive import Interactive
from neatlab.algorithms.map_elites.map_elites import MapElites
from neatlab.algorithms.neat_python.search import NeatPython
from neatlab.algorithms.species.neat import Neat

ALGORITHMS: dict[str, type[Algorithm[Any]]] = {
    Neat.name: Neat,
    SelfTuning.name: SelfTuning,
    GeneticAlgorithm.name: GeneticAlgorithm,
    EvolutionStrategy.name: EvolutionStrategy,
    MapElites.name: MapElites,
    RandomSearch.name: RandomSearch,
}
# No list offers these two: one follows a neat-python script's config, and one a person's picks.
ALL_ALGORITHMS: dict[str, type[Algorithm[Any]]] = {
    **ALGORITHMS,
    NeatPython.name: NeatPython,
    Interactive.name: Interactive,
}
