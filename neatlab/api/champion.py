"""A script gets the champion of a run, a trial or a file as a `Champion`."""

from pathlib import Path

from neatlab.api.individual import Individual
from neatlab.engine.evaluation.scores import Estimate
from neatlab.exchange.opening import open_champion
from neatlab.execution.executors import Executor
from neatlab.runs.choosing import experiment_named


class Champion(Individual):
    """A champion is the genome with the best validation score in its run."""

    @property
    def validation_score(self) -> Estimate | None:
        return self.agent.validation

    @property
    def test_score(self) -> Estimate | None:
        return self.agent.test

    @property
    def training_score(self) -> Estimate | None:
        """Return the training score, which is the only score of a neat-python script's champion."""
        return self.agent.training


def load(path: str | Path, task: str | None = None) -> Champion:
    """Load the champion of a run or a .json file, or a network that neat-python exported.

    Pass a preset or a Gymnasium id as `task` to make the champion act in that task instead.
    """
    agent = open_champion(Path(path))
    if task is not None:
        chosen = experiment_named(task).task
        agent = agent.moved_to(chosen, Executor().describe(chosen))
    return Champion(agent)
