"""The champion of a run, a trial or a file."""

from pathlib import Path

from neatlab.api.individual import Individual
from neatlab.evaluation.scores import Estimate
from neatlab.exchange.opening import open_champion


class Champion(Individual):
    """The genome with the best validation score."""

    @property
    def validation_score(self) -> Estimate | None:
        return self.agent.validation

    @property
    def test_score(self) -> Estimate | None:
        return self.agent.test


def load(path: str | Path) -> Champion:
    """The champion in a .json file, or that of a run."""
    return Champion(open_champion(Path(path)))
