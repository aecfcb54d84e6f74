"""This package is the kit for writing games of your own. docs/own-tasks.md shows how."""

from neatlab.tasks.games.kit.environment import GameEnv
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.helpers import below, cast_ray, touches_wall, uniform
from neatlab.tasks.games.kit.parameters import parameter
from neatlab.tasks.games.kit.state import State, array
from neatlab.tasks.games.kit.two_player_game import TwoPlayerGame

__all__ = [
    "Game",
    "GameEnv",
    "State",
    "TwoPlayerGame",
    "array",
    "below",
    "cast_ray",
    "parameter",
    "touches_wall",
    "uniform",
]
