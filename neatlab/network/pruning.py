"""This module removes the parts of a network that cannot affect an output."""

from dataclasses import replace

import numpy as np

from neatlab.network.network import Network


def pruned(network: Network) -> Network:
    """Return the network without disabled or zero connections and dead ends. Outputs are equal."""
    links = network.connections
    live = links[links["enabled"] & (links["weight"] != 0)]
    needed = network.nodes["key"][: network.outputs]
    while True:
        feeding = live[np.isin(live["target"], needed)]
        reached = np.union1d(needed, feeding["source"])
        if len(reached) == len(needed):
            nodes = network.nodes[np.isin(network.nodes["key"], needed)]
            return replace(network, nodes=nodes, connections=feeding)
        needed = reached
