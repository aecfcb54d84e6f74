"""This module plays many networks on one seed of a game, to be watched together."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from neatlab.network.bundle import load_lane, new_bundle
from neatlab.network.network import Network
from neatlab.tasks.games.kit.batch import new_scratch
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.kernels import kernels_of
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.scenes import Canvas, CrowdScene
from neatlab.tasks.seats import COACH, Player

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.renderer import Renderer


class GameCrowd(CrowdScene):
    """Many networks play one seed of a game. `states` holds each player's current state."""

    steps: int

    def __init__(
        self,
        game: Game[Any],
        networks: Sequence[Network],
        seed: int,
        limit: int,
        opponent: Player = COACH,
    ) -> None:
        self.frames_per_second = game.steps_per_second
        self._game = game
        self._compiled = [network.compiled for network in networks]
        self._seed = seed
        self._rules = game.rules_for(seed)
        self._kernels = kernels_of(game)
        self._scratches = [new_scratch(game, opponent) for _ in networks]  # a rival has a memory
        self._bundles = [new_bundle(compiled, 0) for compiled in self._compiled]
        self._restart()
        self.steps = min(limit, game.step_limit)
        self.seek(self.steps)
        self.steps = int(self.states["steps"].max())
        self._restart()

    @property
    def alive(self) -> np.ndarray:
        return np.isin(self.states["ending"], [PLAYING, self._game.good_ending or PLAYING])

    @property
    def scores(self) -> np.ndarray:
        return self.states["score"].copy()

    def seek(self, step: int) -> None:
        """Move all players to `step`. Going back replays their episodes from the seed."""
        if step < self.step:
            self._restart()
        self.step = min(step, self.steps)
        for player in np.flatnonzero(self.states["ending"] == PLAYING).tolist():
            bundle, scratch = self._bundles[player], self._scratches[player]
            self._kernels.play_until(bundle, self.states[player:], self._rules, scratch, self.step)

    def draw(self, canvas: Canvas, colours: Sequence[str], focus: int) -> Picture:
        inputs = np.zeros(len(self._game.inputs))
        state = self.states[focus].copy()  # `observe` may write to it
        self._kernels.observe(state, self._rules, inputs)
        figures = [Figure(*pair) for pair in zip(self.states, colours, strict=True)]
        return self._renderer.render(canvas, figures, focus, inputs)

    def _restart(self) -> None:
        self.step = 0
        self.states = np.zeros(len(self._bundles), self._game.state_type)
        for player, bundle in enumerate(self._bundles):
            load_lane(bundle, 0, self._compiled[player], 0)
            self._kernels.begin(self.states[player], self._rules, self._seed)

    @cached_property
    def _renderer(self) -> "Renderer":
        from neatlab.tasks.games.kit.renderer import Renderer  # keeps SDL out of the window

        return Renderer(self._game, self._rules)
