"""This module keeps what a user has made, one small file each, in the data folder."""

import re
import time
from contextlib import suppress
from dataclasses import replace
from importlib import resources
from pathlib import Path
from typing import Any, Literal
from uuid import uuid4

from pydantic import Field, JsonValue, ValidationError

from neatlab.core.documents import Document
from neatlab.core.errors import FileError
from neatlab.core.files import home, make_folder, read_text, write_readable_text, write_text
from neatlab.engine.experiment import Experiment
from neatlab.storage.presets import load_preset
from neatlab.tasks.task import Backend, Task


class Creation(Document):
    """A creation is either a drawn world with its `settings`, or a task that `imports` define."""

    format: Literal["neatlab creation"] = "neatlab creation"
    version: Literal[3] = 3
    id: str = Field(default_factory=lambda: uuid4().hex, exclude=True)  # its file's stem
    made: float = Field(default_factory=time.time)
    name: str
    task: str  # a built-in game's name, which is also its preset's, or the name in the user's code
    settings: dict[str, JsonValue] = Field(default={})  # of the game, by field name
    imports: list[str] = Field(default=[])

    @property
    def path(self) -> Path:
        return _folder() / f"{self.id}.json"

    def picture_path(self, is_dark: bool) -> Path:
        return _folder() / f"{self.id}-{'dark' if is_dark else 'light'}.png"

    def experiment(self) -> Experiment:
        """Return a drawn world under its game's own preset, with the creation's name."""
        preset = load_preset(self.task)
        return replace(preset.changed(self._changes(preset)), title=self.name)

    def sketch(self) -> dict[str, Any]:
        """Return the drawn settings by field name if they are unfinished, or else nothing."""
        preset = load_preset(self.task)
        settings = preset.settings.unchecked(preset.settings.parsed(self._changes(preset)))
        task = replace(preset, settings=settings).task
        editor = task.editor()
        is_unfinished = editor and editor.keeps_sketches and any(task.settings.conflicts())
        return editor.as_it_is() if editor and is_unfinished else {}

    def _changes(self, preset: Experiment) -> dict[str, Any]:
        section = preset.task.section.name
        return {f"{section}.{field}": value for field, value in self.settings.items()}

    def holds(self, task: Task[Any]) -> bool:
        """Return whether a task plays in this world, or is the one that this code defines."""
        if self.imports:
            loaded = [each.name for each in task.code.imports] if task.code else self.imports
            is_built_in = task.backend is not Backend.PROCESSES
            return (task.title, loaded) == (self.task, self.imports) and not is_built_in
        if task.name != self.task or (editor := task.editor()) is None:
            return False
        drawn = editor.as_it_is()
        return all(self.settings.get(field) == _as_json(drawn[field]) for field in drawn)

    def has_run(self, experiment: Experiment) -> bool:
        """Return whether a run began in this world, or in an earlier drawing under its name."""
        is_earlier = (experiment.title, experiment.task.name) == (self.name, self.task)
        return is_earlier or self.holds(experiment.task)

    def with_world(self, task: Task[Any]) -> "Creation":
        """Return the creation with the world and the rules of a task that has an editor."""
        editor = task.editor()
        assert editor is not None
        settings = vars(task.settings) | editor.as_it_is()
        return self.with_changes(settings={key: _as_json(settings[key]) for key in settings})


def list_creations() -> list[Creation]:
    """Return the user's saved worlds and tasks, the newest first. Skip any damaged file."""
    found = []
    for path in _folder().glob("*.json"):
        with suppress(FileError, ValidationError):
            found.append(Creation.model_validate_json(read_text(path)).with_changes(id=path.stem))
    return sorted(found, key=lambda creation: -creation.made)


def save_creation(creation: Creation) -> None:
    make_folder(_folder())
    write_readable_text(creation.path, creation.model_dump_json() + "\n")


def remove_creation(creation: Creation) -> None:
    """Remove a creation and its pictures. A user's own code is never touched."""
    try:
        for path in (creation.path, *map(creation.picture_path, (False, True))):
            path.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"Cannot remove {error.filename}: {error.strerror}.") from error


def write_new_game(path: Path) -> str:
    """Write the template of a game. Return the name of its class, which follows the file's."""
    name = "".join(word.capitalize() for word in re.findall(r"[a-zA-Z0-9]+", path.stem))
    template = (resources.files("neatlab.resources") / "game.py.txt").read_text("utf-8")
    is_taken = name in ("Game", "State", "World", "None", "True", "False")
    name = name if name.isidentifier() and not is_taken else f"My{name or 'Game'}"
    write_text(path, template.replace("MyGame", name))
    return name


def _folder() -> Path:
    return home() / "yours"


def _as_json(value: Any) -> Any:
    return [_as_json(each) for each in value] if isinstance(value, tuple | list) else value
