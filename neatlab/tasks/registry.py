"""The tasks, by the name that presets use."""

from typing import Any

from neatlab.tasks.gym.task import GymTask
from neatlab.tasks.snake.task import Snake
from neatlab.tasks.task import Task
from neatlab.tasks.user.function import FunctionTask
from neatlab.tasks.user.population import PopulationTask
from neatlab.tasks.xor import Xor

TASKS: dict[str, type[Task[Any]]] = {
    task.name: task for task in (Snake, Xor, GymTask, FunctionTask, PopulationTask)
}
