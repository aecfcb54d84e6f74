"""A task of your own, with a picture: neatlab run Catch --import examples/catch.py"""

import gymnasium as gym
import numpy as np


class Catch(gym.Env):
    """Move a paddle under a falling ball."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}
    observation_space = gym.spaces.Box(-1, 1, (2,))
    action_space = gym.spaces.Discrete(3, start=-1)

    def __init__(self, render_mode=None):
        self.render_mode = render_mode

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.ball, self.paddle, self.row = self.np_random.integers(11), 5, 0
        return self.look(), {}

    def step(self, action):
        self.paddle, self.row = np.clip(self.paddle + action, 0, 10), self.row + 1
        has_landed = self.row == 10
        return self.look(), float(has_landed and self.paddle == self.ball), has_landed, False, {}

    def look(self):
        return np.array([self.ball - self.paddle, self.row], np.float32) / 10

    def render(self):
        picture = np.full((11, 11, 3), 24, np.uint8)
        picture[10, self.paddle], picture[self.row, self.ball] = (86, 180, 233), (240, 160, 32)
        return picture.repeat(30, axis=0).repeat(30, axis=1)


gym.register("Catch", Catch, reward_threshold=1)
