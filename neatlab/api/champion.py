"""A champion that a script can call, let act, and save."""

from pathlib import Path
from typing import Any

from neatlab.evaluation.scores import Estimate
from neatlab.exchange.exports import export
from neatlab.exchange.opening import open_champion
from neatlab.files import refuse_existing
from neatlab.replay.agent import Agent
from neatlab.tasks import spaces
from neatlab.tasks.user.calling import NetworkFunction


class Champion(NetworkFunction):
    """Call it with a network's inputs to get its outputs, or let it `act` in an environment."""

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.network.controller())
        self.agent = agent
        self._read = spaces.reader(agent.spec.observation_space)
        self._act = spaces.actor(agent.spec.action_space)

    @property
    def test_score(self) -> Estimate | None:
        return self.agent.test

    def act(self, observation: Any) -> Any:
        """What `env.step` takes. Call `reset` before each episode."""
        if not self.agent.task.remembers:
            self.reset()
        return self._act(self(self._read(observation)), self.controller.levels)

    def save(self, path: str | Path, replace: bool = False) -> None:
        """By its extension: .json, .py, .svg or .gif."""
        if not replace:
            refuse_existing(Path(path), "pass replace=True")
        export(self.agent, Path(path))


def load(path: str | Path) -> Champion:
    """The champion in a .json file, or that of a run."""
    return Champion(open_champion(Path(path)))
