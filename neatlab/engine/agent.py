"""An agent is a network with its task, its origin and its scores, ready to play or to save."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from pydantic import Field

from neatlab.core.documents import Score, Scored
from neatlab.core.streams import MAX_SEED, PRACTICE
from neatlab.engine.evaluation.champion import RunChampion
from neatlab.engine.evaluation.scores import Estimate
from neatlab.engine.evaluation.testing import check_network_fits
from neatlab.engine.experiment import Experiment
from neatlab.engine.history.genome import Genome
from neatlab.network.network import Network
from neatlab.tasks.seats import COACH, Player
from neatlab.tasks.task import MAX_STEPS, Spec, Task
from neatlab.tasks.user.code import UserCode


class Episode(Scored):
    """An episode that a genome has played: its seed, its step limit and the genome's score."""

    seed: int = Field(ge=0, le=PRACTICE + MAX_SEED)
    limit: int = Field(ge=1, le=MAX_STEPS)
    score: Score


class Origin(Scored):
    """An origin says which run a genome comes from, and whose scaling and rules it plays by.

    Those are the ones of `generation`, which may be later than the one in which it was `born`.
    """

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
    training: Estimate | None = None  # given by a script, and never validated

    def with_code(self, code: UserCode | None) -> Self:
        return replace(self, task=self.task.with_code(code))

    def facing(self, name: str, opponent: Player) -> Self:
        """Return the agent of a task for two against another opponent, and so without scores."""
        spec = self.spec.with_changes(unit=f"{self.spec.plain_unit} against {name}")
        return type(self)(self.task.against(opponent), spec, self.network, self.origin)

    def facing_coach(self) -> Self:
        """Return the agent against its task's own opponent, which is how a file holds it."""
        return self if self.task.opponents == (COACH,) else self.facing(self.spec.coach, COACH)

    def in_world_of(self, task: Task[Any], spec: Spec) -> Self:
        """Return the agent on this task. If the task's rules differ, drop the agent's scores."""
        if vars(task.settings) == vars(self.task.settings):
            return self
        return type(self)(task, spec, self.network, self.origin)

    def moved_to(self, task: Task[Any], spec: Spec) -> Self:
        """Return the agent on another task, without scores. Refuse a network that does not fit."""
        check_network_fits(self.network, spec)
        return type(self)(task, spec, self.network, self.origin)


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
    champion: RunChampion, genome: Genome, experiment: Experiment, spec: Spec, run: str
) -> Agent:
    """Return a champion as an agent, with its scores and its first validation episode."""
    record = champion.record
    origin = origin_of(genome, record.promoted, experiment, run)
    score = Estimate.of(np.array(record.scores), spec.is_exact)
    if not experiment.task.can_play:
        return Agent(experiment.task, spec, champion.network, origin, training=score)
    return Agent(
        experiment.task,
        spec,
        champion.network,
        origin,
        Episode(seed=record.seeds[0], limit=spec.step_limit, score=record.scores[0]),
        score,
        record.test,
    )
