"""This module gives a network other inputs and outputs, and keeps what it computes for the old."""

from collections.abc import Sequence

import numpy as np

from neatlab.network.compilation import unscaled
from neatlab.network.graphs import BIAS_INPUT, CONNECTION
from neatlab.network.network import Network


def rewired(
    network: Network, inputs: Sequence[int | None], outputs: Sequence[int | None]
) -> Network:
    """Return the network with these of its inputs and outputs, in this order. None is a new one.

    New inputs and outputs are connected with weights of zero, so that a search can move them.
    """
    hidden = range(network.outputs, len(network.nodes))
    old_nodes = [*outputs, *hidden]
    nodes = network.nodes[[place or 0 for place in old_nodes]]
    old_keys = [*inputs, *(None if at is None else network.nodes["key"][at] for at in old_nodes)]
    keys = {old: key for key, old in enumerate(old_keys) if old is not None}
    keys[BIAS_INPUT] = BIAS_INPUT
    nodes["key"] = len(inputs) + np.arange(len(nodes))
    nodes["bias"][[place is None for place in old_nodes]] = 0.0

    links = network.connections
    links = links[np.isin(links["source"], list(keys)) & np.isin(links["target"], list(keys))]
    for end in ("source", "target"):
        links[end] = [keys[key] for key in links[end].tolist()]
    pairs = [
        (source, len(inputs) + output)
        for source, old_input in enumerate(inputs)
        for output, old_output in enumerate(outputs)
        if old_input is None or old_output is None
    ]
    added = np.zeros(len(pairs), CONNECTION)
    added["source"], added["target"] = np.reshape(pairs, (-1, 2)).T
    added["enabled"] = True
    connections = np.concatenate([links, added])
    connections["innovation"] = np.arange(len(connections))

    scaling = unscaled(len(inputs))
    for place, old in enumerate(inputs):
        if old is not None:
            scaling[place] = network.scaling[old]
    return Network(len(outputs), nodes, connections, scaling)
