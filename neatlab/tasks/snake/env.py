"""Snake as the Gymnasium environment `neatlab/Snake-v0`."""

from typing import Any

import gymnasium
import numpy as np

from neatlab.settings.values import Settings
from neatlab.streams import MAX_SEED
from neatlab.tasks.snake import game
from neatlab.tasks.snake.settings import SnakeSettings
from neatlab.tasks.task import Canvas


class SnakeEnv(gymnasium.Env[np.ndarray, Any]):
    """The reward is 1 for a fruit. Keyword arguments are the settings of the `snake` section."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        changes = {f"snake.{name}": value for name, value in options.items()}
        self.rules = game.Rules.of(Settings([SnakeSettings()]).changed(changes).of(SnakeSettings))
        self.game = game.new_game(self.rules.side)
        self.render_mode = render_mode
        self.canvas = Canvas(512, 512, dark=True)
        self.observation_space = gymnasium.spaces.Box(0, 1, (2 * game.RAY_COUNT,), np.float64)
        self.action_space = gymnasium.spaces.Discrete(self.rules.actions)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        seed = int(self.np_random.integers(MAX_SEED)) if seed is None else seed % 2**63
        game.start(self.game, self.rules, seed)
        return self._observation(), self.info()

    def step(self, action: int) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < self.rules.actions:
            raise ValueError(f"expected an action from 0 to {self.rules.actions - 1}, got {action}")
        state = self.game.state[0]
        if not state["energy"] and not state["ending"]:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        eaten = state["fruit"]
        if not state["ending"]:
            game.move(self.game, self.rules, int(action))
        reward = float(state["fruit"] - eaten)
        return self._observation(), reward, bool(state["ending"]), False, self.info()

    def render(self) -> Any:
        from neatlab.tasks.snake.drawing import draw  # keeps SDL out of the window's process

        return draw(self.game, self.rules, self.canvas) if self.render_mode else None

    def info(self) -> dict[str, Any]:
        fruit, moves, energy, ending = self.game.state[
            ["fruit", "moves", "energy", "ending"]
        ].item()
        return {"fruit": fruit, "moves": moves, "energy": energy, "ending": game.ENDINGS[ending]}

    def _observation(self) -> np.ndarray:
        inputs = np.empty(2 * game.RAY_COUNT)
        game.look(self.game, self.rules, inputs)
        return inputs
