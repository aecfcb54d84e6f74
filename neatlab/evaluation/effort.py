"""How many training episodes a generation plays, and how long they last. Both can adapt.

Each follows from the statistics of the generation before, and so needs no state of its own.
"""

import math
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from neatlab.evaluation.evaluator import Evaluator
from neatlab.evaluation.settings import MOST_TRAINING

REVIEW_EVERY = 25  # generations
NOISY = 0.5  # shares of the scores' variance that are due to chance
QUIET = 0.1
NEAR_THE_LIMIT = 0.9


class Effort(NamedTuple):
    episodes: int
    limit: int
    is_review: bool = False  # the generation measures how much its scores owe to chance
    audit_debt: float = math.inf  # the steps by which audits are past their share; at 0 one is due

    @property
    def played(self) -> int:
        """A review needs two episodes to compare."""
        return max(self.episodes, 2) if self.is_review else self.episodes


def next_effort(
    evaluator: Evaluator,
    generation: int,
    last: Mapping[str, float],
    edited: Collection[str],
    champion_age: int,
) -> Effort:
    """`last` holds the statistics of the generation before, and `edited` the keys just set."""
    settings = evaluator.settings
    limit = _next_limit(evaluator, generation, {} if "episodes.limit" in edited else last)
    audits = settings.limit and settings.adapt_limit and settings.audit_share
    debt = last.get("audit_debt", 0) if audits else math.inf
    if evaluator.spec.is_exact:
        return Effort(1, limit, audit_debt=debt)
    episodes = settings.training
    if "training_episodes" in last and "episodes.training" not in edited:
        episodes = int(last["training_episodes"])
        if settings.adapt_training and "chance_share" in last:
            # Longer episodes are tried before more of them.
            is_stalled = champion_age >= REVIEW_EVERY and limit <= last["training_limit"]
            episodes = _reviewed(episodes, last["chance_share"], is_stalled)
    is_review = settings.adapt_training and (generation + 1) % REVIEW_EVERY == 0
    return Effort(episodes, limit, is_review, debt)


def effort_statistics(
    evaluator: Evaluator, effort: Effort, evaluations: np.ndarray, selection_fitness: np.ndarray
) -> dict[str, float]:
    """The effort, and what adapting needs to know of the generation that it went into."""
    statistics: dict[str, float] = {
        "training_episodes": effort.episodes,
        "training_limit": effort.limit,
    }
    if evaluator.settings.adapt_limit:
        best = (-selection_fitness).argsort(kind="stable")[: max(len(evaluations) // 4, 2)]
        lengths = evaluations["steps"][best] / np.maximum(evaluations["episodes"][best], 1)
        statistics["best_reach_limit"] = int(lengths.max() >= NEAR_THE_LIMIT * effort.limit)
        statistics["best_are_tied"] = int(selection_fitness[best[0]] == selection_fitness[best[-1]])
    if math.isfinite(effort.audit_debt):
        has_failed = evaluations["first_limit"][0] > effort.limit
        allowed = evaluator.settings.audit_share * len(evaluations) * effort.episodes * effort.limit
        debt = effort.audit_debt + evaluator.audit_steps - allowed
        statistics["audit_debt"] = 0 if has_failed else max(debt, 0)
        statistics["audit_failed"] = int(has_failed)
    if effort.is_review and math.isfinite(share := chance_share(evaluations)):
        statistics["chance_share"] = share
    return statistics


def chance_share(evaluations: np.ndarray) -> float:
    """The part of the variance of members' mean scores that is due to chance, or NaN.

    It is told from how far their first episodes lie from their means.
    """
    episodes = evaluations["episodes"].max()
    rows = evaluations[(evaluations["episodes"] == episodes) & np.isfinite(evaluations["score"])]
    if episodes < 2 or len(rows) < 2:
        return math.nan
    with np.errstate(all="ignore"):  # a task may return any number, or always the same
        by_chance = (rows["first_score"] - rows["score"]).var() / (episodes - 1)
        return float(np.minimum(by_chance / rows["score"].var(), 1.0))


def _next_limit(evaluator: Evaluator, generation: int, last: Mapping[str, float]) -> int:
    settings = evaluator.settings
    full = evaluator.spec.step_limit
    if not evaluator.task.can_cut_episodes:
        return full
    if settings.limit and "training_limit" in last:
        limit = int(last["training_limit"])
        if settings.adapt_limit and last.get("audit_failed"):
            limit *= 2
        elif settings.adapt_limit and last.get("best_reach_limit"):
            limit += limit if last["best_are_tied"] else math.ceil(settings.lengthening * limit)
    elif settings.limit:
        limit = settings.limit
    elif settings.first_limit:
        limit = settings.first_limit + int(settings.limit_growth * generation)
    else:
        limit = full
    return min(limit, full)


def _reviewed(episodes: int, chance: float, is_stalled: bool) -> int:
    if chance < QUIET:
        return max(episodes - 1, 1)
    if chance > NOISY and is_stalled:
        return min(math.ceil(1.5 * episodes), MOST_TRAINING)
    return episodes
