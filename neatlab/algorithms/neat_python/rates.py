"""Rates are the keys of a neat-python config, in a form that compiled kernels can take."""

from typing import Any, NamedTuple

import numpy as np

from neatlab.algorithms.neat_python.settings import ACTIVATION_NAMES
from neatlab.network.activations import ACTIVATIONS

DRAWN = -1  # as the first activation: each new node draws one of the options


class NumberRates(NamedTuple):
    """A config's keys for how a weight, a bias or a response begins and mutates, without prefix."""

    init_mean: float
    init_stdev: float
    min_value: float
    max_value: float
    mutate_rate: float
    mutate_power: float
    replace_rate: float
    is_uniform: bool

    @classmethod
    def of(cls, config: Any, name: str) -> "NumberRates":
        numbers = (float(getattr(config, f"{name}_{field}")) for field in cls._fields[:-1])
        return cls._make([*numbers, getattr(config, f"{name}_init_type") == "uniform"])


class ConfigRates(NamedTuple):
    generation: int
    inputs: int
    outputs: int
    feed_forward: bool
    structural: np.ndarray  # the chances to add a node, delete one, add a connection, delete one
    is_single: bool  # at most one of those four happens to a child
    is_surer: bool  # a structural mutation that cannot happen gives way to a similar one
    weight: NumberRates
    bias: NumberRates
    response: NumberRates
    starts_enabled: float  # the chance that a new connection is enabled
    redraw_enabled: float  # the chance that an enabled connection draws its state again
    redraw_disabled: float
    first_activation: int
    change_activation: float
    activations: np.ndarray
    average: bool = False  # matching genes are picked from one parent, and never averaged

    @classmethod
    def of(cls, config: Any, inputs: int, outputs: int, generation: int) -> "ConfigRates":
        node_chances = config.node_add_prob, config.node_delete_prob
        is_single = config.single_structural_mutation
        first = config.activation_default
        return cls(
            generation,
            inputs,
            outputs,
            config.feed_forward,
            np.array([*node_chances, config.conn_add_prob, config.conn_delete_prob]),
            is_single,
            {"true": True, "false": False, "default": is_single}[config.structural_mutation_surer],
            NumberRates.of(config, "weight"),
            NumberRates.of(config, "bias"),
            NumberRates.of(config, "response"),
            {"true": 1.0, "false": 0.0, "random": 0.5}[config.enabled_default],
            config.enabled_mutate_rate + config.enabled_rate_to_false_add,
            config.enabled_mutate_rate + config.enabled_rate_to_true_add,
            DRAWN if first == "random" else activation_code(first),
            config.activation_mutate_rate,
            np.array([activation_code(name) for name in config.activation_options], np.int64),
        )


def activation_code(name: str) -> int:
    """Return the number under which a node stores the activation that neat-python calls `name`."""
    return ACTIVATIONS.index(ACTIVATION_NAMES[name])
