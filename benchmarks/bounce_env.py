"""This is the game of examples/bounce.py, as a user would write it for Gymnasium."""

from typing import Any

import gymnasium
import numpy as np


class BounceEnv(gymnasium.Env[np.ndarray, int]):
    observation_space = gymnasium.spaces.Box(-2, 2, (4,), np.float64)
    action_space = gymnasium.spaces.Discrete(3)

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[np.ndarray, Any]:
        super().reset(seed=seed)
        self.paddle, self.x, self.y = 0.5, self.np_random.uniform(0.2, 0.8), 0.1
        self.dx = self.dy = 0.0
        return self.observe(), {}

    def observe(self) -> np.ndarray:
        return np.array([self.x - self.paddle, 1 - self.y, 30 * self.dx, self.paddle - 0.5])

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, Any]:
        self.paddle = min(max(self.paddle + 0.012 * (action - 1), 0), 1)
        self.dy += 0.0015
        self.x += self.dx
        self.y += self.dy
        if not 0 < self.x < 1:
            self.dx = -self.dx
        if self.y < 0.92:
            return self.observe(), 0, False, False, {}
        if abs(self.x - self.paddle) > 0.08:
            return self.observe(), 0, True, False, {}
        self.y, self.dx, self.dy = 0.92, self.np_random.uniform(-0.014, 0.014), -0.05
        return self.observe(), 1, False, False, {}
