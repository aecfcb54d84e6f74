"""Validation episodes choose the champion: it and its challengers play the same seeds."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neatlab.evaluation.arena import Arena
from neatlab.evaluation.scores import Estimate, Score, Scored, tested
from neatlab.evolution.algorithm import NOBODY
from neatlab.network.network import Network
from neatlab.streams import Purpose, episode_seeds

FIRST_ROUND = 4


class Title(Scored):
    """How a genome came to be the champion. It was `crowned` in one generation and, if the rules
    have changed since, `scored` again in another."""

    genome: int
    crowned: int
    scored: int
    scores: list[Score]  # on the run's validation seeds
    fitness: Score
    test: Estimate | None = None  # made only if it may have solved the task

    @property
    def score(self) -> float:
        return sum(self.scores) / len(self.scores)


@dataclass(frozen=True)
class Champion:
    title: Title
    network: Network


@dataclass(frozen=True)
class Field:
    """A scored generation. `tried` holds TRIED rows; `network` builds a member's."""

    generation: int
    ids: np.ndarray
    tried: np.ndarray
    merit: np.ndarray
    network: Callable[[int], Network]

    def crown(self, member: int, scores: list[float]) -> Champion:
        title = Title(
            genome=int(self.ids[member]),
            crowned=self.generation,
            scored=self.generation,
            scores=scores,
            fitness=self.tried["fitness"][member],
        )
        return Champion(title, self.network(member))


def validation_seeds(seed: int, count: int) -> np.ndarray:
    return episode_seeds(seed, 0, Purpose.VALIDATION, count)


def challenged(arena: Arena, champion: Champion | None, field: Field) -> tuple[Champion, int]:
    """The champion after a generation, and the member that took the title or NOBODY."""
    if not arena.task.has_episodes:
        return _exactly_best(champion, field)
    crowned, seeds = NOBODY, validation_seeds(arena.seed, arena.settings.validation)
    best_first = (-field.merit).argsort(kind="stable")
    for member in best_first[: arena.settings.challengers].tolist():
        if champion is None or field.ids[member] != champion.title.genome:
            to_beat = np.array(champion.title.scores) if champion else None
            scores = _winning_scores(arena, field.network(member), seeds, to_beat)
            if scores is not None:
                champion, crowned = field.crown(member, scores.tolist()), member
    assert champion is not None
    return champion, crowned


def scored_again(arena: Arena, champion: Champion, generation: int) -> Champion:
    count = arena.settings.validation if arena.task.has_episodes else 1
    scores = arena.scores(champion.network, validation_seeds(arena.seed, count)).tolist()
    return _amended(champion, scores=scores, scored=generation, test=None)


def examined(arena: Arena, champion: Champion) -> tuple[Champion, bool]:
    """Whether a newly scored champion solves the task; it is tested only if it may."""
    title, threshold = champion.title, arena.spec.threshold
    if not arena.task.has_episodes:
        exact = Estimate.exact(title.score)
        return _amended(champion, test=exact), exact.reaches(threshold)
    if threshold is None or not threshold <= title.score < math.inf:
        return champion, False
    if arena.settings.solved_by == "validation":
        return champion, True
    test = tested(arena, champion.network, title.scored)
    return _amended(champion, test=test), test.reaches(threshold)


def _exactly_best(champion: Champion | None, field: Field) -> tuple[Champion, int]:
    scores, fitness = field.tried["score"], field.tried["fitness"]
    member = int(np.lexsort((-field.merit, np.where(np.isfinite(scores), -scores, math.inf)))[0])
    if champion is not None:
        standing = _rank(champion.title.score), _rank(champion.title.fitness)
        if (_rank(scores[member]), _rank(fitness[member])) <= standing:
            return champion, NOBODY
    return field.crown(member, [scores[member]]), member


def _winning_scores(
    arena: Arena, network: Network, seeds: np.ndarray, to_beat: np.ndarray | None
) -> np.ndarray | None:
    """A challenger's scores if they beat the champion's. They come in rounds that double."""
    if to_beat is None:
        return arena.scores(network, seeds)
    scores = np.zeros(0)
    while len(scores) < len(seeds):
        end = max(FIRST_ROUND, 2 * len(scores)) if arena.settings.drop_early else len(seeds)
        scores = np.concatenate([scores, arena.scores(network, seeds[len(scores) : end])])
        if not np.isfinite(scores).all():
            return None
        lead = Estimate.of(scores - to_beat[: len(scores)])
        if lead.mean + lead.error < 0:
            return None
    return scores if scores.mean() > _rank(sum(to_beat.tolist()) / len(to_beat)) else None


def _rank(score: float) -> float:
    return score if math.isfinite(score) else -math.inf


def _amended(champion: Champion, **changes: object) -> Champion:
    return Champion(champion.title.model_copy(update=changes), champion.network)
