"""This module stands for the task of a neat-python script, which only that script can score."""

from typing import NoReturn

from neatlab.core.errors import SettingsError
from neatlab.network.network import MAX_INPUTS, MAX_OUTPUTS
from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.task import Spec
from neatlab.tasks.unplayable import UnplayableTask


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


class ScriptTask(UnplayableTask[ScriptSettings]):
    name = "script"
    section = ScriptSettings

    def describe(self) -> Spec:
        inputs = [f"input {place}" for place in range(self.settings.inputs)]
        outputs = [f"output {place}" for place in range(self.settings.outputs)]
        return Spec.of_function(
            inputs, outputs, title=self.title, unit="training fitness", threshold=None, step_limit=1
        )

    def scene(self) -> NoReturn:
        raise self.refusal()

    def refusal(self) -> SettingsError:
        return SettingsError(
            f"{self.title} comes from a neat-python script, and only that script can score it, or "
            "continue it from a checkpoint. To try the network on a task here, use "
            "`neatlab convert FILE champion.json --task TASK`."
        )
