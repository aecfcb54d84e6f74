"""This module lists the tasks, by the names that presets use."""

import pkgutil
from collections.abc import Mapping
from typing import Any

from neatlab.settings.values import named, section_from
from neatlab.tasks.games.kit.task import task_of
from neatlab.tasks.games.registry import GAMES
from neatlab.tasks.gym.task import GymTask
from neatlab.tasks.patterns.boxes import Boxes
from neatlab.tasks.patterns.pictures import Pictures
from neatlab.tasks.script import ScriptTask
from neatlab.tasks.task import Task
from neatlab.tasks.user.function import FunctionTask
from neatlab.tasks.user.game import UserGameForTwo, UserGameTask
from neatlab.tasks.user.population import PopulationTask
from neatlab.tasks.xor import Xor
from neatlab.tasks.zoo.task import ZooTask

_TASKS: list[type[Task[Any]]] = [
    *(task_of(pkgutil.resolve_name(game)) for game in GAMES),
    *(Xor, GymTask, ZooTask),
    *(UserGameTask, UserGameForTwo, FunctionTask, PopulationTask, ScriptTask),
    *(Pictures, Boxes),
]
TASKS = {task.name: task for task in _TASKS}


def task_from(name: str, values: Mapping[str, Any]) -> Task[Any]:
    """Build a task from its settings by field name, which is how champion files hold them."""
    task = named("task", name, TASKS)
    return task(section_from(task.section, values))
