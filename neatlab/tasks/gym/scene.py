"""This module plays an episode of a Gymnasium environment step by step, for watching."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from neatlab.network.network import Network
from neatlab.tasks import spaces
from neatlab.tasks.global_random import PrivateRandomState
from neatlab.tasks.gym.known import UNKNOWN, KnownEnvironment
from neatlab.tasks.gym.making import make_seeded
from neatlab.tasks.gym.masks import mask_reader
from neatlab.tasks.objectives import Return
from neatlab.tasks.scenes import Canvas, Scene, gauges_of
from neatlab.tasks.task import Spec


class EnvironmentScene(Scene):
    def __init__(
        self, make: Callable[[], gymnasium.Env], spec: Spec, known: KnownEnvironment, masks: bool
    ) -> None:
        self._make = make
        self._known = known
        self._read_mask_of = partial(mask_reader, actions=spec.action_space, is_used=masks)
        self._read = spaces.reader(spec.observation_space)
        self._act = spaces.actor(spec.action_space)
        self._environment: gymnasium.Env | None = None

    def begin(self, network: Network, seed: int) -> None:
        if self._environment is None or not self._known.is_reusable:
            self.close()
            self._environment, _ = make_seeded(self._make, seed)
        self._read_mask = self._read_mask_of(self._environment)
        self.frames_per_second = self._environment.metadata.get("render_fps") or 30
        self.controller = network.controller()
        self.ending = None
        self._earned = Return()
        self._steps = 0
        self.observation, self._info = self._environment.reset(seed=seed)
        self._look()

    @property
    def environment(self) -> gymnasium.Env:
        assert self._environment is not None
        return self._environment

    def chosen_action(self) -> Any:
        outputs = spaces.legal_only(self.controller.outputs, self.legal)
        return self._act(outputs, self.controller.levels)

    def advance(self) -> float:
        return self.act(self.chosen_action())

    def act(self, action: Any) -> float:
        self.observation, reward, terminated, truncated, self._info = self.environment.step(action)
        reward = self._earned.add(reward)
        self._steps += 1
        if terminated or truncated:
            self.ending = self._known.endings[reward > 0] if terminated else "out of time"
        else:
            self._look()
        return reward

    def draw(self, canvas: Canvas) -> np.ndarray | None:
        if self._environment is None or self._environment.render_mode != "rgb_array":
            return None
        # Rendering must not use up random numbers that the episode would draw.
        generator = self._environment.unwrapped.np_random.bit_generator
        state = generator.state
        with PrivateRandomState():
            picture = np.asarray(self._environment.render(), np.uint8)
        generator.state = state
        return picture

    def gauges(self) -> dict[str, str]:
        """Return the score and the step count, and the `info` of an unknown environment."""
        totals = self._earned.objectives or {"Return": self._earned.score}
        gauges = {name: f"{total:,.1f}" for name, total in totals.items()}
        gauges["Steps"] = f"{self._steps:,}"
        if self._known == UNKNOWN and isinstance(self._info, Mapping):
            gauges = gauges | gauges_of(self._info) | gauges
        return gauges

    def close(self) -> None:
        if self._environment is not None:
            self._environment.close()

    def _look(self) -> None:
        self.controller.step(self._read(self.observation))
        self.legal = self._read_mask(self.observation, self._info)
