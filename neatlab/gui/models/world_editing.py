"""Edits a game's track or maze, with undo, while a genome plays in it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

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
from neatlab.tasks.games.kit.viewport import Point
from neatlab.tasks.task import Task

CHANGED_WORLD = ", in a changed world"
DRAG_STEPS = 16  # the places along a refused drag that are tried, from its end backwards


class Fault(NamedTuple):
    """Why a gesture could not be carried out in full, and where in the world the trouble is."""

    reason: str
    place: Point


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
        self.fault: Fault | None = None
        self._saved_drawings: list[dict[str, Any]] = []
        self._last_own_drawing: dict[str, Any] = {}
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

    @property
    def try_text(self) -> str:
        return f"Try it with your {_noun(self._settings_task)}"

    def drawing(self) -> dict[str, Any]:
        """Return the settings of the drawn track or maze, or {} if it is the preset's."""
        task = self._settings_task
        if _drawn(task) == _drawn(self._lab.draft.preset.task) or (editor := task.editor()) is None:
            return {}
        return {
            f"{task.section.name}.{name}": vars(task.settings)[name] for name in editor.as_it_is()
        }

    def unsaved_drawing(self, in_settings: bool = True) -> str:
        """Return "track" or "maze" if the user has drawn one that no file holds, and else ""."""
        agent = self._selection.agent
        if self._own_world or (agent and self._selection.is_external):
            drawn = _drawn(self.task)
            if drawn and drawn == self._last_own_drawing and drawn not in self._saved_drawings:
                return _noun(self.task)
        if not in_settings or self._lab.is_active or not self.drawing():
            return ""
        saved = list(self._saved_drawings)
        if file := self._lab.file:
            edits = {edit.key: edit.new for _, edit in self._lab.history.edits}
            settings = file.experiment.settings
            latest = settings.unchecked(settings.parsed(edits))
            saved.append(_drawn(replace(file.experiment, settings=latest).task))
        return "" if _drawn(self._settings_task) in saved else _noun(self._settings_task)

    def note_saved(self, task: Task[Any]) -> None:
        """Note that a task's track or maze needs no more protecting."""
        self._saved_drawings.append(_drawn(task))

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
        self.fault = None

    def try_in_settings_world(self) -> None:
        self._show_selected_in(self._settings_task)

    def furthest_legal(
        self, gesture: Callable[[float], SettingChanges], end: Point
    ) -> SettingChanges:
        """Return the changes of as much of a gesture as is legal, and note what stopped it.

        `gesture` gives the changes after a share of its way, and `end` is where it ends.
        """
        self.fault = None
        editor = self.editor
        for step in range(DRAG_STEPS, 0, -1):
            changes = gesture(step / DRAG_STEPS)
            try:
                self._changed(changes)
            except InvalidSettings as error:
                place = editor.place_of_fault(changes) if editor else None
                self.fault = Fault(f"It stops here: {error.problems[0].reason}", place or end)
            else:
                break
        else:
            changes = {}
        self.changed.emit()
        return changes

    def handles_after(self, changes: SettingChanges) -> Sequence[Point]:
        editor = self._changed(changes).editor()
        return editor.handles if editor else ()

    def apply(self, changes: SettingChanges) -> None:
        before = {field: getattr(self.task.settings, field) for field in changes}
        if changes and self._set(changes):
            self._undo.append(before)
        self.changed.emit()

    def undo(self) -> None:
        if self._undo and self._set(self._undo[-1]):
            self._undo.pop()
        self.fault = None
        self.changed.emit()

    @property
    def _settings_task(self) -> Task[Any]:
        draft = self._lab.draft
        return replace(draft.experiment, settings=draft.shown_settings()).task

    def _changed(self, changes: SettingChanges) -> Task[Any]:
        task = self.task
        return task_from(task.name, vars(task.settings) | changes)

    def _set(self, changes: SettingChanges) -> bool:
        try:
            if self._selection.is_external:
                self._own_world = self._changed(changes)
                self._last_own_drawing = _drawn(self._own_world)
                self._show_world()
            else:
                section = self.task.section.name
                self._lab.draft.edit({f"{section}.{name}": new for name, new in changes.items()})
        except SettingsError as error:
            self._lab.failed.emit(f"The edit was not made.\n\n{error}")
            return False
        return True

    def _show_world(self) -> None:
        if not self.is_active or (editor := self.editor) is None:
            return
        task = self.task
        if vars(task.settings) != self._shown:
            self._shown = vars(task.settings)
            world = task_from(task.name, vars(task.settings) | editor.as_it_is())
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
        is_same = vars(agent.task.settings) == vars(world.settings)
        return agent if is_same else agent.in_world_of(world, world.describe())


def _drawn(task: Task[Any]) -> dict[str, Any]:
    """Return the task's lists of points and walls, which its editor draws."""
    editor = task.editor()
    fields = editor.as_it_is() if editor else ()
    return {
        name: vars(task.settings)[name] for name in fields if task.section.declared[name].is_list
    }


def _noun(task: Task[Any]) -> str:
    editor = task.editor()
    return editor.title.removeprefix("Edit ") if editor else "world"


def _idle_agent(task: Task[Any]) -> Agent:
    """Return an agent with no connections, which stands at the start until a champion exists."""
    spec = task.describe()
    inputs, outputs = len(spec.inputs), len(spec.outputs)
    nodes = np.zeros(outputs, NODE)
    nodes["key"] = np.arange(inputs, inputs + outputs)
    network = Network(outputs, nodes, np.zeros(0, CONNECTION), unscaled(inputs))
    origin = Origin(run="", algorithm="", seed=0, generation=0, genome=0, born=0, parents=[])
    return Agent(task, spec, network, origin)
