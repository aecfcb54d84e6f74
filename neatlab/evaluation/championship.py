"""Validation episodes choose the champion: it and its challengers play the same seeds."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neatlab.evaluation.arena import Arena
from neatlab.evaluation.scores import Estimate, Score, Scored, fresh_seeds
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
    seeds: list[int]  # the validation episodes, which its challengers must play too
    scores: list[Score]
    fitness: Score
    test: Estimate | None = None  # made only if it may have solved the task

    @property
    def score(self) -> float:
        is_constant = len(set(self.scores)) == 1  # a sum could round it to below its threshold
        return self.scores[0] if is_constant else sum(self.scores) / len(self.scores)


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
    invited: int = 0  # so many of the first members challenge whatever their fitness

    def crown(self, member: int, seeds: list[int], scores: list[float]) -> Champion:
        title = Title(
            genome=int(self.ids[member]),
            crowned=self.generation,
            scored=self.generation,
            seeds=seeds,
            scores=scores,
            fitness=self.tried["fitness"][member],
        )
        return Champion(title, self.network(member))


def _first_seeds(arena: Arena) -> np.ndarray:
    count = arena.settings.validation if arena.task.has_episodes else 1
    return episode_seeds(arena.seed, 0, Purpose.VALIDATION, count)


def challenged(arena: Arena, champion: Champion | None, field: Field) -> tuple[Champion, int]:
    """The champion after a generation, and the member that took the title or NOBODY."""
    if not arena.task.has_episodes:
        return _exactly_best(champion, field)
    crowned, seeds = NOBODY, np.array(champion.title.seeds) if champion else _first_seeds(arena)
    best_first = (-field.merit).argsort(kind="stable")
    challengers = [*range(field.invited), *best_first[: arena.settings.challengers].tolist()]
    for member in dict.fromkeys(challengers):
        if champion is None or field.ids[member] != champion.title.genome:
            to_beat = np.array(champion.title.scores) if champion else None
            scores = _winning_scores(arena, field.network(member), seeds, to_beat)
            if scores is not None:
                champion, crowned = field.crown(member, seeds.tolist(), scores.tolist()), member
    assert champion is not None
    return champion, crowned


def scored_again(arena: Arena, champion: Champion, generation: int) -> Champion:
    seeds = _first_seeds(arena)
    scores = arena.scores(champion.network, seeds).tolist()
    return _amended(champion, seeds=seeds.tolist(), scores=scores, scored=generation, test=None)


def examined(arena: Arena, champion: Champion) -> tuple[Champion, bool]:
    """Whether a newly scored champion solves the task; it is tested only if it may.

    The test's episodes then become the validation episodes. Otherwise a champion that had been
    lucky on the first few would fail its test, and yet be hard to beat.
    """
    title, threshold = champion.title, arena.spec.threshold
    if not arena.task.has_episodes:
        exact = Estimate.exact(title.score)
        return _amended(champion, test=exact), exact.reaches(threshold)
    if threshold is None or not threshold <= title.score < math.inf:
        return champion, False
    if arena.settings.solved_by == "validation":
        return champion, True
    seeds = fresh_seeds(arena.seed, title.scored)
    scores = arena.scores(champion.network, seeds)
    test = Estimate.of(scores)
    champion = _amended(champion, test=test, seeds=seeds.tolist(), scores=scores.tolist())
    return champion, test.reaches(threshold)


def _exactly_best(champion: Champion | None, field: Field) -> tuple[Champion, int]:
    scores, fitness = field.tried["score"], field.tried["fitness"]
    member = int(np.lexsort((-field.merit, np.where(np.isfinite(scores), -scores, math.inf)))[0])
    if champion is not None:
        standing = _rank(champion.title.score), _rank(champion.title.fitness)
        if (_rank(scores[member]), _rank(fitness[member])) <= standing:
            return champion, NOBODY
    return field.crown(member, [0], [scores[member]]), member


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
