"""Many networks on one seed, to be watched together. Each plays just as it would alone."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from neatlab.network.bundle import new_bundle, seat
from neatlab.network.compilation import CompiledNetworks
from neatlab.tasks.games.kit.batch import new_workspace
from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.kernels import kernels_of
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.task import Canvas

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.renderer import Renderer


class Crowd:
    """`states` holds a record for each network, after `step` steps or at its end."""

    states: np.ndarray
    step: int

    def __init__(self, game: Game[Any], compiled: CompiledNetworks, seed: int) -> None:
        self._game, self._plans, self._seed = game, compiled, seed
        self._rules = game.rules_for(seed)
        self._kernels = kernels_of(game)
        self._workspace = new_workspace(game)
        self._bundles = [new_bundle(compiled, each) for each in range(len(compiled.unit_start) - 1)]
        self._restart()

    @property
    def alive(self) -> np.ndarray:
        return self.states["ending"] == PLAYING

    @property
    def leader(self) -> int:
        """The player with the best score among those that have lasted longest."""
        return int(np.lexsort((-self.states["score"], -self.states["steps"], ~self.alive))[0])

    def seek(self, step: int) -> None:
        """Go to a step. Going back plays again from the seed."""
        if step < self.step:
            self._restart()
        self.step = min(step, self._game.step_limit)
        for player in np.flatnonzero(self.alive).tolist():
            bundle, state = self._bundles[player], self.states[player]
            self._kernels.play_until(bundle, state, self._rules, self._workspace, self.step)

    def draw(self, canvas: Canvas, colours: Sequence[Colour], focus: int | None = None) -> Picture:
        """The player in focus, or else the leader, lies on top and shows its sensors."""
        focus = self.leader if focus is None else focus
        inputs = np.zeros(len(self._game.inputs))
        self._kernels.observe(self.states[focus].copy(), self._rules, inputs)  # in case it writes
        figures = [Figure(*pair) for pair in zip(self.states, colours, strict=True)]
        return self._renderer.render(canvas, figures, focus, inputs)

    def _restart(self) -> None:
        self.step = 0
        self.states = np.zeros(len(self._bundles), self._game.state_type)
        for player, bundle in enumerate(self._bundles):
            seat(bundle, 0, self._plans, player)
            self._kernels.begin(self.states[player], self._rules, self._seed)

    @cached_property
    def _renderer(self) -> "Renderer":
        from neatlab.tasks.games.kit.renderer import Renderer  # keeps SDL out of the window

        return Renderer(self._game, self._rules)
