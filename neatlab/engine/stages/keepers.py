"""A keeper decides whether a member of the generation takes the champion's place."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.population import NOBODY, Population
from neatlab.algorithms.results import Results, selection_fitness_of
from neatlab.core.errors import EndlessEpisode
from neatlab.engine.evaluation import validation
from neatlab.engine.evaluation.champion import ChampionRecord, RunChampion, rank_of
from neatlab.engine.evaluation.evaluator import Evaluator
from neatlab.engine.evaluation.scores import comparable
from neatlab.engine.history.events import NeverBeaten
from neatlab.engine.self_play.hall import Hall
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import Keeper
from neatlab.network.network import Network


class KeeperState(NamedTuple):
    champion: RunChampion | None
    is_solved: bool
    hall: Hall


class TrainingKeeper(Keeper):
    """A keeper whose champion is the genome with the best training score. It plays no episodes."""

    def __init__(self, setup: Setup, state: KeeperState) -> None:
        super().__init__(setup)
        self.champion, self.is_solved, self.hall = state

    def update(self, population: Population, results: Results, challengers: np.ndarray) -> Results:
        self._population, self._results = population, results
        member = self._choose(challengers)
        assert self.champion is not None
        if (score := self.champion.record.score) > -math.inf:
            self.statistics["champion_score"] = score
        return results._replace(new_champion=member, champion_score=score)

    def keep_endless(
        self, population: Population, results: Results, endless: EndlessEpisode
    ) -> Results:
        """Make the network whose episode never ended the champion."""
        self._population, self._results = population, results
        if endless.network == NOBODY and self.champion:
            self.champion = self.champion.with_endless_episode(endless.seed, self.setup.generation)
        else:
            self._install(endless.network, [endless.seed], [math.nan])
        self.is_solved = False
        self.events.append(NeverBeaten(explanation=str(endless)))
        return results._replace(new_champion=endless.network)

    def _choose(self, challengers: np.ndarray) -> int:
        """Set `champion` and `is_solved`. Return the member that became champion, or NOBODY."""
        member = self._take_best_in_training()
        if member != NOBODY and self.champion:
            self.is_solved = self.champion.has_solved(
                self.setup.spec, self.setup.experiment.episodes
            )
        return member

    def _take_best_in_training(self) -> int:
        """Make the best scorer the champion if it beats the old one. Fitness breaks a tie."""
        evaluations = self._results.evaluations
        scores, fitness = evaluations["score"], evaluations["fitness"]
        member = int(np.lexsort((-selection_fitness_of(evaluations), -comparable(scores)))[0])
        if self.champion is not None:
            record = self.champion.record
            to_beat = rank_of(record.score), rank_of(record.fitness)
            if (rank_of(scores[member]), rank_of(fitness[member])) <= to_beat:
                return NOBODY
        self._install(member, [0], [scores[member]])
        return member

    def _install(self, member: int, seeds: list[int], scores: list[float]) -> None:
        """Make a member the champion, with these scores on these seeds."""
        record = ChampionRecord(
            genome=int(self._population.members["id"][member]),
            promoted=self.setup.generation,
            scored=self.setup.generation,
            seeds=seeds,
            scores=scores,
            fitness=self._results.evaluations["fitness"][member],
        )
        self.champion = RunChampion(record, self._network(member))

    def _network(self, member: int) -> Network:
        return self._population.network(member, len(self.setup.spec.outputs), self._results.scaling)


class ValidatingKeeper(TrainingKeeper):
    """A keeper that makes a challenger beat the champion on the champion's validation episodes.

    A new champion that may solve the task is then tested on fresh ones. `totals` holds the
    statistics of the last generation, whose counts of steps are for the whole run.
    """

    def __init__(
        self, setup: Setup, state: KeeperState, totals: Mapping[str, float], evaluator: Evaluator
    ) -> None:
        super().__init__(setup, state)
        self._totals = totals
        self._evaluator = evaluator

    def _choose(self, challengers: np.ndarray) -> int:
        setup, evaluator, before = self.setup, self._evaluator, self.champion
        if self.champion and setup.changes_rules:
            self.champion = validation.score_again(evaluator, self.champion, setup.generation)
            self.is_solved = False
        if evaluator.is_training_exact(self._results.limit):
            member = self._take_best_in_training()
        else:
            member = self._hold_challenges(challengers)
        if self.champion and self.champion is not before:
            with validation.endless_episode_of(member):
                self.champion, self.is_solved = validation.test_if_promising(
                    evaluator, self.champion, self.is_solved
                )
        self.steps = evaluator.steps
        return member

    def _hold_challenges(self, challengers: np.ndarray) -> int:
        setup, settings = self.setup, self._evaluator.settings
        if self.champion and settings.validation_share < 1:
            if self._has_had_its_share():
                return NOBODY
            evaluations = self._totals["evaluations"]
            self.champion = validation.validate_further(
                self._evaluator, self.champion, evaluations, setup.generation
            )
        if setup.spec.is_exact:  # no member was only lucky
            challengers = self._results.fittest_first
        if settings.improved_first:
            members = self._population.members
            challengers = validation.improved_first(challengers, members, setup.generation)
        founders = len(setup.experiment.founders) if setup.generation == 0 else 0
        ids = self._population.members["id"]
        winner = NOBODY
        for member in dict.fromkeys(
            [*range(founders), *challengers[: settings.challengers].tolist()]
        ):
            if self.champion is None or ids[member] != self.champion.record.genome:
                with validation.endless_episode_of(member):
                    winner = member if self._challenge(member) else winner
        return winner

    def _has_had_its_share(self) -> bool:
        steps = self._totals["env_steps"] + self._results.steps + self._evaluator.steps
        return self._totals["validation_steps"] > self._evaluator.settings.validation_share * steps

    def _challenge(self, member: int) -> bool:
        """Let a genome challenge the champion, and return whether it has become the champion."""
        evaluator, challenger = self._evaluator, self._network(member)
        if self.champion is None:
            seeds = validation.first_seeds(evaluator)
            self._install(member, seeds.tolist(), evaluator.scores(challenger, seeds).tolist())
            return True
        winning_scores, has_repeated = validation.play_challenge(
            evaluator, challenger, self.champion
        )
        if not has_repeated:
            self.mismatched = self.champion
        if winning_scores is not None:
            self._install(member, self.champion.record.seeds, winning_scores.tolist())
        return winning_scores is not None
