"""The front's keeper holds the best trade-offs that a run with several objectives has found."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import compress
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.population import NOBODY, Population
from neatlab.algorithms.results import Results, has_fitness
from neatlab.core.errors import EndlessEpisode
from neatlab.core.streams import Purpose, episode_seeds
from neatlab.engine.evaluation import validation
from neatlab.engine.evaluation.evaluator import Evaluator
from neatlab.engine.evaluation.pareto import crowding_of, fronts_of, is_covered
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.evaluation.testing import TEST_EPISODES, fresh_seeds
from neatlab.engine.history.front import NO_FRONT, Front, FrontBegun, FrontPoint
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import ArchiveKeeper
from neatlab.network.graphs import enabled_counts
from neatlab.network.network import Network

MOST_POINTS = 100  # beyond these, the most crowded one leaves
CHALLENGERS = 2  # of a generation's own front, where chance has a part in the scores


class FrontState(NamedTuple):
    front: Front = NO_FRONT
    networks: Mapping[int, Network] = MappingProxyType({})  # of its points, by genome

    @property
    def episodes(self) -> int:
        """Return on how many episodes the points were validated, or 0 if there are none."""
        return max((point.estimates[-1].episodes for point in self.front.points), default=0)


class FrontKeeper(ArchiveKeeper):
    """A keeper that lets a genome join the front only on the strength of validation episodes.

    It does nothing while the run has one objective. `totals` holds the last generation's
    statistics. The run stores the members that have `joined`.
    """

    def __init__(
        self, setup: Setup, state: FrontState, totals: Mapping[str, float], evaluator: Evaluator
    ) -> None:
        super().__init__(setup)
        self.state = state
        self.joined: list[int] = []
        self.steps = 0
        self._totals = totals
        self._evaluator = evaluator
        self._objectives = setup.objectives

    def collect(self, population: Population, results: Results, challengers: np.ndarray) -> None:
        if not self._objectives.are_several:
            return
        setup, before = self.setup, self.state.front.points
        spent = self._totals.get("front_steps", 0)
        share = self._evaluator.settings.validation_share
        has_budget = spent <= share * (self._totals.get("env_steps", 0) + results.steps)
        episodes = self._next_episodes(has_budget)
        self._seeds = np.zeros(1, np.int64)
        if not setup.spec.is_exact:
            self._seeds = episode_seeds(setup.seed, 0, Purpose.VALIDATION, episodes)
        if self._begins_anew():
            names, signs = map(list, zip(*self._objectives.each, strict=True))
            self.events.append(FrontBegun(names=names, signs=signs))
            before = ()
            self._score_again(keeps_tests=False)
        elif len(self._seeds) > self.state.episodes:
            self._score_again(keeps_tests=True)

        ids = population.members["id"].tolist()
        held = set(self.state.networks)
        members = [results.new_champion] if results.new_champion != NOBODY else []
        if has_budget or self._evaluator.is_training_exact(results.limit):
            members += self._candidates(population, results, challengers)
        members = [member for member in dict.fromkeys(members) if ids[member] not in held]
        for member in members:
            network = population.network(member, len(setup.spec.outputs), results.scaling)
            self._challenge(ids[member], setup.generation, network)

        self.joined = [member for member in members if ids[member] in self.state.networks]
        self.steps = self._evaluator.steps
        self.events += self.state.front.change_from(before)
        self.statistics = {
            "front_size": len(self.state.networks),
            "front_steps": spent + self.steps,
        }

    def _begins_anew(self) -> bool:
        """Return whether the front's scores no longer hold, or it has not been kept lately."""
        is_same = list(self.state.front.objectives) == self._objectives.each
        return self.setup.changes_rules or not is_same or "front_size" not in self._totals

    def _next_episodes(self, has_budget: bool) -> int:
        """Return the number of validation episodes, which grows as the champion's does."""
        played = self.state.episodes
        if not played or self._begins_anew():
            return len(validation.first_seeds(self._evaluator))
        if not has_budget:
            return played
        return validation.affordable_episodes(self._evaluator, played, self._totals["evaluations"])

    def _candidates(
        self, population: Population, results: Results, challengers: np.ndarray
    ) -> list[int]:
        """Return the members that are worth validating."""
        likely_best = challengers[: self._evaluator.settings.challengers].tolist()
        is_training_exact = self._evaluator.is_training_exact(results.limit)
        if self.setup.experiment.moves_centres and not is_training_exact:
            return likely_best  # a centre has averaged away the luck of its children
        scored = np.flatnonzero(has_fitness(results.evaluations))
        scores, sizes = results.evaluations["score"], enabled_counts(population.graphs)
        merits = self._objectives.merits(scores, results.measured, sizes)[scored]
        is_best = fronts_of(merits) == 0
        best, merits = scored[is_best], merits[is_best]
        if not is_training_exact:
            in_turn = np.roll(best, -CHALLENGERS * self.setup.generation)[:CHALLENGERS]
            return likely_best + in_turn.tolist()
        firsts = np.unique(merits, axis=0, return_index=True)[1]
        with np.errstate(over="ignore"):  # training keeps behaviours in single precision
            held, rounded = self.state.front.merits.astype("f4"), merits.astype("f4")
        return [int(best[each]) for each in firsts if not is_covered(rounded[each], held)]

    def _score_again(self, keeps_tests: bool) -> None:
        """Let the front's genomes win their places again. Solved ones come first."""
        front, networks = self.state
        self.state = FrontState(Front(self._objectives.each))
        for point in sorted(front.points, key=lambda point: not point.is_solved):
            tested = point if keeps_tests and point.is_tested else None
            self._challenge(point.genome, point.generation, networks[point.genome], tested)

    def _challenge(
        self, genome: int, generation: int, network: Network, tested: FrontPoint | None = None
    ) -> None:
        """Validate a network, and put it on the front unless a point there is as good."""
        with suppress(EndlessEpisode):  # it has no score to be compared by
            if (validated := self._validate(network)) is None:
                return
            estimates, first_score = validated
            point = FrontPoint(
                genome=genome,
                generation=generation,
                scored=self.setup.generation,
                estimates=estimates,
                first_seed=self._seeds[0],
                first_score=first_score,
            )
            if tested:
                point = self._with_test(point, tested.estimates[0])
            elif self.setup.spec.is_exact or self._evaluator.settings.solved_by == "validation":
                point = point.with_changes(is_solved=self._may_solve(point))
            elif self._needs_test(point):
                seeds = fresh_seeds(self.setup.seed, self.setup.generation)
                scores = validation.try_test(self._evaluator, network, seeds)
                point = self._with_test(point, Estimate.of(scores))
            self._admit(point, network)

    def _validate(self, network: Network) -> tuple[list[Estimate], float] | None:
        """Return a network's estimates and first score, or None once it is clearly dominated."""
        evaluator, seeds, signs = self._evaluator, self._seeds, self._objectives.signs
        values = np.zeros((0, len(self._objectives.each)))
        for this_round in validation.rounds_of(evaluator, len(seeds)):
            batch = seeds[this_round]
            played, measured = evaluator.play_in_full(
                network.compiled, np.zeros(len(batch), np.int64), batch
            )
            sizes = np.full(len(batch), network.enabled_connections)
            more = self._objectives.merits(played["score"], measured, sizes) * signs
            values = np.concatenate([values, more])
            if not np.isfinite(values).all():
                return None
            estimates = [Estimate.of(column, self.setup.spec.is_exact) for column in values.T]
            means, errors = np.transpose([(each.mean, each.error) for each in estimates])
            best_case = means * signs + (errors if len(values) < len(seeds) else 0)
            if is_covered(best_case, self.state.front.merits):
                return None
        return estimates, values[0, 0]

    def _may_solve(self, point: FrontPoint) -> bool:
        threshold = self.setup.spec.threshold
        return threshold is not None and threshold <= point.estimates[0].mean

    def _needs_test(self, point: FrontPoint) -> bool:
        """Return whether a point may solve the task more cheaply than those known to solve it."""
        own, front = point.means * self._objectives.signs, self.state.front
        solved = front.merits[[each.is_solved for each in front.points]]
        would_displace = (own >= solved).all(axis=1).any()
        return self._may_solve(point) and (would_displace or not is_covered(own[1:], solved[:, 1:]))

    def _with_test(self, point: FrontPoint, test: Estimate) -> FrontPoint:
        """Return the point with its test's score, so that luck in validation holds no place."""
        return point.with_changes(
            estimates=[test, *point.estimates[1:]],
            is_tested=test.episodes == TEST_EPISODES,
            is_solved=test.reaches(self.setup.spec.threshold),
        )

    def _admit(self, point: FrontPoint, network: Network) -> None:
        front = self.state.front
        own, merits = point.means * self._objectives.signs, front.merits
        is_beaten = (own >= merits).all(axis=1)
        is_solved = np.array([each.is_solved for each in front.points], bool)
        is_refused = (is_beaten & is_solved).any() and not point.is_solved
        if is_refused or is_covered(own, merits) or not np.isfinite(own).all():
            return
        points = [*compress(front.points, ~is_beaten), point]
        if len(points) > MOST_POINTS:
            del points[crowding_of(np.vstack([merits[~is_beaten], own])).argmin()]
        networks = {**self.state.networks, point.genome: network}
        kept = {each.genome: networks[each.genome] for each in points}
        self.state = FrontState(front.holding(points), kept)
