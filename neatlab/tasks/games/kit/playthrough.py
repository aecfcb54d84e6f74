"""This module plays a game's episode a step at a time, for a network, an agent or a human."""

from collections.abc import Set
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from neatlab.network.forward import Controller
from neatlab.tasks.games.kit.colours import PLAYER, Colour
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.kernels import kernels_of
from neatlab.tasks.games.kit.picture import Figure, Picture
from neatlab.tasks.games.kit.state import PLAYING
from neatlab.tasks.scenes import Canvas
from neatlab.tasks.seats import COACH, Player

if TYPE_CHECKING:
    from neatlab.tasks.games.kit.renderer import Renderer


def action_of(game: Game[Any], controller: Controller, inputs: np.ndarray) -> Any:
    """Show a network its inputs, and return its action as the game's rules take it."""
    controller.step(inputs)
    return 2 * controller.levels - 1 if game.is_continuous else int(controller.outputs.argmax())


class Playthrough:
    """A playthrough is one running episode. `inputs` is its observation, updated in place.

    In a game for two it is the episode of the seat that the seed tells, against `opponent`.
    """

    def __init__(self, game: Game[Any], seed: int, opponent: Player = COACH) -> None:
        self.game = game
        self.rival = opponent.controller() if opponent else None
        self.rules = game.rules_for(seed)
        self.state: Any = np.zeros(1, game.state_type)[0]
        self.inputs = np.zeros(len(game.inputs))
        self._kernels = kernels_of(game)
        self._kernels.begin(self.state, self.rules, seed)
        self._kernels.observe(self.state, self.rules, self.inputs)

    @property
    def ending(self) -> str | None:
        """Return the name of the episode's ending, or None if the rules have not ended it."""
        number = self.state["ending"]
        if number == PLAYING:
            return None
        return dict(enumerate(self.game.endings, start=1)).get(number, "game over")

    @property
    def is_over(self) -> bool:
        return bool(self.state["ending"] != PLAYING or self.state["steps"] >= self.game.step_limit)

    def act(self, action: Any, rivals_action: Any = None) -> float:
        """Take a step with a valid action, and return the reward.

        In a game for two, `rivals_action` takes the place of the opponent's own, if it is given.
        """
        if self.game.seats == 2:
            self._move_rival(rivals_action)
        if self.game.has_switches:
            action = np.array(action, float)  # or the kernel would be compiled for each dtype
        return float(self._kernels.act_and_observe(self.state, self.rules, action, self.inputs))

    def press(self, held: Set[str]) -> float:
        """Take a step with the keys that a human holds. Return the reward, or 0 after the end."""
        return 0.0 if self.is_over else self.act(self.game.action_for(held, self.state))

    def rivals_state(self) -> Any:
        """Return a copy of the state of a game for two, as it is for the other seat."""
        state = self.state.copy()
        state.own_seat, state.score = 1 - state.own_seat, 0.0 - state.score
        return state

    def rivals_inputs(self) -> np.ndarray:
        inputs = np.zeros(len(self.inputs))
        self.state.own_seat = 1 - self.state.own_seat  # a copy would lose what `observe` writes
        self._kernels.observe(self.state, self.rules, inputs)
        self.state.own_seat = 1 - self.state.own_seat
        return inputs

    def behaviour(self) -> dict[str, float]:
        """Return the behaviour measures of the episode so far, by name."""
        names = self.game.measures
        values = np.zeros(len(names))
        self._kernels.measure(self.state.copy(), self.rules, values)
        return dict(zip(names, values.tolist(), strict=True))

    def draw(self, canvas: Canvas, *rivals: Figure, colour: Colour = PLAYER) -> Picture:
        """Draw this player with its sensors, and any rivals that play the same seed."""
        figures = [Figure(self.state, colour), *rivals]
        return self._renderer.render(canvas, figures, 0, self.inputs)

    def _move_rival(self, action: Any) -> None:
        if action is None and self.rival:
            action = action_of(self.game, self.rival, self.rivals_inputs())
        self.state.has_rival = action is not None
        if action is not None:
            self.state.seat_actions[1 - self.state.own_seat] = action

    @cached_property
    def _renderer(self) -> "Renderer":
        from neatlab.tasks.games.kit.renderer import Renderer  # keeps SDL out of the window

        return Renderer(self.game, self.rules)
