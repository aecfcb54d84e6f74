"""Edits a game's track, maze or creature, with undo. Each edit is kept."""

from dataclasses import replace
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from neatlab.core.errors import SettingsError
from neatlab.gui.models.lab import Lab
from neatlab.gui.models.render_process import RenderProcess
from neatlab.gui.models.replay_model import LoopingReplay
from neatlab.gui.models.selection import Selection
from neatlab.gui.models.world_mover import WorldMover, idle_agent, moved
from neatlab.gui.models.yours import Yours
from neatlab.storage.creations import Creation
from neatlab.tasks.games.kit.editor import Pen, SettingChanges, WorldEditor
from neatlab.tasks.registry import task_from
from neatlab.tasks.task import Task


class Step(NamedTuple):
    """The state from before an edit, to which Undo returns."""

    settings: SettingChanges
    pen: Pen | None
    title: str
    creation: Creation | None
    is_first_of_its_creation: bool
    was_new_world: bool


class WorldEditing(QObject):
    """Applies edits to the settings, or to a private world if the genome came from a file.

    Edits that those cannot take wait in the `sketch`: an unfinished creature, or one that the open
    run's networks do not fit.
    """

    changed = Signal()
    kept = Signal()  # the creation was saved with another world
    run_wanted = Signal()  # the user asks to evolve what is drawn

    def __init__(
        self, parent: QObject, renderer: RenderProcess, lab: Lab, selection: Selection, yours: Yours
    ) -> None:
        super().__init__(parent)
        self._lab = lab
        self._selection = selection
        self.preview = LoopingReplay(self, renderer)
        self.mover = WorldMover(lab, selection)
        self.is_active = False
        self.pen: Pen | None = None  # while the field is blank, and waits for a stroke
        self.sketch: SettingChanges = {}
        self.is_new_world = False  # it began from blank or a template, and not from the run's world
        self._yours = yours
        self._own_world: Task[Any] | None = None
        self._undo: list[Step] = []  # kept after the editor closes, while the world stays the same
        self._last_edited: SettingChanges | None = None  # the world that those steps lead back from
        self._has_edits = False  # since the editor was opened
        self._shown: object = None
        lab.draft.changed.connect(self._show_world)
        lab.replaced.connect(self._drop_idle_sketch)
        lab.replaced.connect(self._protect_creation)
        selection.changed.connect(self._follow_selection)

    @property
    def task(self) -> Task[Any]:
        """The task as it is drawn. While there is a sketch, it may not be playable."""
        return _with_unchecked(self._playable_task, self.sketch)

    @property
    def sketch_fault(self) -> str:
        """Why the sketch cannot work, or nothing if it can."""
        return next((reason for _, reason in self.task.settings.conflicts()), "")

    @property
    def overruled_keys(self) -> set[str]:
        """The keys of the settings whose values say nothing about the sketch, if there is one."""
        if not self.sketch:
            return set()
        task = self.task
        return {f"{task.section.name}.{field}" for field in (*self.sketch, *task.settings.unused())}

    @property
    def has_run(self) -> bool:
        return self._evolved_in is not None

    @property
    def needs_new_run(self) -> bool:
        return self._is_another_world(self.task)

    @property
    def _evolved_in(self) -> Task[Any] | None:
        """The task of the opened champion, or else of the open run, if there is either."""
        if self._selection.is_external and self._selection.agent:
            return self._selection.agent.task
        return self._lab.file.experiment.task if self._lab.file else None

    @property
    def _playable_task(self) -> Task[Any]:
        if self._own_world:
            return self._own_world
        if self._selection.is_external and self._selection.agent:
            return self._selection.agent.task
        return self.mover.settings_task

    @property
    def editor(self) -> WorldEditor | None:
        return self.task.editor()

    @property
    def creation(self) -> Creation | None:
        """The creation that an edit would change. A saved champion's world is copied first."""
        is_borrowed = self._selection.is_external and not self._own_world
        return None if self.pen or is_borrowed else self._yours.holding(self.task)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo) and self._last_edited == self._world

    @property
    def _world(self) -> SettingChanges | None:
        return editor.as_it_is() if (editor := self.editor) else None

    def set_active(self, is_active: bool) -> None:
        if is_active != self.is_active:
            self.is_active = is_active
            self._shown = None
            self.preview.load(None)
            self._show_world()

    def finish(self) -> None:
        """Stop editing. The selected genome moves to the new world, unless a run takes it."""
        if self._has_edits and not (self._lab.is_active and self._selection.is_live):
            self.mover.move_selected_to(self._playable_task)
        waiting = self.sketch, self.is_new_world and bool(self.sketch)
        self.forget()
        self.sketch, self.is_new_world = waiting

    def forget(self) -> None:
        self.sketch, self.is_new_world = {}, False
        self._own_world = None
        if self.pen:  # the blank field is gone, and so is the step that led to it
            self._undo = self._undo[:-1]
        self._has_edits = False
        self.pen = None

    def start_from_blank(self) -> None:
        assert self.editor is not None
        self.start_from(self.editor.blank())

    def start_from(self, start: SettingChanges | Pen) -> None:
        """Begin a new world. The one before stays under Yours, if it is the user's."""
        if self._take_step({} if isinstance(start, Pen) else start, is_kept=False):
            self.pen = start if isinstance(start, Pen) else None
            self._retitle(self.task.title)
        self.changed.emit()

    def go_back_to(self, earlier: SettingChanges) -> None:
        """Return to a world of the run. A new creation that was begun since stays as it is."""
        if self.is_new_world:
            self.start_from(earlier)
        else:
            self.apply(earlier)

    def resume(self, sketch: SettingChanges) -> None:
        """Go on with an unfinished creation."""
        self._set(sketch, is_new_world=True)
        self.changed.emit()

    def apply(self, changes: SettingChanges) -> None:
        """Make an edit, and keep the world under Yours: as a new creation, unless it is one."""
        creation = self.creation
        if changes and self._take_step(changes, is_kept=True) and (editor := self.editor):
            self.pen = None
            name = self._yours.free_name(editor.noun)
            creation = creation or Creation(name=name, task=self.task.name)
            self._yours.keep(creation.with_world(self.task))
            self._retitle(creation.name)
            self.kept.emit()
        self.changed.emit()

    def rename(self, name: str) -> None:
        if creation := self.creation:
            self._yours.rename(creation, name)
            self._retitle((self.creation or creation).name)

    def undo(self) -> None:
        kept = self.creation
        if self.can_undo and self._set(self._undo[-1].settings, self._undo[-1].was_new_world):
            step = self._undo.pop()
            self._last_edited, self._has_edits = self._world, True
            self.pen = step.pen
            if kept and step.is_first_of_its_creation:
                self._yours.remove(kept)
            elif kept and step.creation and kept.id == step.creation.id:
                self._yours.keep(kept.with_world(self.task))
                self.kept.emit()
            self._retitle(self.creation.name if self.creation else step.title)
        self.changed.emit()

    def _take_step(self, changes: SettingChanges, is_kept: bool) -> bool:
        before = {field: getattr(self.task.settings, field) for field in changes}
        creation, title = self.creation, self._lab.draft.preset.title
        step = Step(
            before, self.pen, title, creation, is_kept and creation is None, self.is_new_world
        )
        earlier = self._undo if self.can_undo else []
        if is_made := self._set(changes, self.is_new_world or not is_kept):
            self._undo = [*earlier, step]
            self._last_edited, self._has_edits = self._world, True
        return is_made

    def _protect_creation(self) -> None:
        """Keep Undo from unmaking a creation once a run has begun, or another has been opened."""
        if any(step.is_first_of_its_creation for step in self._undo):
            self._undo = []

    def _retitle(self, title: str) -> None:
        if not (self._selection.is_external or self.sketch) and (editor := self.editor):
            keys = (f"{self.task.section.name}.{field}" for field in editor.as_it_is())
            self._lab.draft.adopt_world(title, keys)

    def _is_another_world(self, task: Task[Any]) -> bool:
        """Return whether a drawn world needs a new run, since it is new or fits no network."""
        editor, source = task.editor(), self._evolved_in
        if editor is None or source is None or not editor.keeps_sketches:
            return False
        return self.is_new_world or not editor.fits(source.settings)

    def _follow_selection(self) -> None:
        if self._selection.is_external:
            self._drop_idle_sketch()

    def _drop_idle_sketch(self) -> None:
        if not self.is_active:
            self.sketch, self.is_new_world = {}, False

    def _set(self, changes: SettingChanges, is_new_world: bool) -> bool:
        self.is_new_world = is_new_world
        changes = self.sketch | changes
        drawn = _with_unchecked(self._playable_task, changes)
        keeps_sketches = (editor := drawn.editor()) and editor.keeps_sketches
        if keeps_sketches and (any(drawn.settings.conflicts()) or self._is_another_world(drawn)):
            self.sketch = changes
            return True
        try:
            if self._selection.is_external:
                self._own_world = task_from(drawn.name, vars(drawn.settings))
                self._show_world()
            else:
                section = self.task.section.name
                self._lab.draft.edit({f"{section}.{name}": new for name, new in changes.items()})
        except SettingsError as error:
            self._lab.failed.emit(f"The edit was not made.\n\n{error}")
            return False
        self.sketch = {}
        return True

    def _show_world(self) -> None:
        """Let a genome play in the world under edit. A sketch has no place for one."""
        if not self.is_active or (editor := self.editor) is None or editor.keeps_sketches:
            return
        task = self.task
        if vars(task.settings) != self._shown:
            self._shown = vars(task.settings)
            world = task_from(task.name, vars(task.settings) | editor.as_it_is())
            agent = self._selection.current
            player = moved(agent, world) or idle_agent(world)
            self.preview.load(player, 0, player.spec.step_limit)
            self.preview.play(agent is not None)


def _with_unchecked(task: Task[Any], changes: SettingChanges) -> Task[Any]:
    settings = type(task.settings)(**vars(task.settings) | changes)
    return replace(task, settings=settings) if changes else task
