"""An agent: a network with its task, its origin and its scores, ready to play or to save."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from pydantic import Field

from neatlab.documents import Score, Scored
from neatlab.evaluation.champion import Incumbent
from neatlab.evaluation.scores import Estimate
from neatlab.experiments.experiment import Experiment
from neatlab.history.genome import Genome
from neatlab.network.network import Network
from neatlab.streams import MAX_SEED
from neatlab.tasks.task import MAX_STEPS, Spec, Task
from neatlab.tasks.user.code import UserCode


class Episode(Scored):
    """An episode that a genome has played, and what it scored there."""

    seed: int = Field(ge=0, le=MAX_SEED)
    limit: int = Field(ge=1, le=MAX_STEPS)
    score: Score


class Origin(Scored):
    """Where a genome comes from. `generation` is the one whose scaling and rules it plays by."""

    run: str
    algorithm: str
    seed: int
    generation: int
    genome: int
    born: int
    parents: list[int]


@dataclass(frozen=True, eq=False)
class Agent:
    task: Task[Any]
    spec: Spec
    network: Network
    origin: Origin
    episode: Episode | None = None
    validation: Estimate | None = None
    test: Estimate | None = None

    def with_code(self, code: UserCode | None) -> Self:
        return replace(self, task=self.task.with_code(code))

    def in_world_of(self, task: Task[Any], spec: Spec) -> Self:
        """Under other rules, for which its scores do not hold."""
        if vars(task.rules) == vars(self.task.rules):
            return self
        return replace(self, task=task, spec=spec, episode=None, validation=None, test=None)


def origin_of(genome: Genome, generation: int, experiment: Experiment, run: str) -> Origin:
    return Origin(
        run=run,
        algorithm=experiment.algorithm_name,
        seed=experiment.seed or 0,
        generation=generation,
        genome=genome.id,
        born=genome.born,
        parents=genome.parents,
    )


def champion_agent(
    champion: Incumbent, genome: Genome, experiment: Experiment, spec: Spec, run: str
) -> Agent:
    """A champion with its first validation episode."""
    record = champion.record
    return Agent(
        experiment.task,
        spec,
        champion.network,
        origin_of(genome, record.crowned, experiment, run),
        Episode(seed=record.seeds[0], limit=spec.step_limit, score=record.scores[0]),
        Estimate.of(np.array(record.scores), spec.is_exact),
        record.test,
    )
