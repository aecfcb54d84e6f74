"""This module handles a fitness function that scores many networks at once, as in a tournament."""

import sys
from contextlib import redirect_stdout

import numpy as np

from neatlab.core.errors import TaskError
from neatlab.network.forward import Controller
from neatlab.tasks import probes
from neatlab.tasks.global_random import seed_globals
from neatlab.tasks.task import Interaction, Spec, new_heartbeat
from neatlab.tasks.user.calling import NetworkFunction
from neatlab.tasks.user.fitness_result import FitnessResult
from neatlab.tasks.user.function import FunctionTask


class PopulationTask(FunctionTask):
    name = "population"
    plays_together = True

    def check(self, heartbeat: np.ndarray) -> Spec:
        """Test whether networks affect each other. If a score needs rivals, drop the threshold."""
        spec = super().check(heartbeat)
        interaction = self._interaction(heartbeat) if spec.probe_digest else "irrelevant"
        threshold = None if interaction == "needed" else spec.threshold
        return spec.with_changes(interaction=interaction, threshold=threshold)

    def score(self, networks: list[NetworkFunction], seed: int) -> list[FitnessResult]:
        """Score the networks in one call. A lone network that needs a rival gets a random one."""
        function = self.function
        given = list(networks)  # the function may empty its list
        if len(networks) == 1 and self._interaction(new_heartbeat()) == "needed":
            rivals = probes.networks(len(function.inputs), len(function.outputs))
            given.append(NetworkFunction(Controller(rivals, 0, len(function.outputs))))
        count = len(given)
        seed_globals(seed)
        with redirect_stdout(sys.stderr):
            scores = function(given)
        if not isinstance(scores, list | tuple | np.ndarray) or len(scores) != count:
            raise TaskError(
                f"{self.settings.id} must return a list with one fitness for each of the "
                f"{count} networks, but returned {scores!r:.60}."
            )
        return [FitnessResult.of(score, function.measures) for score in scores[: len(networks)]]

    def _interaction(self, heartbeat: np.ndarray) -> Interaction:
        assert self.code is not None
        findings = self.code.definitions.findings
        if self.settings.id not in findings:
            findings[self.settings.id] = "irrelevant"  # so that the probes do play alone
            findings[self.settings.id] = self._find_interaction(heartbeat)
        return findings[self.settings.id]

    def _find_interaction(self, heartbeat: np.ndarray) -> Interaction:
        """Find whether networks interact, by scoring test networks both together and alone."""
        if (together := self.play_probes(range(probes.COUNT), heartbeat)) is None:
            return "irrelevant"
        scores = together.results["score"]
        chosen = scores.argsort()[[0, -1]].tolist()
        alone = [self._score_alone(probe, probes.SEEDS[0], heartbeat) for probe in chosen]
        if None in alone:
            return "needed"
        if np.array_equal(np.array(alone), scores[chosen], equal_nan=True):
            return "irrelevant"
        if together.used_rng:  # then the two may have scored alike by luck
            alone += [self._score_alone(chosen[1], seed, heartbeat) for seed in probes.SEEDS[1:]]
        return "needed" if len(set(map(repr, alone))) == 1 else "matters"

    def _score_alone(self, probe: int, seed: int, heartbeat: np.ndarray) -> float | None:
        played = self.play_probes(range(probe, probe + 1), heartbeat, seed)
        return None if played is None else float(played.results["score"][0])
