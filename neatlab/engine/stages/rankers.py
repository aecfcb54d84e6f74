"""A ranker decides what parents are chosen by.

A new one subclasses `FitnessRanker`, and is chosen in `ranker_for`. What it must remember goes in
`RankerState`, and in `Outcome` too unless the stored results can give it back.
"""

from typing import NamedTuple

import numpy as np

from neatlab.algorithms.population import Population
from neatlab.algorithms.results import Results, has_fitness
from neatlab.core.streams import Purpose, named_stream, stream
from neatlab.engine.evaluation import novelty
from neatlab.engine.evaluation.pareto import pareto_ranks
from neatlab.engine.evaluation.scores import ranks_of
from neatlab.engine.evaluation.survivors import PATIENCE, GivingUp
from neatlab.engine.history.events import SurvivorsFavoured
from neatlab.engine.history.front import NO_FRONT, Front
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import Ranker
from neatlab.network.graphs import enabled_counts

SHRINKING = 0.8  # a centre may be pruned to this share of the smallest good network's connections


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

    def rank(self, population: Population, results: Results) -> Results:
        ranked = results._replace(selection_fitness=self.selection_fitness(population, results))
        archive = archive_after(self.state.archive, self.setup, results)
        self.state = RankerState(archive, self._giving_up_after(results))
        return ranked

    def selection_fitness(self, population: Population, results: Results) -> np.ndarray:
        """Return a finite number for each member. The larger it is, the more the member breeds."""
        return results.selection_fitness

    def _giving_up_after(self, results: Results) -> GivingUp:
        experiment, step_limit = self.setup.experiment, self.setup.spec.step_limit
        applies = experiment.episodes.favour_survivors and experiment.task.can_cut_episodes
        applies = applies and not self.setup.objectives.are_several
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

    def selection_fitness(self, population: Population, results: Results) -> np.ndarray:
        return self.state.giving_up.survivors_first(results)


class ParetoRanker(FitnessRanker):
    """A ranker that sorts genomes by several objectives, as NSGA-II does. Fitness is the first.

    The search's elites stand in for NSGA-II's surviving parents. A search that moves a centre has
    none to hold the fit end of the front, and would drift to the easy end, such as a network with
    no connections. So there the less fit half comes after the sorted half, and last come the
    networks that are far smaller than the good ones on the run's `front`.
    """

    basis = "a rank in several objectives"

    def __init__(self, setup: Setup, state: RankerState, front: Front) -> None:
        super().__init__(setup, state)
        self._front = front

    def selection_fitness(self, population: Population, results: Results) -> np.ndarray:
        setup, fitness = self.setup, results.selection_fitness
        sizes = enabled_counts(population.graphs)
        is_scored = is_sorted = has_fitness(results.evaluations)
        ranks = ranks_of(fitness) - 1
        if setup.experiment.moves_centres:
            is_too_small = sizes < SHRINKING * self._front.smallest_good
            is_sorted = is_scored & (fitness >= np.median(fitness)) & ~is_too_small
            ranks -= is_too_small | ~is_scored
        if is_sorted.any():
            merits = setup.objectives.merits(fitness, results.measured, sizes)
            ranks[is_sorted] = pareto_ranks(merits[is_sorted], demotes_copies=setup.spec.is_exact)
        return ranks_of(ranks)


class NoveltyRanker(FitnessRanker):
    """A ranker that selects parents by a blend of their ranks in novelty and in `merit`."""

    follows_fitness = False

    def __init__(self, setup: Setup, state: RankerState, merit: FitnessRanker) -> None:
        super().__init__(setup, state)
        self._merit = merit
        self._settings = setup.experiment.novelty
        self.basis = "a rank in novelty" + f" and {merit.basis}" * (self._settings.weight < 1)

    def selection_fitness(self, population: Population, results: Results) -> np.ndarray:
        is_scored = has_fitness(results.evaluations)
        blend = np.zeros(len(is_scored))
        if is_scored.any():
            weight, neighbours = self._settings.weight, self._settings.neighbours
            behaviours, measures = results.behaviours[is_scored], self.setup.spec.measures
            found = novelty.novelty_of(behaviours, self.state.archive, measures, neighbours)
            merit = self._merit.selection_fitness(population, results)
            blend[is_scored] = (1 - weight) * ranks_of(merit[is_scored])
            blend[is_scored] += weight * ranks_of(found)
            self.statistics["novelty"] = float(found.mean())
        return blend


class RandomRanker(FitnessRanker):
    """A ranker that selects parents by chance alone, as the control for an experiment."""

    basis = "a random number"
    follows_fitness = False

    def selection_fitness(self, population: Population, results: Results) -> np.ndarray:
        breeding = stream(self.setup.seed, self.setup.generation, Purpose.BREEDING)
        return named_stream(breeding, "selection").random(len(results.evaluations))


def archive_after(archive: np.ndarray, setup: Setup, results: Results) -> np.ndarray:
    """Return novelty's archive after a generation."""
    before = novelty.EMPTY_ARCHIVE if setup.changes_rules else archive
    return novelty.admitted(before, results, setup.generation, setup.experiment.novelty)


def ranker_for(setup: Setup, state: RankerState, front: Front = NO_FRONT) -> FitnessRanker:
    """Return the ranker that the settings ask for. Reset its state if the task's rules changed."""
    settings = setup.experiment.novelty
    if setup.changes_rules:
        state = RankerState()
    if settings.random:
        return RandomRanker(setup, state)
    trades = setup.objectives.are_several and setup.experiment.algorithm_type.selects_by_fitness
    merit = ParetoRanker(setup, state, front) if trades else FitnessRanker(setup, state)
    if settings.weight:
        return NoveltyRanker(setup, state, merit)
    return SurvivorRanker(setup, state) if state.giving_up.has_prevailed and not trades else merit
