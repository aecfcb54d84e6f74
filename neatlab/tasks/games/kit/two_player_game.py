"""This module defines the base class of games for two players. docs/own-tasks.md explains it."""

import inspect
from collections.abc import Callable
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.tasks.games.kit.colours import Colour
from neatlab.tasks.games.kit.game import Game, GameSettings
from neatlab.tasks.games.kit.state import Record, record_type
from neatlab.tasks.games.kit.two_seats import Seating

if TYPE_CHECKING:  # keeps SDL out of the window's process
    from neatlab.tasks.games.kit.painter import Painter


class TwoPlayerGame(Game[GameSettings]):
    """Subclass this to define a game with two seats, 0 and 1, in which both players act at once.

    Its rules differ from those of a `Game` in that most take the seat that they are asked about:

        start(state, rules)                      sets up a game
        observe(state, rules, seat, inputs)      fills in what that seat sees
        step(state, rules, actions)              acts, and returns what seat 0 won from seat 1
        coach(state, rules, seat)                optional: returns a scripted player's action
        fitness(state, rules, seat)              optional: `state.score` is that seat's score here
        measure(state, rules, seat, behaviour)   optional
    """

    seats = 2
    coach: ClassVar[Callable[..., Any] | None] = None
    shares_world = False  # each network has a match of its own
    general = MappingProxyType(  # one game says little, so each genome plays several
        {
            "episodes.training": 8,
            "episodes.adapt_training": False,
            "episodes.audit_share": 0.0,
            "episodes.favour_survivors": False,
        }
    )

    @cached_property
    def state_type(self) -> np.dtype:
        """Return the game's own record, with the fields of `Seating` added."""
        own = record_type(self.state)
        actions = (float, (2, len(self.outputs))) if self.is_continuous else (int, 2)
        added = inspect.get_annotations(Seating) | {"seat_actions": np.dtype(actions)}
        if taken := added.keys() & set(own.names or ()):
            raise SettingsError(
                f"A two-player state has `{min(taken)}`. Remove it from {self.state.__name__}."
            )
        fields = {name: own[name] for name in own.names or ()} | added
        return np.dtype((Record, list(fields.items())), align=True)

    @property
    def has_picture(self) -> bool:
        drawing = "draw_scenery", "draw_world", "draw_player", "draw_seat", "draw_sensors"
        return any(
            getattr(type(self), name) is not getattr(TwoPlayerGame, name) for name in drawing
        )

    def draw_player(self, painter: "Painter", state: Any, colour: Colour) -> None:
        """Draw both seats, and give `colour` to the one whose episode this is."""
        own = int(state.own_seat)
        self.draw_seat(painter, state, 1 - own, painter.rivals_colour)
        self.draw_seat(painter, state, own, colour)

    def draw_seat(self, painter: "Painter", state: Any, seat: int, colour: Colour) -> None:
        """Draw the player in one seat."""
