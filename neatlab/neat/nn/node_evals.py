"""neat-python lists a network's nodes as (key, activation, aggregation, bias, response, links)."""

from collections.abc import Sequence
from typing import Any

from neatlab.algorithms.neat_python.settings import NetworkKind
from neatlab.exchange.neat_python_network import exported_network
from neatlab.neat import activations
from neatlab.neat.aggregations import sum_aggregation
from neatlab.neat.coverage import NotCovered
from neatlab.neat.gene_pool import GenePool
from neatlab.neat.genome import DefaultGenome, location_of
from neatlab.neat.graphs import feed_forward_layers
from neatlab.network.graphs import Graphs

NodeEval = tuple[int, Any, Any, float, float, list[tuple[int, float]]]
_NAMES = {function: name for name, function in activations.BUILT_IN.items()}


def node_evals_of(genome: DefaultGenome, kind: NetworkKind) -> list[NodeEval]:
    """Return the nodes that a network of this kind computes, in the order of evaluation."""
    pool, _ = location_of(genome)
    genes = [gene for gene in genome.connections.values() if gene.enabled]
    keys = list(dict.fromkeys(gene.key[1] for gene in genes))
    if kind == "feed_forward":
        ends = range(-pool.inputs, 0), range(pool.outputs)
        layers, _ = feed_forward_layers(*ends, [gene.key for gene in genes])
        keys = [key for layer in layers for key in layer]
    evals = []
    for node in (genome.nodes[key] for key in keys):
        functions = activations.BUILT_IN[node.activation], sum_aggregation
        links = [(gene.key[0], gene.weight) for gene in genes if gene.key[1] == node.key]
        evals.append((node.key, *functions, node.bias, node.response, links))
    return evals


def genome_from(
    inputs: Sequence[int], outputs: Sequence[int], node_evals: Sequence[NodeEval], kind: NetworkKind
) -> DefaultGenome:
    """Return a genome whose network of this kind computes what the list describes."""
    nodes, connections = [], []
    for key, activation, aggregation, bias, response, links in node_evals:
        if activation not in _NAMES or aggregation not in (sum, sum_aggregation):
            raise NotCovered.of(
                "A network with an activation or an aggregation of the script's own"
            )
        functions = {"activation": {"name": _NAMES[activation]}, "aggregation": {"name": "sum"}}
        nodes.append({"id": key, "bias": bias, "response": response} | functions)
        connections += [
            {"from": source, "to": key, "weight": weight, "enabled": True}
            for source, weight in links
        ]
    network = exported_network(
        {
            "format_version": "1.0",
            "network_type": kind.replace("_", ""),
            "topology": {"input_keys": inputs, "output_keys": outputs},
            "nodes": nodes,
            "connections": connections,
        }
    )
    genes = Graphs.of([(network.nodes, network.connections)])
    return DefaultGenome(0, (GenePool(genes, network.inputs, network.outputs), 0))
