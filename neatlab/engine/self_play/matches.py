"""A match is a series of games between two players, who play every start from both seats."""

from typing import Any, NamedTuple, Self

import numpy as np

from neatlab.engine.evaluation.scores import Estimate
from neatlab.execution.executors import Executor
from neatlab.tasks.seats import Player, from_both_seats
from neatlab.tasks.task import Spec, Task, episodes_of


class Tally(NamedTuple):
    """A tally counts the games that a player has won, drawn and lost against another."""

    wins: int
    draws: int
    losses: int

    @classmethod
    def of(cls, scores: np.ndarray) -> Self:
        """Count a game as won if its score is above zero."""
        wins, draws = int((scores > 0).sum()), int((scores == 0).sum())
        return cls(wins, draws, len(scores) - wins - draws)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        """Return the share of the games that were won, with a draw as half a win."""
        return (self.wins + self.draws / 2) / self.games

    def reversed(self) -> Self:
        """Return the other player's tally."""
        return type(self)(self.losses, self.draws, self.wins)


class MatchResult(NamedTuple):
    """The result of a match, as its first player has it."""

    scores: np.ndarray  # a row for each start, with the score from seat 0 and then from seat 1
    steps: int

    @property
    def tally(self) -> Tally:
        return Tally.of(self.scores.ravel())

    @property
    def estimate(self) -> Estimate:
        """Return the mean score of a game. The two games of a start count as one sample."""
        return Estimate.of(self.scores.mean(axis=1)).with_changes(episodes=self.scores.size)

    @property
    def typical_start(self) -> int:
        """Return the start on which the score from seat 0 is nearest to the match's mean."""
        return int(np.abs(self.scores[:, 0] - self.scores.mean()).argmin())

    def reversed(self) -> Self:
        """Return the result as the other player has it."""
        return type(self)(0.0 - self.scores[:, ::-1], self.steps)


def play_match(
    executor: Executor,
    task: Task[Any],
    spec: Spec,
    first: Player,
    second: Player,
    seeds: np.ndarray,
) -> MatchResult:
    """Play two full games on each seed, one from each seat. One player may be the coach."""
    if first is None:
        if second is None:
            raise ValueError("a match needs at least one network")
        return play_match(executor, task, spec, second, first, seeds).reversed()
    episodes = episodes_of(np.arange(1), from_both_seats(seeds), spec.step_limit)
    results = executor.play(task.against(second), first.compiled, episodes).results
    return MatchResult(results["score"].reshape(-1, 2), int(results["steps"].sum()))
