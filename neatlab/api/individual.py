"""These classes let a script call, play, inspect and save a single genome."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from neatlab.core.files import refuse_existing
from neatlab.engine.agent import Agent
from neatlab.exchange.exports import export
from neatlab.exchange.figures import network_size
from neatlab.exchange.network_graph import network_graph
from neatlab.exchange.network_svg import network_svg
from neatlab.tasks import spaces
from neatlab.tasks.user.calling import NetworkFunction

if TYPE_CHECKING:
    from networkx import MultiDiGraph


class Individual(NetworkFunction):
    """An individual is an evolved network. Call it on inputs, or let it `act` on observations."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.network.controller())
        self.agent = agent
        self.id = agent.origin.genome
        self.born = agent.origin.born
        self.parents = agent.origin.parents
        self._read = spaces.reader(agent.spec.observation_space)
        self._act = spaces.actor(agent.spec.action_space)

    @property
    def graph(self) -> "MultiDiGraph[int]":
        """Return the network's nodes and enabled connections as a new networkx graph."""
        return network_graph(self.agent)

    def act(self, observation: Any, mask: Any = None) -> Any:
        """Return the action to pass to `env.step`. Call `reset` before each episode.

        Pass the environment's action mask, unless the observation already holds the mask.
        """
        spec = self.agent.spec
        has_mask = spec.is_masked or mask is not None
        legal = spaces.given_mask(spec.action_space, observation, mask) if has_mask else None
        if not self.agent.task.remembers:
            self.reset()
        self.controller.step(self._read(observation))
        return self._act(spaces.legal_only(self.controller.outputs, legal), self.controller.levels)

    def save(self, path: str | Path, replace: bool = False) -> None:
        """Save the network as .json, .py, .onnx, .svg or .gif, by the path's extension."""
        if not replace:
            refuse_existing(Path(path), "pass replace=True")
        export(self.agent, Path(path))

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {self.id} of generation {self.agent.origin.generation}: "
            f"{network_size(self.agent.network)}>"
        )

    def _repr_svg_(self) -> str:
        return network_svg(self.agent)


class Member(Individual):
    """A member is one genome of a generation, with its species and its training results."""

    def __init__(self, agent: Agent, row: np.void, behaviour: np.ndarray) -> None:
        super().__init__(agent)
        self.species = int(row["species"])
        self.fitness = float(row["fitness"])
        self.score = float(row["score"])
        self.behaviour = dict(zip(agent.spec.measures, behaviour.tolist(), strict=False))
