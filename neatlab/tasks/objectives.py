"""This module reads a reward or a fitness, which may hold a number for each of several objectives.

The first objective is the task's score.
"""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from neatlab.core.errors import TaskError
from neatlab.tasks.task import MAX_OBJECTIVES, as_number


def score_and_objectives(given: Any, what: str) -> tuple[float, dict[str, float]]:
    """Return the score in a number, a sequence or a dict, and the objectives if it has several.

    `what` is "reward" or "fitness", for an error's message.
    """
    if isinstance(given, float):  # the usual case, at every step of an episode
        return float(given), {}
    try:
        if isinstance(given, Mapping):
            named = {str(name): as_number(value) for name, value in given.items()}
        elif isinstance(given, np.ndarray | list | tuple):
            numbers = np.asarray(given, float).ravel().tolist()
            named = {f"objective {place}": each for place, each in enumerate(numbers, start=1)}
        else:
            return as_number(given), {}
    except (TypeError, ValueError):
        named = {}
    if not 1 <= len(named) <= MAX_OBJECTIVES:
        raise TaskError(
            f"A {what} must be one number, or a list or dict of up to {MAX_OBJECTIVES} objectives, "
            f"but it was {given!r:.60}."
        )
    return next(iter(named.values())), named if len(named) > 1 else {}


def check_same(now: Collection[str], before: Collection[str]) -> None:
    """Raise a TaskError if a task has given other objectives than it did before."""
    if list(now) != list(before):
        raise TaskError(
            f"The task gave {_listed(now)}, but before that {_listed(before)}. It must give the "
            "same objectives every time, in the same order."
        )


def _listed(names: Collection[str]) -> str:
    return f"{len(names)} objectives ({', '.join(names)})" if names else "one number"


class Return:
    """A return adds up an episode's rewards: its `score`, and any further `objectives`."""

    def __init__(self) -> None:
        self.score = 0.0
        self.objectives: dict[str, float] = {}
        self._has_begun = False

    def add(self, reward: Any) -> float:
        """Add a step's reward, and return the part of it that counts towards the score."""
        score, objectives = score_and_objectives(reward, "reward")
        self.score += score
        if not self._has_begun:
            self.objectives, self._has_begun = objectives, True
        elif objectives or self.objectives:
            check_same(objectives, self.objectives)
            for name, value in objectives.items():
                self.objectives[name] += value
        return score
