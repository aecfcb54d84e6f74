"""What a run came to: the object that `--json` prints, and that a study keeps of each trial."""

from typing import Self

from neatlab.evaluation.scores import Score, Scored
from neatlab.runs.player import Player

STOP_REASONS = {
    "solved": "The task is solved.",
    "finished": "The method is complete.",
    "generations": "The limit on generations is reached.",
    "max_steps": "The limit on steps is reached.",
    "max_seconds": "The time limit is reached.",
    "stopped": "Stopped.",
    "failed": "The task failed.",
}


class ChampionSummary(Scored):
    """`score` is the test score; a run that was stopped has none."""

    score: Score | None
    score_error: Score | None
    validation_score: Score
    generation: int
    hidden_nodes: int
    connections: int

    @classmethod
    def of(cls, player: Player) -> Self:
        assert player.validation is not None
        return cls(
            score=player.test.mean if player.test else None,
            score_error=player.test.error if player.test else None,
            validation_score=player.validation.mean,
            generation=player.origin.generation,
            hidden_nodes=player.network.hidden_nodes,
            connections=player.network.enabled_connections,
        )


class Kept(Scored):
    """A genome that a harvest kept, with its score and fitness in training."""

    index: int
    round: int
    round_generation: int
    generation: int
    genome: int
    score: Score
    fitness: Score


class HarvestSummary(Scored):
    kept: list[Kept]
    final_best_score: Score | None  # in training, during the final run
    final_best_generation: int | None


class Summary(Scored):
    run: str | None
    seed: int
    stop_reason: str
    message: str
    solved: bool
    generations: int
    evaluations: int
    env_steps: int
    seconds: float
    best_fitness: Score | None  # in training, in any generation
    champion: ChampionSummary | None
    harvest: HarvestSummary | None
