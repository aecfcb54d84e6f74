"""Some tasks have no episodes, since a script or a person gives all their scores."""

from abc import abstractmethod
from types import MappingProxyType
from typing import NoReturn

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.network.compilation import CompiledNetworks
from neatlab.tasks.task import Backend, Task, TaskSettings


class UnplayableTask(Task[TaskSettings]):
    """A task that neatlab cannot score by itself. Each genome that is scored counts as one step."""

    backend = Backend.CALLER
    can_play = can_cut_episodes = False
    fixed_episodes = MappingProxyType({"solved_by": "validation"})
    largest_crowd = 0

    @abstractmethod
    def refusal(self) -> SettingsError:
        """Return the error that tells a user where the task can be scored."""

    def check(self, heartbeat: np.ndarray) -> NoReturn:
        raise self.refusal()

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> NoReturn:
        raise self.refusal()
