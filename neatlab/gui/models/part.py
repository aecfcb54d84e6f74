"""The part of a network that a user points at or picks."""

from typing import NamedTuple

from neatlab.engine.agent import Agent
from neatlab.runs.ancestry import connection_name, node_name


class Part(NamedTuple):
    """A node's key or a connection's index. With neither, nothing is picked."""

    node: int | None = None
    connection: int | None = None


def part_name(part: Part, agent: Agent) -> str:
    if part.node is not None:
        return node_name(part.node, agent.spec)
    return connection_name(agent.network.connections[part.connection or 0], agent.spec)
