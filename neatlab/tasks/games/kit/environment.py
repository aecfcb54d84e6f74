"""This module wraps any game of the kit as a Gymnasium environment."""

import pkgutil
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from neatlab.core.streams import MAX_SEED, PRACTICE
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.scenes import Canvas

CANVAS = Canvas(768, 512, dark=True)


def observation_space(game: Game[Any]) -> spaces.Box:
    return spaces.Box(*game.input_range, (len(game.inputs),), np.float64)


def action_space(game: Game[Any]) -> spaces.Space[Any]:
    count = len(game.outputs)
    if game.has_switches:
        return spaces.MultiBinary(count)
    return spaces.Box(-1, 1, (count,), np.float64) if game.is_continuous else spaces.Discrete(count)


class GameEnv(gymnasium.Env[np.ndarray, Any]):
    """A game as a Gymnasium environment. `game` is a class or "module:Class"; options set it up."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}  # noqa: RUF012

    def __init__(
        self, game: type[Game[Any]] | str, render_mode: str | None = None, **options: Any
    ) -> None:
        definition = pkgutil.resolve_name(game) if isinstance(game, str) else game
        self.game: Game[Any] = definition.with_options(**options)
        self.render_mode = render_mode
        self.metadata = self.metadata | {"render_fps": self.game.steps_per_second}
        self.observation_space = observation_space(self.game)
        self.action_space = action_space(self.game)
        self._playthrough: Playthrough | None = None

    @property
    def playthrough(self) -> Playthrough:
        if self._playthrough is None:
            raise gymnasium.error.ResetNeeded("Call reset first.")
        return self._playthrough

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        seed = int(self.np_random.integers(MAX_SEED)) if seed is None else seed % 2**63
        if self.game.has_practice:  # a larger seed would select the rules of training
            seed %= PRACTICE
        self._playthrough = Playthrough(self.game, seed)
        return self._playthrough.inputs.copy(), self._info()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        playthrough = self.playthrough
        legal = self._legal(action)
        reward = 0.0 if playthrough.is_over else playthrough.act(legal)
        terminated = playthrough.ending is not None
        truncated = playthrough.is_over and not terminated
        return playthrough.inputs.copy(), reward, terminated, truncated, self._info()

    def render(self) -> Any:
        return self.playthrough.draw(CANVAS).pixels if self.render_mode else None

    def _legal(self, action: Any) -> Any:
        count = len(self.game.outputs)
        if not self.game.is_continuous:
            if not 0 <= action < count:
                raise ValueError(f"expected an action from 0 to {count - 1}, got {action}")
            return int(action)
        amounts = np.array(action, np.float64).ravel()
        if len(amounts) != count or np.isnan(amounts).any():
            raise ValueError(f"expected an action of {count} numbers, got {action}")
        return amounts.clip(-1, 1)

    def _info(self) -> dict[str, Any]:
        figures = self.game.info(self.playthrough.state).items()
        numbers = {name: np.asarray(value).item() for name, value in figures}
        return numbers | {"ending": self.playthrough.ending}
