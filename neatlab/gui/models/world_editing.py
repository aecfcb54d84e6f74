"""Edits a game's track or maze, with undo, while a genome plays in it."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from neatlab.core.errors import SettingsError
from neatlab.engine.agent import Agent, Origin
from neatlab.engine.experiment import task_from
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.render_process import RenderProcess
from neatlab.gui.models.replay_model import LoopingReplay
from neatlab.gui.models.selection import Selection
from neatlab.network.compilation import unscaled
from neatlab.network.graphs import CONNECTION, NODE
from neatlab.network.network import Network
from neatlab.settings.values import InvalidSettings
from neatlab.tasks.games.kit.editor import SettingChanges, WorldEditor
from neatlab.tasks.task import Task

CHANGED_WORLD = ", in a changed world"


class WorldEditing(QObject):
    """Applies edits to the settings, or to a private world if the genome came from a file."""

    changed = Signal()

    def __init__(
        self, parent: QObject, renderer: RenderProcess, lab: Lab, selection: Selection
    ) -> None:
        super().__init__(parent)
        self._lab = lab
        self._selection = selection
        self.preview = LoopingReplay(self, renderer)
        self.is_active = False
        self.refusal = ""
        self.refused: SettingChanges = {}
        self._own_world: Task[Any] | None = None
        self._undo: list[SettingChanges] = []
        self._shown: object = None
        lab.draft.changed.connect(self._show_world)

    @property
    def task(self) -> Task[Any]:
        if self._own_world:
            return self._own_world
        if self._selection.is_external and self._selection.agent:
            return self._selection.agent.task
        return self._settings_task

    @property
    def editor(self) -> WorldEditor | None:
        return self.task.editor()

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_try(self) -> bool:
        """Whether the settings hold another track or maze than the selected genome's own."""
        return self.in_settings_world(self._selection.agent) is not self._selection.agent

    def in_settings_world(self, agent: Agent | None) -> Agent | None:
        return self._moved(agent, self._settings_task)

    def set_active(self, is_active: bool) -> None:
        if is_active != self.is_active:
            self.is_active = is_active
            self._shown = None
            self.preview.load(None)
            self._show_world()

    def finish(self) -> None:
        """Stop editing. The selected genome moves to the new world, unless a run takes it."""
        if self._undo and not (self._lab.is_active and self._selection.is_live):
            self._show_selected_in(self.task)
        self.forget()

    def forget(self) -> None:
        self._own_world = None
        self._undo = []
        self.refusal = ""
        self.refused = {}

    def try_in_settings_world(self) -> None:
        self._show_selected_in(self._settings_task)

    def apply(self, changes: SettingChanges) -> None:
        before = {field: getattr(self.task.rules, field) for field in changes}
        if changes and self._set(changes):
            self._undo.append(before)
        self.refused = changes if self.refusal else {}
        self.changed.emit()

    def undo(self) -> None:
        if self._undo and self._set(self._undo[-1]):
            self._undo.pop()
        self.refused = {}
        self.changed.emit()

    @property
    def _settings_task(self) -> Task[Any]:
        draft = self._lab.draft
        return replace(draft.experiment, settings=draft.shown_settings()).task

    def _set(self, changes: SettingChanges) -> bool:
        task = self.task
        try:
            if self._selection.is_external:
                self._own_world = task_from(task.name, vars(task.rules) | changes)
                self._show_world()
            else:
                section = task.section.name
                self._lab.draft.edit({f"{section}.{name}": new for name, new in changes.items()})
        except InvalidSettings as error:
            self.refusal = f"Not changed: {error.problems[0].reason}"
        except SettingsError as error:
            self.refusal = f"Not changed: {error}"
        else:
            self.refusal = ""
        return not self.refusal

    def _show_world(self) -> None:
        if not self.is_active or (editor := self.editor) is None:
            return
        task = self.task
        if vars(task.rules) != self._shown:
            self._shown = vars(task.rules)
            world = task_from(task.name, vars(task.rules) | editor.as_it_is())
            agent = self._selection.current
            player = self._moved(agent, world) or _idle_agent(world)
            self.preview.load(player, 0, player.spec.step_limit)
            self.preview.play(agent is not None)

    def _show_selected_in(self, world: Task[Any]) -> None:
        selection = self._selection
        selection.catch_up()
        moved = self._moved(selection.agent, world)
        if moved is not None and moved is not selection.agent:
            selection.show(moved, selection.caption.removesuffix(CHANGED_WORLD) + CHANGED_WORLD)

    @staticmethod
    def _moved(agent: Agent | None, world: Task[Any]) -> Agent | None:
        """Return the agent in `world`, or unchanged if that is its own world or another game."""
        if agent is None or agent.task.name != world.name or world.editor() is None:
            return agent
        is_same = vars(agent.task.rules) == vars(world.rules)
        return agent if is_same else agent.in_world_of(world, world.describe())


def _idle_agent(task: Task[Any]) -> Agent:
    """Return an agent with no connections, which stands at the start until a champion exists."""
    spec = task.describe()
    inputs, outputs = len(spec.inputs), len(spec.outputs)
    nodes = np.zeros(outputs, NODE)
    nodes["key"] = np.arange(inputs, inputs + outputs)
    network = Network(outputs, nodes, np.zeros(0, CONNECTION), unscaled(inputs))
    origin = Origin(run="", algorithm="", seed=0, generation=0, genome=0, born=0, parents=[])
    return Agent(task, spec, network, origin)
