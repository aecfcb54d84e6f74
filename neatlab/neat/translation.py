"""From a script's config to an experiment, and to the rule by which its run stops."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from neatlab.errors import SettingsError
from neatlab.exchange.neat_python import convert_lines
from neatlab.exchange.neat_python_config import ACTIVATION_NAMES
from neatlab.experiments.experiment import Experiment
from neatlab.neat.config import Config
from neatlab.neat.coverage import NotCovered
from neatlab.neat.math_util import stat_functions
from neatlab.network.network import MAX_CONNECTIONS, MAX_INPUTS, MAX_OUTPUTS
from neatlab.tasks.script import ScriptTask
from neatlab.tasks.task import Spec

_READ_HERE = ("fitness_threshold", "fitness_criterion", "no_fitness_termination", "seed")
_UNBOUNDED = {"network.max_hidden": 1000, "network.max_connections": MAX_CONNECTIONS}


class Translation(NamedTuple):
    experiment: Experiment
    spec: Spec
    notes: list[str]  # on all that is not exact
    criterion: str
    threshold: float | None  # none where the fitness never ends the run

    def is_solved_by(self, fitness: Sequence[float]) -> bool:
        """A fitness that is not finite ranks last here too."""
        ranks = (value if math.isfinite(value) else -math.inf for value in fitness)
        return (
            self.threshold is not None and stat_functions[self.criterion](ranks) >= self.threshold
        )


def translate(config: Config, name: str, settings: Mapping[str, Any]) -> Translation:
    """What would give other networks than the config asks for is refused. `settings` come last."""
    for key, most in (("num_inputs", MAX_INPUTS), ("num_outputs", MAX_OUTPUTS)):
        if (count := getattr(config, key, None)) not in range(1, most + 1):
            raise SettingsError(f"{config.path}: {key} must be 1 to {most:,}, but is {count}.")
    _check_functions(config, "activation", list(ACTIVATION_NAMES))
    _check_functions(config, "aggregation", ["sum"])
    criterion = config.fitness_criterion
    threshold = _threshold(config)
    task = {"id": name, "inputs": config.num_inputs, "outputs": config.num_outputs}
    base = Experiment.of(ScriptTask.name).changed({f"script.{key}": task[key] for key in task})
    goal = threshold if criterion == "max" else None  # only then does one genome reach it
    spec = base.task.describe().with_changes(threshold=goal)
    lines = {key: line for key, line in config.lines.items() if key not in _READ_HERE}
    experiment, notes = convert_lines(lines, config.path, base, spec, _UNBOUNDED)
    experiment = replace(experiment.changed(settings), title=name)
    experiment.check_fit(spec)
    return Translation(experiment, spec, notes, criterion, threshold)


def _threshold(config: Config) -> float | None:
    threshold = config.fitness_threshold
    if not isinstance(config.no_fitness_termination, bool):
        raise SettingsError(f"{config.path}: no_fitness_termination must be True or False.")
    if config.no_fitness_termination:
        return None
    if config.fitness_criterion not in ("max", "min", "mean"):
        raise SettingsError(f"{config.path}: fitness_criterion must be max, min or mean.")
    if not isinstance(threshold, int | float):
        raise SettingsError(f"{config.path}: fitness_threshold must be a number, not {threshold}.")
    return float(threshold) if math.isfinite(threshold) else None


def _check_functions(config: Config, kind: str, covered: list[str]) -> None:
    """Options that no node can come to have do no harm."""
    first = getattr(config, f"{kind}_default")
    is_drawn = first in ("random", None)
    used = [] if is_drawn else [first]
    if is_drawn or getattr(config, f"{kind}_mutate_rate"):
        used += getattr(config, f"{kind}_options", [])
    for name in used:
        if name not in covered:
            remedy = f"In {config.path}, use only: {' '.join(covered)}"
            raise NotCovered.of(f"The {kind} {name}", remedy)
