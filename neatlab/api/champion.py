"""A champion that a script can call, let act, and save."""

from pathlib import Path
from typing import Any

from neatlab.evaluation.scores import Estimate
from neatlab.exchange.exports import export
from neatlab.exchange.opening import champion_at
from neatlab.files import refuse_existing
from neatlab.replay.player import Player
from neatlab.tasks import spaces
from neatlab.tasks.user.calling import Brain


class Champion(Brain):
    """Call it with a network's inputs to get its outputs, or let it `act` in an environment."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.network.mind())
        self.player = player
        self._read = spaces.reader(player.spec.observation_space)
        self._act = spaces.actor(player.spec.action_space)

    @property
    def test_score(self) -> Estimate | None:
        return self.player.test

    def act(self, observation: Any) -> Any:
        """What `env.step` takes. Call `reset` before each episode."""
        if not self.player.task.remembers:
            self.reset()
        return self._act(self(self._read(observation)), self.mind.levels)

    def save(self, path: str | Path, replace: bool = False) -> None:
        """By its extension: .json, .py, .svg or .gif."""
        if not replace:
            refuse_existing(Path(path), "pass replace=True")
        export(self.player, Path(path))


def load(path: str | Path) -> Champion:
    """The champion in a .json file, or that of a run."""
    return Champion(champion_at(Path(path)))
