"""A ranker decides what parents are chosen by.

A new one subclasses `FitnessRanker`, and is chosen in `ranker_for`. What it must remember goes in
`RankerState`, and in `Outcome` too unless the stored results can give it back.
"""

from typing import NamedTuple

import numpy as np

from neatlab.algorithms.results import Results, has_fitness
from neatlab.core.streams import Purpose, named_stream, stream
from neatlab.engine.evaluation import novelty
from neatlab.engine.evaluation.scores import ranks_of
from neatlab.engine.evaluation.survivors import PATIENCE, GivingUp
from neatlab.engine.history.events import SurvivorsFavoured
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import Ranker


class RankerState(NamedTuple):
    """The state of all rankers. All of it is kept up to date, since an edit can switch rankers."""

    archive: np.ndarray = novelty.EMPTY_ARCHIVE  # past behaviours, for novelty
    giving_up: GivingUp = GivingUp()


class FitnessRanker(Ranker):
    """A ranker that selects parents by fitness, and keeps the state of all rankers up to date.

    Other rankers override `selection_fitness`.
    """

    basis = "fitness"  # completes "Parents were chosen by"

    def __init__(self, setup: Setup, state: RankerState) -> None:
        super().__init__(setup)
        self.state = state

    def rank(self, results: Results) -> Results:
        ranked = results._replace(selection_fitness=self.selection_fitness(results))
        archive = archive_after(self.state.archive, self.setup, results)
        self.state = RankerState(archive, self._giving_up_after(results))
        return ranked

    def selection_fitness(self, results: Results) -> np.ndarray:
        """Return a finite number for each member. The larger it is, the more the member breeds."""
        return results.selection_fitness

    def _giving_up_after(self, results: Results) -> GivingUp:
        experiment, step_limit = self.setup.experiment, self.setup.spec.step_limit
        applies = experiment.episodes.favour_survivors and experiment.task.can_cut_episodes
        if not (applies and experiment.algorithm_type.selects_by_fitness):
            return GivingUp()
        if self.setup.generation == 0:
            return GivingUp.first_seen(results, step_limit)
        giving_up = self.state.giving_up.after(results, step_limit)
        if giving_up.streak == PATIENCE:
            self.events.append(SurvivorsFavoured())
        return giving_up


class SurvivorRanker(FitnessRanker):
    """A ranker that selects by fitness, but puts genomes that end their episodes at once last."""

    basis = "a rank in fitness that favours survivors"

    def selection_fitness(self, results: Results) -> np.ndarray:
        return self.state.giving_up.survivors_first(results)


class NoveltyRanker(FitnessRanker):
    """A ranker that selects parents by a blend of their ranks in novelty and in fitness."""

    follows_fitness = False

    def __init__(self, setup: Setup, state: RankerState) -> None:
        super().__init__(setup, state)
        self._settings = setup.experiment.novelty
        self.basis = "a rank in novelty" + " and fitness" * (self._settings.weight < 1)

    def selection_fitness(self, results: Results) -> np.ndarray:
        is_scored = has_fitness(results.evaluations)
        blend = np.zeros(len(is_scored))
        if is_scored.any():
            weight, neighbours = self._settings.weight, self._settings.neighbours
            behaviours, measures = results.behaviours[is_scored], self.setup.spec.measures
            found = novelty.novelty_of(behaviours, self.state.archive, measures, neighbours)
            blend[is_scored] = (1 - weight) * ranks_of(results.selection_fitness[is_scored])
            blend[is_scored] += weight * ranks_of(found)
            self.statistics["novelty"] = float(found.mean())
        return blend


class RandomRanker(FitnessRanker):
    """A ranker that selects parents by chance alone, as the control for an experiment."""

    basis = "a random number"
    follows_fitness = False

    def selection_fitness(self, results: Results) -> np.ndarray:
        breeding = stream(self.setup.seed, self.setup.generation, Purpose.BREEDING)
        return named_stream(breeding, "selection").random(len(results.evaluations))


def archive_after(archive: np.ndarray, setup: Setup, results: Results) -> np.ndarray:
    """Return novelty's archive after a generation."""
    before = novelty.EMPTY_ARCHIVE if setup.changes_rules else archive
    return novelty.admitted(before, results, setup.generation, setup.experiment.novelty)


def ranker_for(setup: Setup, state: RankerState) -> FitnessRanker:
    """Return the ranker that the settings ask for. Reset its state if the task's rules changed."""
    settings = setup.experiment.novelty
    if setup.changes_rules:
        state = RankerState()
    if settings.random:
        return RandomRanker(setup, state)
    if settings.weight:
        return NoveltyRanker(setup, state)
    if state.giving_up.has_prevailed:
        return SurvivorRanker(setup, state)
    return FitnessRanker(setup, state)
