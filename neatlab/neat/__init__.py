"""neat-python's interface on neatlab's engine: `from neatlab import neat` for `import neat`.

The modules, names and arguments are neat-python's, since scripts rely on them.
"""

from typing import NoReturn

from neatlab.neat import math_util, nn
from neatlab.neat.checkpoint import Checkpointer
from neatlab.neat.config import Config
from neatlab.neat.coverage import NotCovered
from neatlab.neat.genome import DefaultGenome
from neatlab.neat.parallel import ParallelEvaluator
from neatlab.neat.population import CompleteExtinctionException, Population
from neatlab.neat.reporting import StdOutReporter
from neatlab.neat.reproduction import DefaultReproduction
from neatlab.neat.species import DefaultSpeciesSet
from neatlab.neat.stagnation import DefaultStagnation
from neatlab.neat.statistics import StatisticsReporter

__all__ = [
    "Checkpointer",
    "CompleteExtinctionException",
    "Config",
    "DefaultGenome",
    "DefaultReproduction",
    "DefaultSpeciesSet",
    "DefaultStagnation",
    "NotCovered",
    "ParallelEvaluator",
    "Population",
    "StatisticsReporter",
    "StdOutReporter",
    "math_util",
    "nn",
]


def __getattr__(name: str) -> NoReturn:
    raise NotCovered.of(f"neat.{name}")
