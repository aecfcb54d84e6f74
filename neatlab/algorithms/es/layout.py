"""In the fixed network, the inputs reach the outputs directly and through a hidden layer."""

import math
from itertools import product

import numpy as np
from numpy.random import Generator

from neatlab.algorithms.es.settings import EsNetworkSettings
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import CONNECTION, NODE


def connection_count(settings: EsNetworkSettings, inputs: int, outputs: int) -> int:
    nodes = outputs + settings.hidden
    loops = {"none": 0, "self": nodes, "any": nodes**2}[settings.recurrence]
    return inputs * nodes + settings.hidden * outputs + loops


def silent_network(
    settings: EsNetworkSettings, inputs: int, outputs: int, rng: Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes and connections of a network whose outputs are all zero.

    Only the hidden nodes' biases and their weights from the inputs are random, so that they differ.
    """
    keys = range(inputs, inputs + outputs + settings.hidden)
    nodes = np.zeros(len(keys), NODE)
    nodes["key"] = keys
    nodes["activation"] = ACTIVATIONS.index(settings.hidden_activation)
    nodes["activation"][:outputs] = ACTIVATIONS.index(settings.output_activation)

    forward = [*product(range(inputs), keys), *product(keys[outputs:], keys[:outputs])]
    loops = [
        (source, target)
        for source, target in product(keys, keys)
        if settings.recurrence == "any" or (settings.recurrence == "self" and source == target)
    ]
    connections = np.zeros(len(forward) + len(loops), CONNECTION)
    connections["innovation"] = np.arange(len(connections))
    connections["source"], connections["target"] = np.transpose(forward + loops)
    connections["enabled"] = True
    connections["recurrent"][len(forward) :] = True
    is_random = (connections["source"] < inputs) & (connections["target"] >= inputs + outputs)
    connections["weight"][is_random] = rng.normal(0, 1 / math.sqrt(inputs), is_random.sum())
    nodes["bias"][outputs:] = rng.standard_normal(settings.hidden)
    return nodes, connections
