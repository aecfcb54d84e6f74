"""A schedule decides how many training episodes are played, from which starts, and how long.

With the general settings, the number and the length both adapt to the results.
"""

import math
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.population import Population
from neatlab.algorithms.results import Results, selection_fitness_of
from neatlab.core.streams import PRACTICE, Purpose, episode_seeds
from neatlab.engine.evaluation.settings import MOST_TRAINING
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import Plan, Schedule

MEASURE_CHANCE_EVERY = 25  # generations
NOISY = 0.5  # these two are shares of the scores' variance that are due to chance
QUIET = 0.1
NEAR_THE_LIMIT = 0.9
# A learner's episodes begin short, for many starts and lessons, and grow in every generation.
EXPLORING_LIMIT, EXPLORING_GROWTH = 150, 3


class ScheduleState(NamedTuple):
    """The number and length of a generation's episodes, and the signs that either should change."""

    episodes: int = 0  # these two are 0 before the first generation
    limit: int = 0
    best_reach_limit: bool = False
    best_are_tied: bool = False
    chance_share: float | None = None  # only some generations measure it
    audit_debt: float = 0  # audits have had so many steps more than their share; at 0 one is due
    audit_failed: bool = False


class EpisodeSchedule(Schedule):
    """A schedule that plans the episodes that the settings ask for, and adapts them to results."""

    def __init__(self, setup: Setup, state: ScheduleState, champion_age: int) -> None:
        super().__init__(setup)
        self.state = state
        self._settings = settings = setup.experiment.episodes
        self._limit = self._next_limit()
        self._episodes = self._next_episodes(champion_age)
        self._audits = bool(settings.limit and settings.adapt_limit and settings.audit_share)
        is_due = settings.adapt_training and (setup.generation + 1) % MEASURE_CHANCE_EVERY == 0
        self._measures_chance = is_due and not setup.spec.is_exact
        self._is_exploring = False
        self.statistics = {"training_episodes": self._episodes, "training_limit": self._limit}

    def plan(self, population: Population, explorers: np.ndarray) -> Plan:
        settings = self._settings
        if len(explorers):  # they are not selected, so their results change nothing here
            self._is_exploring = True
            seeds = training_seeds(self.setup, population.size, 1, explorers)
            limit = max(self._limit, EXPLORING_LIMIT + EXPLORING_GROWTH * self.setup.generation)
            return Plan(seeds, [1], min(limit, self.setup.spec.step_limit))
        first = max(self._episodes, 2) if self._measures_chance else self._episodes
        later = 0 if self.setup.spec.is_exact else settings.heats
        rounds = [round(first * settings.heat_growth**each) for each in range(1 + later)]
        seeds = training_seeds(self.setup, population.size, sum(rounds), explorers)
        if self.setup.experiment.task.has_practice:
            seeds = seeds + PRACTICE
        # A first generation's long, aimless episodes would crowd out a learner's first steps.
        may_audit = self._audits and not (
            self.setup.experiment.learns and self.setup.generation == 0
        )
        return Plan(seeds, rounds, self._limit, may_audit and not self.state.audit_debt)

    def review(self, results: Results) -> None:
        if self._is_exploring:
            return
        state = ScheduleState(self._episodes, self._limit)
        if self._settings.adapt_limit:
            best = results.fittest_first[: max(len(results.evaluations) // 4, 2)]
            first, last = selection_fitness_of(results.evaluations)[best[[0, -1]]]
            reach_limit = results.lengths[best].max() >= NEAR_THE_LIMIT * self._limit
            state = state._replace(
                best_reach_limit=bool(reach_limit), best_are_tied=bool(first == last)
            )
        if self._audits and results.limit > self._limit:
            state = state._replace(audit_failed=True)
        elif self._audits:
            share = self._settings.audit_share * len(results.evaluations)
            debt = (
                self.state.audit_debt + results.audit_steps - share * self._episodes * self._limit
            )
            state = state._replace(audit_debt=max(debt, 0))
        if self._measures_chance and math.isfinite(chance := chance_share(results.evaluations)):
            state = state._replace(chance_share=chance)
        self.state = state

    def _next_limit(self) -> int:
        """Return the step limit of training episodes, which grows steadily or as results demand."""
        setup, settings, last = self.setup, self._settings, self.state
        first = settings.limit or settings.first_limit
        if not first or not setup.experiment.task.can_cut_episodes:
            return setup.spec.step_limit
        if not settings.limit:
            limit = first + int(settings.limit_growth * setup.generation)
        elif not last.limit or "episodes.limit" in setup.edited:
            limit = first
        else:
            limit = last.limit + (self._lengthening() if settings.adapt_limit else 0)
        return min(limit, setup.spec.step_limit)

    def _lengthening(self) -> int:
        last = self.state
        if last.audit_failed or (last.best_reach_limit and last.best_are_tied):
            return last.limit
        return math.ceil(self._settings.lengthening * last.limit) if last.best_reach_limit else 0

    def _next_episodes(self, champion_age: int) -> int:
        settings, last = self._settings, self.state
        if self.setup.spec.is_exact:
            return 1
        if not last.episodes or "episodes.training" in self.setup.edited:
            return settings.training
        if not settings.adapt_training or last.chance_share is None:
            return last.episodes
        if last.chance_share < QUIET:
            return max(last.episodes - 1, 1)
        # Longer episodes are tried before more of them.
        is_stalled = champion_age >= MEASURE_CHANCE_EVERY and self._limit <= last.limit
        if last.chance_share > NOISY and is_stalled:
            return min(math.ceil(1.5 * last.episodes), MOST_TRAINING)
        return last.episodes


def training_seeds(setup: Setup, size: int, count: int, explorers: np.ndarray) -> np.ndarray:
    """Return `count` seeds for each of `size` members."""
    settings = setup.experiment.episodes
    if setup.spec.is_exact:
        return np.zeros((size, count), np.int64)
    if settings.starts == "fixed" and settings.start_seed != "auto":
        return np.broadcast_to(int(settings.start_seed) + np.arange(count), (size, count))
    rows = np.arange(size) if settings.starts == "own" else np.zeros(size, np.int64)
    if settings.starts == "shared":
        rows[explorers] = explorers
    generation = 0 if settings.starts == "fixed" else setup.generation
    seeds = episode_seeds(setup.seed, generation, Purpose.TRAINING, (rows.max() + 1) * count)
    return seeds.reshape(-1, count)[rows]


def chance_share(evaluations: np.ndarray) -> float:
    """Return the share of the variance of members' mean scores that is due to chance, or NaN.

    It is estimated from how far their first episodes lie from their means.
    """
    episodes = evaluations["episodes"].max()
    rows = evaluations[(evaluations["episodes"] == episodes) & np.isfinite(evaluations["score"])]
    if episodes < 2 or len(rows) < 2:
        return math.nan
    with np.errstate(all="ignore"):  # a task may return any number, or always the same
        by_chance = (rows["first_score"] - rows["score"]).var() / (episodes - 1)
        return float(np.minimum(by_chance / rows["score"].var(), 1.0))
