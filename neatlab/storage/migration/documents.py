"""These functions upgrade older presets and champions. Their readers then validate them."""

from collections.abc import Iterable
from typing import Any

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.engine.experiment import Experiment
from neatlab.storage.migration import version_1, version_2
from neatlab.tasks.registry import TASKS

_STEPS = version_1, version_2
VERSION = len(_STEPS) + 1
OLDER_VERSIONS = range(1, VERSION)


def upgraded_preset(document: dict[str, Any]) -> dict[str, Any]:
    """Return an older preset in the current format. Runs and studies hold presets too."""
    version = int(document["version"])
    for step in _STEPS[version - 1 :]:
        document = step.preset(document)
    upgraded = document | {"version": VERSION}
    task, algorithm = document.get("task"), document.get("algorithm", "neat")
    if str(task).strip().lower() in TASKS and str(algorithm).strip().lower() in ALGORITHMS:
        keys = Experiment.of(str(task), algorithm).settings
        for section, values in _newer_settings(keys, version).items():
            if isinstance(given := document.get(section, {}), dict):
                upgraded[section] = values | given
    return upgraded


def upgraded_champion(document: dict[str, Any]) -> dict[str, Any]:
    """Return an older champion document in the current format."""
    version = int(document["version"])
    for step in _STEPS[version - 1 :]:
        if isinstance(document.get("spec"), dict):
            document = document | {"spec": step.task_spec(document["spec"])}
    upgraded = document | {"version": VERSION}
    task = TASKS.get(str(document.get("task")))
    if task and isinstance(document.get("settings"), dict):
        keys = [declaration.key for declaration in task.section.declared.values()]
        newer = _newer_settings(keys, version).get(task.section.name, {})
        upgraded["settings"] = newer | document["settings"]
    return upgraded


def _newer_settings(keys: Iterable[str], version: int) -> dict[str, dict[str, Any]]:
    """Return, by section, the old values of those settings that this version did not have."""
    old = {
        key: value for step in _STEPS[version - 1 :] for key, value in step.NEWER_SETTINGS.items()
    }
    sections: dict[str, dict[str, Any]] = {}
    for key in keys:
        if key in old:
            section, _, field = key.partition(".")
            sections.setdefault(section, {})[field] = old[key]
    return sections
