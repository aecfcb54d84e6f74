"""Experiments for tasks that have no preset: any Gymnasium id, and whatever users' code defines."""

import re
from dataclasses import replace
from pathlib import Path

import gymnasium

from neatlab.errors import SettingsError
from neatlab.evaluation.workers import task_errors
from neatlab.runs.experiment import Experiment
from neatlab.runs.presets import built_in_presets, load_preset
from neatlab.tasks import user_code
from neatlab.tasks.user_code import Code, Offer

_NOT_PRESETS = {
    ".py": "To run code, name its task and load it: run NAME --import {}",
    ".neatlab": "{} is a run, not a preset. Go on with it by `neatlab resume` or `neatlab fork`.",
    ".json": "{0} is not a preset. To start from a champion: run PRESET --from {0}",
}


def load_here(code: Code) -> list[Offer]:
    """Run a user's code in this process, and have the workers run it too."""
    with task_errors():
        offers = user_code.install([code])
    user_code.adopt(code)
    return offers


def experiment_for(offer: Offer) -> Experiment:
    """The general preset of its kind, turned to this task."""
    general = load_preset("gymnasium") if offer.task == "gymnasium" else _for_function(offer.task)
    named = general.changed({f"{general.task.section.name}.id": offer.name})
    return replace(named, title=offer.name, description="")


def _for_function(kind: str) -> Experiment:
    """A function is bred for as XOR is, and validated briefly."""
    blank = Experiment.of(kind)
    values = {
        key: value for key, value in load_preset("xor").settings.items() if key in blank.settings
    }
    return blank.changed(values | {"episodes.validation": 8, "run.pace": 0})


def experiment_named(name: str | Path) -> Experiment:
    """A built-in preset, a preset file, a loaded task, or an id in Gymnasium's registry."""
    if str(name) not in built_in_presets() and not Path(name).is_file():
        for offer in user_code.install(user_code.adopted()):
            if offer.name == name:
                return experiment_for(offer)
        if name in gymnasium.registry or re.fullmatch(r"[\w/-]+-v\d+", str(name)):
            return experiment_for(Offer("gymnasium", str(name)))
    if advice := _NOT_PRESETS.get(Path(name).suffix.lower()):
        raise SettingsError(advice.format(name))
    try:
        return load_preset(name)
    except SettingsError as error:
        if offers := user_code.install(user_code.adopted()):
            error.add_note(f"The loaded code defines: {', '.join(o.name for o in offers)}")
        raise
