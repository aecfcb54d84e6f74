"""The genomes of the first generation: random ones, or saved networks and their mutants."""

from collections.abc import Sequence

import numpy as np

from neatlab.evolution.algorithm import NOBODY
from neatlab.evolution.neat.breeding import breed
from neatlab.evolution.neat.innovation import Innovations, connection_number
from neatlab.evolution.neat.rates import Rates
from neatlab.evolution.neat.settings import NetworkSettings
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import BIAS_INPUT, CONNECTION, NODE, Graphs, starts
from neatlab.network.network import Network


def random_genomes(
    size: int,
    settings: NetworkSettings,
    rates: Rates,
    innovations: Innovations,
    rng: np.random.Generator,
) -> Graphs:
    """No hidden nodes; each input is wired to each output with the chance `settings.wiring`."""
    outputs = range(rates.inputs, rates.inputs + rates.outputs)
    nodes = np.zeros((size, rates.outputs), NODE)
    nodes["key"] = outputs
    nodes["activation"] = ACTIVATIONS.index(settings.output_activation)
    nodes["bias"] = rng.standard_normal(nodes.shape) * rates.bias.new
    sources = range(BIAS_INPUT if rates.has_bias_input else 0, rates.inputs)
    pairs = [(source, target) for source in sources for target in outputs]
    connections = np.zeros((size, len(pairs)), CONNECTION)
    connections["innovation"] = [connection_number(innovations, *pair, False) for pair in pairs]
    connections["source"], connections["target"] = np.transpose(pairs)
    connections["weight"] = rng.standard_normal(connections.shape) * rates.weight.new
    connections["enabled"] = True
    wired = rng.random(connections.shape) < settings.wiring
    node_start = starts([rates.outputs] * size)
    return Graphs(nodes.ravel(), node_start, connections[wired], starts(wired.sum(axis=1)))


def founded_genomes(
    size: int,
    founders: Sequence[Network],
    rates: Rates,
    innovations: Innovations,
    rng: np.random.Generator,
) -> tuple[Graphs, np.ndarray]:
    """The founders and then their mutants, with the index of each mutant's founder."""
    graphs = Graphs.of([_renumbered(founder, innovations) for founder in founders])
    matings = (np.arange(size) % len(founders)).reshape(size, 1)
    is_founder = np.arange(size) < len(founders)
    children = breed(graphs, matings, is_founder, rates, innovations, rng)
    return children, np.where(is_founder[:, None], NOBODY, matings)


def _renumbered(founder: Network, innovations: Innovations) -> tuple[np.ndarray, np.ndarray]:
    """Founders come from other runs, so their keys and innovation numbers mean nothing here."""
    nodes, connections = founder.nodes.copy(), founder.connections.copy()
    hidden = nodes["key"][founder.outputs :]
    first_key = int(innovations.counters["next_key"][0])
    innovations.counters["next_key"] += len(hidden)
    for end in (connections["source"], connections["target"]):
        is_hidden = end >= founder.inputs + founder.outputs
        end[is_hidden] = first_key + np.searchsorted(hidden, end[is_hidden])
    hidden[:] = first_key + np.arange(len(hidden))
    ends = connections[["source", "target", "recurrent"]].tolist()
    connections["innovation"] = [connection_number(innovations, *end) for end in ends]
    nodes["born"] = connections["born"] = 0
    return nodes, connections[connections["innovation"].argsort()]
