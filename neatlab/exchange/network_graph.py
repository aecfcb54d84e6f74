"""A script can analyse a network as a networkx graph."""

from typing import TYPE_CHECKING

from neatlab.engine.agent import Agent
from neatlab.network.activations import ACTIVATIONS
from neatlab.network.graphs import BIAS_INPUT
from neatlab.runs.ancestry import node_name

if TYPE_CHECKING:
    from networkx import MultiDiGraph


def network_graph(agent: Agent) -> "MultiDiGraph[int]":
    """Return the nodes, by key, and the enabled connections as a networkx graph."""
    import networkx  # slow to import

    network = agent.network
    graph: MultiDiGraph[int] = networkx.MultiDiGraph()  # a recurrent edge may double another
    for key, (offset, spread, squashed) in enumerate(network.scaling.tolist()):
        graph.add_node(key, kind="input", offset=offset, spread=spread, squashed=squashed)
    if BIAS_INPUT in network.connections["source"]:
        graph.add_node(BIAS_INPUT, kind="bias")
    nodes = network.nodes[["key", "born", "bias", "activation"]].tolist()
    for place, (key, born, bias, activation) in enumerate(nodes):
        kind = "output" if place < network.outputs else "hidden"
        graph.add_node(key, kind=kind, bias=bias, activation=ACTIVATIONS[activation], born=born)
    for key in graph:
        graph.nodes[key]["name"] = node_name(key, agent.spec)
    for link in network.connections[network.connections["enabled"]]:
        gene = {name: link[name].item() for name in ("weight", "recurrent", "innovation", "born")}
        graph.add_edge(int(link["source"]), int(link["target"]), **gene)
    return graph
