"""Lets a critic learn from every step that the population has played, and teach one network."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.auto.genome import hidden_nodes
from neatlab.algorithms.auto.settings import LearnerSettings
from neatlab.algorithms.results import Results
from neatlab.core.streams import Purpose, named_stream, stream
from neatlab.engine.learning.actions import Actions
from neatlab.engine.learning.buffer import ReplayBuffer, bounded
from neatlab.engine.learning.training import Networks, Sizes, trained
from neatlab.engine.setup import Setup
from neatlab.engine.stages.stage import Learner
from neatlab.tasks.task import Trajectory

FIRST_STEPS = 1000  # the buffer has so many before the first update
UPDATES_PER_STEP = 0.5  # in the learner's own turns
UPDATES_PER_EVOLVED_STEP = 0.2
EARLY_UPDATES = 40_000  # these come twice as fast


class LearnerState(NamedTuple):
    """A file holds the `networks` with its checkpoints, and no buffer.

    The buffer is the one state of a run that is changed in place. A generation adds to it only
    once nothing can cancel that generation any more.
    """

    networks: Networks | None = None
    buffer: ReplayBuffer | None = None


class CriticLearner(Learner):
    """It gives no lesson while the settings have no learner. New rules empty its buffer."""

    def __init__(self, setup: Setup, state: LearnerState) -> None:
        super().__init__(setup)
        self.state = state._replace(buffer=None) if setup.changes_rules else state

    def teach(self, results: Results, explorers: np.ndarray) -> Results:
        if not results.trajectories:
            return results
        setup = self.setup
        rng = named_stream(stream(setup.seed, setup.generation, Purpose.BREEDING), "learner")
        sizes = self._sizes()
        buffer = self.remember(results.trajectories)
        rewards = bounded(np.concatenate([each.rewards for each in results.trajectories]))
        networks = (self.state.networks or Networks.first(sizes, rng)).with_rewards(rewards, sizes)
        if len(buffer) >= FIRST_STEPS and networks.reward_scale:
            rate = UPDATES_PER_STEP if len(explorers) else UPDATES_PER_EVOLVED_STEP
            updates = round(rate * len(rewards) * (2 if networks.updates < EARLY_UPDATES else 1))
            networks = trained(networks, sizes, buffer, results.scaling, updates, rng)
        self.state = LearnerState(networks, buffer)
        return results._replace(lesson=networks.actor_numbers(sizes), trajectories=())

    def remember(self, trajectories: Sequence[Trajectory]) -> ReplayBuffer:
        """Add these episodes' steps to the buffer, and return it."""
        buffer = self.state.buffer
        if buffer is None:
            buffer = ReplayBuffer(self.setup.spec)
            self.state = self.state._replace(buffer=buffer)
        for trajectory in trajectories:
            buffer.add(trajectory)
        return buffer

    def _sizes(self) -> Sizes:
        spec, settings = self.setup.spec, self.setup.experiment.settings.of(LearnerSettings)
        inputs = len(spec.inputs)
        hidden = hidden_nodes(settings, inputs, len(spec.outputs))
        return Sizes(inputs, hidden, Actions.of(spec.action_space))
