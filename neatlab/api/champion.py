"""The champion of a run, a trial or a file."""

from pathlib import Path

from neatlab.api.individual import Individual
from neatlab.engine.evaluation.scores import Estimate
from neatlab.exchange.opening import open_champion
from neatlab.execution.executors import Executor
from neatlab.runs.choosing import experiment_named


class Champion(Individual):
    """The genome with the best validation score."""

    @property
    def validation_score(self) -> Estimate | None:
        return self.agent.validation

    @property
    def test_score(self) -> Estimate | None:
        return self.agent.test

    @property
    def training_score(self) -> Estimate | None:
        """Only a neat-python script's champion has one, in place of the other two."""
        return self.agent.training


def load(path: str | Path, task: str | None = None) -> Champion:
    """The champion in a .json file or a run, or a network that neat-python exported.

    With `task`, a preset or a Gymnasium id, it acts in that task and no longer in its own.
    """
    agent = open_champion(Path(path))
    if task is not None:
        chosen = experiment_named(task).task
        agent = agent.moved_to(chosen, Executor().describe(chosen))
    return Champion(agent)
