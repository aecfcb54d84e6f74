"""These kernels sample and mutate a gene's weight, bias, response, activation and enabled flag."""

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.draws import below
from neatlab.algorithms.neat_python.rates import DRAWN, ConfigRates, NumberRates
from neatlab.core.compiled import kernel, lean_kernel


@kernel
def draw_attributes(
    nodes: np.ndarray, connections: np.ndarray, rates: ConfigRates, rng: Generator
) -> None:
    """Give new genes their first values."""
    for node in nodes:
        node.bias = _new_number(rates.bias, rng)
        node.response = _new_number(rates.response, rng)
        is_drawn = rates.first_activation == DRAWN
        node.activation = _any_activation(rates, rng) if is_drawn else rates.first_activation
    for connection in connections:
        connection.weight = _new_number(rates.weight, rng)
        connection.enabled = rng.random() < rates.starts_enabled


@kernel
def mutate_attributes(
    nodes: np.ndarray, connections: np.ndarray, rates: ConfigRates, rng: Generator
) -> None:
    for node in nodes:
        node.bias = _mutated(node.bias, rates.bias, rng)
        node.response = _mutated(node.response, rates.response, rng)
        if rng.random() < rates.change_activation:
            node.activation = _any_activation(rates, rng)
    for connection in connections:
        connection.weight = _mutated(connection.weight, rates.weight, rng)
        if rng.random() < (rates.redraw_enabled if connection.enabled else rates.redraw_disabled):
            connection.enabled = rng.random() < 0.5


@lean_kernel
def _any_activation(rates: ConfigRates, rng: Generator) -> int:
    return rates.activations[below(len(rates.activations), rng)]


@lean_kernel
def _mutated(value: float, rates: NumberRates, rng: Generator) -> float:
    """Perturb a gene's value, replace it or leave it, as one random number decides."""
    draw = rng.random()
    if draw < rates.mutate_rate:
        return _bounded(value + rng.standard_normal() * rates.mutate_power, rates)
    return _new_number(rates, rng) if draw < rates.mutate_rate + rates.replace_rate else value


@lean_kernel
def _new_number(rates: NumberRates, rng: Generator) -> float:
    """Sample a gene's first value: from a Gaussian, or uniformly within two standard deviations."""
    if not rates.is_uniform:
        return _bounded(rates.init_mean + rng.standard_normal() * rates.init_stdev, rates)
    low = _bounded(rates.init_mean - 2.0 * rates.init_stdev, rates)
    high = _bounded(rates.init_mean + 2.0 * rates.init_stdev, rates)
    return low + rng.random() * (high - low)


@lean_kernel
def _bounded(value: float, rates: NumberRates) -> float:
    return max(min(value, rates.max_value), rates.min_value)
