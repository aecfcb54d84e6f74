"""This module stands for the task of a neat-python script, which only that script can score."""

from types import MappingProxyType
from typing import NoReturn

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.network.compilation import CompiledNetworks
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.task import Backend, Spec, Task


# fmt: off
class ScriptSettings(Section, name="script", title="Script"):
    id: str = setting(
        "script", "Name", "The name of the neat-python script.", effect=Effect.NEW_RUN, hidden=True)
    inputs: int = setting(
        1, "Inputs", "The config's num_inputs.", 1, MAX_INPUTS, effect=Effect.NEW_RUN, hidden=True)
    outputs: int = setting(
        1, "Outputs", "The config's num_outputs.", 1, MAX_OUTPUTS, effect=Effect.NEW_RUN,
        hidden=True)
# fmt: on


class ScriptTask(Task[ScriptSettings]):
    """A placeholder for a neat-python script's task. Each genome it scores counts as one step."""

    name = "script"
    section = ScriptSettings
    backend = Backend.CALLER
    can_play = False
    fixed_episodes = MappingProxyType({"solved_by": "validation"})
    can_cut_episodes = False

    @property
    def largest_crowd(self) -> int:
        return 0

    def describe(self) -> Spec:
        return Spec(
            title=self.title,
            inputs=[f"input {place}" for place in range(self.settings.inputs)],
            outputs=[f"output {place}" for place in range(self.settings.outputs)],
            observation_space={"kind": "values", "shape": [self.settings.inputs]},
            action_space={"kind": "values", "shape": [self.settings.outputs]},
            unit="training fitness",
            threshold=None,
            step_limit=1,
            measures={},
        )

    def check(self, heartbeat: np.ndarray) -> NoReturn:
        self._refuse()

    def play(
        self, compiled: CompiledNetworks, episodes: np.ndarray, heartbeat: np.ndarray
    ) -> NoReturn:
        self._refuse()

    def scene(self) -> NoReturn:
        self._refuse()

    def _refuse(self) -> NoReturn:
        raise SettingsError(
            f"{self.title} comes from a neat-python script, and only that script can score it, or "
            "continue it from a checkpoint. To try the network on a task here, use "
            "`neatlab convert FILE champion.json --task TASK`."
        )
