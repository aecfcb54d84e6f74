"""This module turns a script's config into an experiment and a rule for when the run stops."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from neatlab.algorithms.neat_python.search import NeatPython
from neatlab.algorithms.neat_python.settings import ACTIVATION_NAMES, LARGEST, ConfigSettings
from neatlab.core.errors import SettingsError
from neatlab.engine.evaluation.champion import rank_of
from neatlab.engine.experiment import Experiment
from neatlab.engine.fitting import check_fit
from neatlab.exchange.neat_python import convert_lines
from neatlab.neat.config import DEFAULTS, ConfigFile
from neatlab.neat.coverage import NotCovered
from neatlab.neat.math_util import stat_functions
from neatlab.network.network import MAX_CONNECTIONS, MAX_INPUTS, MAX_OUTPUTS
from neatlab.settings.declaration import spell
from neatlab.settings.values import InvalidSettings
from neatlab.tasks.script import ScriptTask
from neatlab.tasks.task import Spec

_READ_HERE = ("fitness_threshold", "fitness_criterion", "no_fitness_termination", "seed")
_UNBOUNDED = {"network.max_hidden": 1000, "network.max_connections": MAX_CONNECTIONS}
_OLD_WIRINGS = {"fully_connected": "full", "1": "full", "0": "fs_neat"}
# A config may omit these keys, since neat-python has defaults for them.
_OPTIONAL = re.compile(
    r"\w+_init_type|enabled_rate_\w+|\w*structural_mutation\w*|initial_connection|"
    r"connection_fraction|activation_default|\w*species_\w+|max_stagnation|elitism|survival_\w+"
)


class Translation(NamedTuple):
    experiment: Experiment
    spec: Spec
    notes: list[str]  # one for each part of the config that is not followed exactly
    criterion: str
    threshold: float | None  # None if no fitness ends the run

    @property
    def is_neat_python(self) -> bool:
        """Return whether the search follows neat-python's rules, rather than neatlab's NEAT."""
        return self.experiment.algorithm_name == NeatPython.name

    def is_solved_by(self, fitness: Sequence[float]) -> bool:
        if self.threshold is None:
            return False
        return stat_functions[self.criterion](map(rank_of, fitness)) >= self.threshold


def translate(
    file: ConfigFile, name: str, settings: Mapping[str, Any], has_own_genes: bool
) -> Translation:
    """Return the experiment that a config describes, with `settings` on top.

    The search is neatlab's own NEAT if `settings` need that, or if the genomes come from it.
    """
    for key, most in (("num_inputs", MAX_INPUTS), ("num_outputs", MAX_OUTPUTS)):
        if (count := file.get(key)) not in range(1, most + 1):
            raise SettingsError(f"{file.path}: {key} must be 1 to {most:,}, but is {count}.")
    if unknown := [each for each in _in_use(file, "activation") if each not in ACTIVATION_NAMES]:
        remedy = f"In {file.path}, use only: {' '.join(ACTIVATION_NAMES)}"
        raise NotCovered.of(f"The activation {unknown[0]}", remedy)
    if "sum" not in (aggregations := _in_use(file, "aggregation") or ["sum"]):
        raise NotCovered.of(f"The aggregation {aggregations[0]}", f"In {file.path}, use sum.")
    criterion = file.get("fitness_criterion")
    threshold = _threshold(file)
    task = {"id": name, "inputs": file.get("num_inputs"), "outputs": file.get("num_outputs")}
    base = Experiment.of(ScriptTask.name, NeatPython.name)
    base = base.changed({f"script.{key}": task[key] for key in task})
    is_goal = criterion == "max" and threshold is not None and math.isfinite(threshold)
    spec = base.task.describe().with_changes(threshold=threshold if is_goal else None)
    if has_own_genes or any(key not in base.settings for key in settings):
        lines = {key: line for key, line in file.lines.items() if key not in _READ_HERE}
        experiment, notes = convert_lines(lines, file.path, base, spec, _UNBOUNDED)
        settings = {key: value for key, value in settings.items() if key != "population.network"}
    else:
        experiment, notes = _with_keys(base, file), list(_notes(file))
    experiment = replace(experiment.changed(settings), title=name)
    check_fit(experiment, spec)
    return Translation(experiment, spec, notes, criterion, threshold)


def _with_keys(base: Experiment, file: ConfigFile) -> Experiment:
    values = {key: file.get(key) for key in ConfigSettings.declared}
    for key, value in values.items():
        if isinstance(value, bool) and ConfigSettings.declared[key].choices:
            values[key] = spell(value)
        elif isinstance(value, float):
            values[key] = min(max(value, -LARGEST), LARGEST)
    options = [name for name in values["activation_options"] if name in ACTIVATION_NAMES]
    values["activation_options"] = options or DEFAULTS["activation_options"]
    wiring = values["initial_connection"]
    values["initial_connection"] = _OLD_WIRINGS.get(wiring, wiring)
    if not wiring.startswith("partial"):
        del values["connection_fraction"]
    changes = {f"config.{key}": value for key, value in values.items()}
    changes["population.size"] = file.get("pop_size")
    changes["population.network"] = "feed_forward" if file.get("feed_forward") else "recurrent"
    try:
        return base.changed(changes)
    except InvalidSettings as error:
        problems = str(error).replace("config.", "").replace("population.size", "pop_size")
        raise SettingsError(f"{file.path} cannot be used:\n{problems}") from None


def _notes(file: ConfigFile) -> Iterator[str]:
    """Yield a note for each way in which the search departs from the config."""
    if others := [each for each in _in_use(file, "aggregation") if each != "sum"]:
        yield f"Every node sums its inputs. None gets the aggregation {' or '.join(others)}."
    is_read = re.compile(
        "|".join([*DEFAULTS, r"time_constant_\w+"])
    ).fullmatch  # CTRNN keys count too
    if unread := [line.name for key, line in file.lines.items() if not is_read(key)]:
        yield f"neat-python 2.0 does not have these keys, and they do nothing: {', '.join(unread)}."
    required = [key for key in ConfigSettings.declared if not _OPTIONAL.fullmatch(key)]
    if missing := [f"{key} = {spell(file.get(key))}" for key in required if key not in file.lines]:
        yield f"These keys are missing, so usual values are taken: {', '.join(missing)}."


def _threshold(file: ConfigFile) -> float | None:
    threshold = file.get("fitness_threshold")
    for key in ("no_fitness_termination", "reset_on_extinction"):
        if not isinstance(file.get(key), bool):
            raise SettingsError(f"{file.path}: {key} must be True or False.")
    if file.get("no_fitness_termination"):
        return None
    if file.get("fitness_criterion") not in ("max", "min", "mean"):
        raise SettingsError(f"{file.path}: fitness_criterion must be max, min or mean.")
    if not isinstance(threshold, int | float):
        raise SettingsError(f"{file.path}: fitness_threshold must be a number, not {threshold}.")
    return float(threshold)


def _in_use(file: ConfigFile, kind: str) -> list[str]:
    """Return the activations or the aggregations that a node can come to have."""
    first = file.get(f"{kind}_default")
    used = [] if first == "random" else [first]
    if first == "random" or file.get(f"{kind}_mutate_rate"):
        used += file.get(f"{kind}_options")
    return list(dict.fromkeys(used))
