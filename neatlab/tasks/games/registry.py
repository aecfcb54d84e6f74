"""This module lists the built-in games without importing them, so `import neatlab` stays quick."""

import gymnasium

GAMES = (
    "neatlab.tasks.games.snake.game:Snake",
    "neatlab.tasks.games.race.game:Race",
    "neatlab.tasks.games.flappy.game:Flappy",
    "neatlab.tasks.games.maze.game:Maze",
    "neatlab.tasks.games.double_pole.game:DoublePole",
    "neatlab.tasks.games.volley.game:Volley",
    "neatlab.tasks.games.creature.game:Creature",
)


def register_games() -> None:
    """Register each built-in game as the Gymnasium environment `neatlab/NAME-v0`."""
    for game in GAMES:
        gymnasium.register(
            f"neatlab/{game.partition(':')[2]}-v0",
            entry_point="neatlab.tasks.games.kit.environment:GameEnv",
            kwargs={"game": game},
        )
