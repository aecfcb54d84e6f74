"""This package offers neat-python's interface on neatlab's engine.

A script gets it by `neatlab script FILE`, or by `from neatlab import neat` for `import neat`.
The modules, names and arguments are neat-python's, since scripts rely on them.
"""

from typing import NoReturn

from neatlab.core.importing import collector_paused

with collector_paused():
    from neatlab.neat import activations, aggregations, graphs, math_util, nn, six_util
    from neatlab.neat.checkpoint import Checkpointer
    from neatlab.neat.config import Config
    from neatlab.neat.coverage import NotCovered
    from neatlab.neat.genes import DefaultConnectionGene, DefaultNodeGene
    from neatlab.neat.genome import DefaultGenome
    from neatlab.neat.mixture import watch_for_neat_python
    from neatlab.neat.parallel import ParallelEvaluator
    from neatlab.neat.population import CompleteExtinctionException, Population
    from neatlab.neat.reporting import StdOutReporter
    from neatlab.neat.reproduction import DefaultReproduction
    from neatlab.neat.species import DefaultSpeciesSet
    from neatlab.neat.stagnation import DefaultStagnation
    from neatlab.neat.statistics import StatisticsReporter
    from neatlab.neat.threaded import ThreadedEvaluator

__version__ = "2.0.0"  # the version of neat-python whose rules this package follows
__all__ = [
    "Checkpointer",
    "CompleteExtinctionException",
    "Config",
    "DefaultConnectionGene",
    "DefaultGenome",
    "DefaultNodeGene",
    "DefaultReproduction",
    "DefaultSpeciesSet",
    "DefaultStagnation",
    "NotCovered",
    "ParallelEvaluator",
    "Population",
    "StatisticsReporter",
    "StdOutReporter",
    "ThreadedEvaluator",
    "activations",
    "aggregations",
    "checkpoint",
    "config",
    "genes",
    "genome",
    "graphs",
    "math_util",
    "nn",
    "parallel",
    "population",
    "reporting",
    "six_util",
    "species",
    "statistics",
]

watch_for_neat_python()


def __getattr__(name: str) -> NoReturn:
    raise NotCovered.of(f"neat.{name}")
