"""The scorer gives each genome its fitness by playing training episodes on the task."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from neatlab.algorithms.population import Population
from neatlab.algorithms.results import EVALUATION, Results
from neatlab.engine.evaluation.audit import do_short_episodes_mislead
from neatlab.engine.evaluation.evaluator import Evaluator
from neatlab.engine.evaluation.novelty import check_finite
from neatlab.engine.evaluation.scaling import updated_statistics
from neatlab.engine.evaluation.scores import comparable
from neatlab.engine.learning.buffer import capacity_for
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import Plan, Scorer
from neatlab.network.compilation import CompiledNetworks, compile_networks
from neatlab.tasks.task import Task, episodes_of


def recording_task(setup: Setup, seeds: np.ndarray) -> Task[Any]:
    """Return the task as one that records as many steps as a learner's buffer can take in all."""
    steps = max(capacity_for(setup.spec) // seeds.size, 2)
    return replace(setup.experiment.task, recorded_steps=steps)


def played_episodes(seeds: np.ndarray, results: Results) -> np.ndarray:
    """Return an EPISODE for each one that counted in these results, member by member."""
    has_played = np.arange(seeds.shape[1]) < results.evaluations["episodes"][:, None]
    return episodes_of(np.arange(len(seeds)), seeds, results.limit)[has_played.ravel()]


class EpisodeScorer(Scorer):
    """A scorer that averages a genome's fitness, score and behaviour over its training episodes."""

    def __init__(self, setup: Setup, state: np.ndarray, evaluator: Evaluator) -> None:
        super().__init__(setup, state)
        self._evaluator = evaluator

    def play(self, population: Population, plan: Plan) -> Results:
        evaluator, experiment = self._evaluator, self.setup.experiment
        if experiment.learns:
            evaluator.task = recording_task(self.setup, plan.seeds)
        evaluator.task = evaluator.task.against(*plan.opponents)
        networks = compile_networks(population.graphs, self.scaling)
        with np.errstate(invalid="ignore", over="ignore"):  # a task may return any number
            results = self._race(networks, plan)
        if experiment.needs_behaviour:
            check_finite(results, self.setup.spec.measures)
        if evaluator.observed is not None:
            method = experiment.episodes.scale_inputs
            self.state = updated_statistics(self.state, evaluator.observed, method)
        if recorded := evaluator.trajectories:
            # After a failed audit, only the episodes that were cut have been played in full.
            counted = [
                recorded.get((member, seed, limit)) or recorded[member, seed, plan.limit]
                for member, seed, limit in played_episodes(plan.seeds, results).tolist()
            ]
            results = results._replace(trajectories=counted)
        return results._replace(audit_steps=evaluator.steps - results.steps)

    def _race(self, networks: CompiledNetworks, plan: Plan) -> Results:
        """Play the plan's rounds. All members play the first, and only the best go on."""
        evaluations = np.zeros(len(plan.seeds), EVALUATION)
        behaviours = np.zeros((len(plan.seeds), self._evaluator.measured))
        racing = np.arange(len(plan.seeds))
        limit = plan.limit
        done = 0
        for count in plan.rounds:
            if done:
                racing = self._advancing(racing, evaluations["fitness"][racing])
            seeds = plan.seeds[racing, done : done + count]
            played, measured = self._evaluator.play_training(networks, racing, seeds, limit)
            if not done:
                if plan.is_audited:
                    limit = self._audit(networks, seeds, limit, played, measured)
                evaluations["first_seed"] = seeds[:, 0]
                evaluations["first_limit"] = limit
                evaluations["first_score"] = played["score"][:, 0]
            done += count
            for total in ("fitness", "score", "steps"):
                evaluations[total][racing] += played[total].sum(axis=1)
            behaviours[racing] += measured.sum(axis=1)
            evaluations["episodes"][racing] = done
        for total in ("fitness", "score"):
            evaluations[total] /= evaluations["episodes"]
        means = behaviours / evaluations["episodes"][:, None]
        behaviours, objectives = np.hsplit(means, [len(self.setup.spec.measures)])
        # Single precision halves what a run file holds of the behaviours.
        results = Results.of(evaluations, behaviours.astype(np.float32), self.scaling)
        return results._replace(objectives=objectives)

    def _advancing(self, racing: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        count = math.ceil(self.setup.experiment.episodes.advancing * len(racing))
        return np.sort(racing[(-comparable(fitness)).argsort(kind="stable")[:count]])

    def _audit(
        self,
        networks: CompiledNetworks,
        seeds: np.ndarray,
        limit: int,
        played: np.ndarray,
        measured: np.ndarray,
    ) -> int:
        """Replay the cut episodes at full length, and return the step limit to go on with.

        If the short episodes mislead, the full ones replace them in `played` and `measured`.
        """
        step_limit = self.setup.spec.step_limit
        is_cut = played["steps"] >= limit
        if limit == step_limit or not is_cut.any():
            return limit
        full = played.copy()
        members = is_cut.nonzero()[0]
        full[is_cut], behaviours = self._evaluator.play_in_full(networks, members, seeds[is_cut])
        fitness = played["fitness"].mean(axis=1), full["fitness"].mean(axis=1)
        if not do_short_episodes_mislead(*fitness, full["steps"].max(axis=1) / limit):
            return limit
        played[:], measured[is_cut] = full, behaviours
        return step_limit
