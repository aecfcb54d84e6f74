"""A desktop lab for neuroevolution. Importing it registers `neatlab/Snake-v0` with Gymnasium."""

import gymnasium

__version__ = "0.1.0"

gymnasium.register("neatlab/Snake-v0", entry_point="neatlab.tasks.snake.env:SnakeEnv")
