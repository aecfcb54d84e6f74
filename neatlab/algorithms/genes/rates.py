"""Rates are the settings of NEAT's breeding, in a form that compiled kernels can take."""

from typing import NamedTuple

import numpy as np

from neatlab.algorithms.genes.settings import CrossoverSettings, MutationSettings, NetworkSettings
from neatlab.network.activations import ACTIVATIONS
from neatlab.settings.values import Settings


class NumberMutation(NamedTuple):
    """The chances to perturb and to replace a weight or bias, and their standard deviations."""

    perturb: float
    replace: float
    step: float
    new: float
    relative_step: float = 0.0


class Rates(NamedTuple):
    generation: int
    inputs: int
    outputs: int
    has_bias_input: bool
    self_loops: bool
    any_recurrence: bool
    hidden_activation: int
    max_hidden: int
    max_connections: int
    add_connection: float
    add_node: float
    delete_connection: float
    delete_node: float
    weight: NumberMutation
    bias: NumberMutation
    half_life: int
    change_activation: float
    activations: np.ndarray
    average: bool
    stay_disabled: float


def rates_of(settings: Settings, inputs: int, outputs: int, generation: int) -> Rates:
    mutation = settings.of(MutationSettings)
    network = settings.of(NetworkSettings)
    has_crossover = CrossoverSettings.name in settings.sections  # MAP-Elites has none
    crossover = settings.of(CrossoverSettings) if has_crossover else CrossoverSettings()
    weight = NumberMutation(
        mutation.perturb_weight,
        mutation.replace_weight,
        mutation.weight_step,
        mutation.new_weight,
        mutation.relative_step,
    )
    bias = NumberMutation(
        mutation.perturb_bias, mutation.replace_bias, mutation.bias_step, mutation.new_bias
    )
    return Rates(
        generation=generation,
        inputs=inputs,
        outputs=outputs,
        has_bias_input=network.bias == "input",
        self_loops=network.recurrence != "none",
        any_recurrence=network.recurrence == "any",
        hidden_activation=ACTIVATIONS.index(network.hidden_activation),
        max_hidden=network.max_hidden,
        max_connections=network.max_connections,
        add_connection=mutation.add_connection * mutation.structural,
        add_node=mutation.add_node * mutation.structural,
        delete_connection=mutation.delete_connection * mutation.structural,
        delete_node=mutation.delete_node * mutation.structural,
        weight=weight,
        bias=bias if network.bias == "node" else NumberMutation(0.0, 0.0, 0.0, 0.0),
        half_life=mutation.half_life,
        change_activation=mutation.change_activation,
        activations=np.array([ACTIVATIONS.index(name) for name in mutation.activations], np.uint8),
        average=crossover.blend == "average",
        stay_disabled=crossover.stay_disabled,
    )
