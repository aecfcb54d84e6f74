"""NEAT mutates a child's structure first, and then each weight, bias and activation."""

from numpy.random import Generator

from neatlab.algorithms.draws import below
from neatlab.algorithms.genes.innovation import Innovations
from neatlab.algorithms.genes.rates import NumberMutation, Rates
from neatlab.algorithms.genes.structure import (
    GenomeBuffer,
    add_connection,
    add_node,
    connections_of,
    delete_connection,
    delete_node,
    nodes_of,
)
from neatlab.core.compiled import kernel, lean_kernel

SMALLEST_STEP_SHARE = 0.1
LARGEST = 1e6  # relative steps would let a weight that does not matter grow without end


@kernel
def mutate(buffer: GenomeBuffer, rates: Rates, innovations: Innovations, rng: Generator) -> None:
    if rng.random() < rates.delete_node:
        delete_node(buffer, rates, rng)
    if rng.random() < rates.delete_connection:
        delete_connection(buffer, rng)
    if rng.random() < rates.add_connection:
        add_connection(buffer, rates, innovations, rng)
    if rng.random() < rates.add_node:
        add_node(buffer, rates, innovations, rng)
    for connection in connections_of(buffer):
        share = step_share(rates.generation - connection.born, rates.half_life)
        connection.weight = mutate_number(connection.weight, rates.weight, share, rng)
    for node in nodes_of(buffer):
        share = step_share(rates.generation - node.born, rates.half_life)
        node.bias = mutate_number(node.bias, rates.bias, share, rng)
        if rng.random() < rates.change_activation:
            node.activation = rates.activations[below(len(rates.activations), rng)]


@lean_kernel
def step_share(age: int, half_life: int) -> float:
    return max(0.5 ** (age / half_life), SMALLEST_STEP_SHARE) if half_life else 1.0


@lean_kernel
def mutate_number(value: float, drift: NumberMutation, share: float, rng: Generator) -> float:
    """Perturb a weight or a bias, replace it or leave it, as one random number decides."""
    draw = rng.random()
    if draw < drift.perturb:
        step = drift.step + drift.relative_step * abs(value)
        return min(max(value + rng.standard_normal() * step * share, -LARGEST), LARGEST)
    if draw < drift.perturb + drift.replace:
        return rng.standard_normal() * drift.new
    return value
