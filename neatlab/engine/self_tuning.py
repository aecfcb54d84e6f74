"""The self-tuning search hands over to NEAT if its task turns out to have several objectives.

A Pareto front needs a whole population with elites, which an evolution strategy lacks.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from neatlab.algorithms.auto.auto import SelfTuning
from neatlab.algorithms.species.general import FOR_OBJECTIVES
from neatlab.algorithms.species.neat import Neat
from neatlab.engine.experiment import Experiment
from neatlab.tasks.task import Spec


def tuned_to(experiment: Experiment, spec: Spec) -> Experiment:
    """Return the experiment with the search that suits its task. The user's own settings stay."""
    if not spec.objectives or experiment.algorithm_name != SelfTuning.name:
        return experiment
    general = Experiment.general(experiment.task_name, SelfTuning.name).settings
    neat = Experiment.general(experiment.task_name, Neat.name)

    def known(values: Mapping[str, Any]) -> dict[str, Any]:
        return {key: values[key] for key in values if key in neat.settings}

    own = {key: value for key, value in known(experiment.settings).items() if value != general[key]}
    values = FOR_OBJECTIVES | own
    elites = min(FOR_OBJECTIVES["population.elites"], values["population.size"] // 3)
    settings = neat.changed(values | {"population.elites": elites} | own).settings
    schedule = tuple(replace(entry, changes=known(entry.changes)) for entry in experiment.schedule)
    return replace(experiment, algorithm_name=Neat.name, settings=settings, schedule=schedule)
