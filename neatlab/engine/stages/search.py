"""The search stage has an algorithm breed a population, and then tells it the results."""

from typing import Any

import numpy as np

from neatlab.algorithms.algorithm import Report
from neatlab.algorithms.population import Population
from neatlab.algorithms.results import Results
from neatlab.algorithms.trace import BreedingTrace
from neatlab.core.streams import Purpose, stream
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import Stage


class Search(Stage):
    """The stage that runs the algorithm. Its `state` is None before the first generation.

    If a `trace` is given, the algorithm notes in it how each genome was made.
    """

    report: Report  # `tell` sets it

    def __init__(self, setup: Setup, state: Any, trace: BreedingTrace | None = None) -> None:
        super().__init__(setup)
        self.state = state
        self._algorithm = setup.experiment.algorithm(setup.spec, trace)

    def ask(self) -> Population:
        """Breed the generation from the last one's results, or make the first."""
        setup, algorithm = self.setup, self._algorithm
        rng = stream(setup.seed, setup.generation, Purpose.BREEDING)
        if self.state is None:
            self.state = algorithm.begin(setup.experiment.aligned_founders(algorithm.inputs), rng)
        else:
            if setup.changes_fitness:
                self.state = algorithm.forget_fitness(self.state, setup.generation)
            self.state = algorithm.ask(self.state, setup.generation, setup.edited, rng)
        return algorithm.population(self.state)

    @property
    def explorers(self) -> np.ndarray:
        """Return the members that play only to gather steps for a learner."""
        return self._algorithm.explorers(self.state)

    def likely_best(self, results: Results) -> np.ndarray:
        """Return the genomes' indices, with the likeliest to do well in fresh episodes first."""
        return self._algorithm.likely_best(self.state, results.selection_fitness)

    def tell(self, results: Results) -> None:
        self.state, self.report = self._algorithm.tell(self.state, self.setup.generation, results)
        self.statistics = self.report.statistics
        self.events = self.report.events
