"""These functions find the experiment for a name: a preset, a Gymnasium id or a user's task."""

import difflib
import re
from dataclasses import replace
from pathlib import Path

import gymnasium

from neatlab.algorithms.auto.auto import SelfTuning
from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.errors import SettingsError
from neatlab.engine.agent import Agent
from neatlab.engine.experiment import Experiment
from neatlab.storage.preset_folders import built_in_presets
from neatlab.storage.presets import load_preset
from neatlab.tasks import gym_ids
from neatlab.tasks.user.code import UserCode
from neatlab.tasks.user.loading import NEAT_PYTHON, Offer
from neatlab.tasks.zoo.settings import FAMILIES

NO_TASK = (
    "This code defines no task. It needs a neatlab.games.Game, a Gymnasium or PettingZoo class, a "
    "wrapper that makes its own environment, a call of gymnasium.register, or a function "
    f"marked with @neatlab.task. {NEAT_PYTHON}"
)
GENERATIONS = 1000
MOST_LISTED = 12
_NOT_PRESETS = {
    ".py": "To run code, name its task and load it: run NAME --import {}",
    ".neatlab": "{} is a run, not a preset. Go on with it by `neatlab resume` or `neatlab fork`.",
    ".neatstudy": "{} is a study, not a preset. Go on with it by `neatlab study`.",
    ".json": "{0} is not a preset. To start from a champion: run PRESET --from {0}",
}


def experiment_for(offer: Offer, code: UserCode | None = None) -> Experiment:
    """Return an experiment that runs the self-tuning search on the offered task."""
    general = Experiment.general(offer.task, SelfTuning.name)
    own = {f"{general.task.section.name}.id": offer.name, "run.generations": GENERATIONS}
    named = general.changed(own)
    return _with_parameters(replace(named, title=offer.name).with_code(code), offer)


def experiment_named(name: str | Path, code: UserCode | None = None) -> Experiment:
    """Return the experiment for a preset, a preset file, a user's task or a Gymnasium id.

    For a name like module:Env-v1, `code` must hold that module. Nothing is imported here.
    """
    module, text = gym_ids.split(str(name))
    if module and code is None:
        raise SettingsError(f"Name the task, and load its code: run {text} --import {module}")
    if module or (text not in built_in_presets() and not Path(name).is_file()):
        if offer := code and code.offer(text):
            return experiment_for(offer, code)
        if text.partition("/")[0] in FAMILIES and not Path(text).suffix:
            return experiment_for(Offer("pettingzoo", text))
        is_preset = not module and text.lower() in built_in_presets()
        id = text if is_preset else gym_ids.newest(text, gymnasium.registry)
        if module or id in gymnasium.registry or re.fullmatch(r"[\w/-]+-v\d+", id):
            if code and id not in gymnasium.registry:
                raise _unknown_id(id, code)
            return experiment_for(Offer("gymnasium", id))
    if advice := _NOT_PRESETS.get(Path(name).suffix.lower()):
        raise SettingsError(advice.format(name))
    try:
        preset = load_preset(name).with_code(code)
    except SettingsError as error:
        if code and not Path(name).is_file():
            error.add_note(_what_it_defines(code))
        raise
    offer = preset.code.offer(preset.task.title) if preset.code else None
    return _with_parameters(preset, offer) if offer else preset


def with_asked_algorithm(experiment: Experiment, name: str | None) -> Experiment:
    """Switch to the algorithm that the user has named, or refuse if the task cannot take it."""
    switched = experiment.with_algorithm(name)
    if name not in (None, switched.algorithm_name):
        raise SettingsError(
            f"{experiment.task.title} has a search of its own, so it cannot use the algorithm "
            f"{name}. Leave the algorithm out."
        )
    return switched


def experiment_to_evolve(agent: Agent) -> Experiment:
    """Return an experiment that starts from an agent, with the first algorithm that can take it."""
    task = agent.task
    rules = {f"{task.section.name}.{field}": value for field, value in vars(task.settings).items()}
    presets = [load_preset(name) for name in built_in_presets() if not name.startswith("paper-")]
    own = [each for each in presets if (each.task_name, each.task.title) == (task.name, task.title)]
    general = [Experiment.general(task.name, algorithm) for algorithm in ALGORITHMS]
    candidates = [
        replace(each.changed(rules).with_code(task.code), founders=(agent.network,), schedule=())
        for each in (*own, *general)
    ]
    candidates.sort(key=lambda each: each.algorithm_name != agent.origin.algorithm)
    fitting = (each for each in candidates if not each.algorithm(agent.spec).misfit(agent.network))
    return next(fitting, candidates[0])  # if none fits, the run says why it cannot begin


def _with_parameters(experiment: Experiment, offer: Offer) -> Experiment:
    """Return the experiment with a setting for each parameter that the user's game declares."""
    is_game = "game.parameters" in experiment.settings
    return experiment.changed({"game.parameters": offer.parameters} if is_game else {})


def _unknown_id(id: str, code: UserCode) -> SettingsError:
    known = [*(offer.name for offer in code.offers), *gymnasium.registry]
    close = difflib.get_close_matches(id, known, n=1, cutoff=0.8)
    remedy = f"Did you mean {close[0]}?" if close else _what_it_defines(code)
    return SettingsError(f"There is no environment {id}. {remedy}")


def _what_it_defines(code: UserCode) -> str:
    names = [offer.name for offer in sorted(code.offers, key=lambda offer: offer.is_incidental)]
    more = f", and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return f"The loaded code defines: {', '.join(names[:MOST_LISTED])}{more}" if names else NO_TASK
