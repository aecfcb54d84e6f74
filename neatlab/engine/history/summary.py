"""A summary is a run's result, which `--json` prints and a study keeps for each trial."""

from typing import Any, Self

from pydantic import model_validator

from neatlab.algorithms.registry import ALGORITHMS
from neatlab.core.documents import Score, Scored
from neatlab.engine.evaluation.champion import RunChampion
from neatlab.engine.evaluation.scores import Estimate

STOP_REASONS = {
    "solved": "The task is solved.",
    "finished": "The method is complete.",
    "generations": "The limit on generations is reached.",
    "max_steps": "The limit on steps is reached.",
    "max_seconds": "The time limit is reached.",
    "endless": "One network is never beaten.",
    "stopped": "Stopped.",
    "failed": "The task failed.",
}


class ChampionSummary(Scored):
    """A champion's scores and size. `score` is the test score, which a stopped run lacks."""

    score: Score | None
    score_error: Score | None
    validation_score: Score
    generation: int
    hidden_nodes: int
    connections: int

    @classmethod
    def of(cls, champion: RunChampion, test: Estimate | None) -> Self:
        return cls(
            score=test.mean if test else None,
            score_error=test.error if test else None,
            validation_score=champion.record.score,
            generation=champion.record.promoted,
            hidden_nodes=champion.network.hidden_nodes,
            connections=champion.network.enabled_connections,
        )


class Summary(Scored, extra="allow"):
    """The result of a run. An algorithm may add fields, which are None under other algorithms."""

    run: str | None
    seed: int
    stop_reason: str
    message: str
    solved: bool
    generations: int
    evaluations: int
    env_steps: int
    seconds: float
    best_fitness: Score | None  # in training, in any generation since the task last changed
    champion: ChampionSummary | None

    @model_validator(mode="before")
    @classmethod
    def _with_algorithms_fields(cls, given: dict[str, Any]) -> dict[str, Any]:
        return given | {
            name: kind.model_validate(given[name]) if given.get(name) else None
            for algorithm in ALGORITHMS.values()
            for name, kind in algorithm.summary_fields.items()
        }
