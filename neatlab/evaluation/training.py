"""Training episodes give fitness. Only they may be cut short, or dealt out unequally."""

import math

import numpy as np

from neatlab.evaluation.audit import do_short_episodes_mislead
from neatlab.evaluation.effort import Effort
from neatlab.evaluation.evaluator import Evaluator
from neatlab.evaluation.scores import LARGEST, comparable
from neatlab.network.compilation import CompiledNetworks
from neatlab.streams import Purpose, episode_seeds

# How a member did in training: its mean fitness and score, and its first episode, for replay.
EVALUATION = np.dtype(
    [
        ("fitness", "<f8"),
        ("score", "<f8"),
        ("episodes", "<i4"),
        ("steps", "<i8"),
        ("first_seed", "<i8"),
        ("first_limit", "<i4"),
        ("first_score", "<f8"),
    ]
)


def train(
    evaluator: Evaluator, compiled: CompiledNetworks, generation: int, effort: Effort
) -> tuple[np.ndarray, np.ndarray]:
    """Play each member's training episodes, and return its EVALUATION and its mean behaviour.

    With racing there are several heats, and only the best of one play the next.
    """
    size = len(compiled.unit_start) - 1
    counts = _heat_lengths(evaluator, effort.played)
    seeds = _starts(evaluator, generation, size, sum(counts))
    evaluations = np.zeros(size, EVALUATION)
    behaviours = np.zeros((size, len(evaluator.spec.measures)))
    racing = np.arange(size)
    done = 0
    limit = effort.limit
    for count in counts:
        if done:
            racing = _advancing(
                racing, evaluations["fitness"][racing], evaluator.settings.advancing
            )
        heat_seeds = seeds[racing, done : done + count]
        results, measured = evaluator.play_training(compiled, racing, heat_seeds, limit)
        if not done:
            if not effort.audit_debt and _audit(
                evaluator, compiled, heat_seeds, limit, results, measured
            ):
                limit = evaluator.spec.step_limit
            evaluations["first_seed"] = seeds[:, 0]
            evaluations["first_limit"] = limit
            evaluations["first_score"] = results["score"][:, 0]
        done += count
        with np.errstate(invalid="ignore", over="ignore"):  # a task may return any number
            for total in ("fitness", "score", "steps"):
                evaluations[total][racing] += results[total].sum(axis=1)
            behaviours[racing] += measured.sum(axis=1)
        evaluations["episodes"][racing] = done
    for total in ("fitness", "score"):
        evaluations[total] /= evaluations["episodes"]
    with np.errstate(over="ignore"):  # single precision halves what a run file holds of them
        return evaluations, (behaviours / evaluations["episodes"][:, None]).astype(np.float32)


def _audit(
    evaluator: Evaluator,
    compiled: CompiledNetworks,
    seeds: np.ndarray,
    limit: int,
    results: np.ndarray,
    behaviours: np.ndarray,
) -> bool:
    """Play the episodes that were cut to their end, and return whether the short ones mislead.

    If they do, the full episodes replace them in `results` and `behaviours`.
    """
    is_cut = results["steps"] >= limit
    if limit == evaluator.spec.step_limit or not is_cut.any():
        return False
    full = results.copy()
    full[is_cut], measured = evaluator.play_in_full(compiled, is_cut.nonzero()[0], seeds[is_cut])
    with np.errstate(invalid="ignore", over="ignore"):  # a task may return any number
        fitness = results["fitness"].mean(axis=1), full["fitness"].mean(axis=1)
    misleads = do_short_episodes_mislead(*fitness, is_cut.sum(axis=1) > 0)
    evaluator.audit_steps = int((results if misleads else full)["steps"][is_cut].sum())
    if misleads:
        results[:], behaviours[is_cut] = full, measured
    return misleads


def unscored(size: int, seed: int, limit: int) -> np.ndarray:
    """The EVALUATION rows of a generation that was cut off."""
    evaluations = np.zeros(size, EVALUATION)
    evaluations[["fitness", "score", "first_score"]] = math.nan
    evaluations["first_seed"], evaluations["first_limit"] = seed, limit
    return evaluations


def has_fitness(evaluations: np.ndarray) -> np.ndarray:
    """Return which members have a fitness. NaN and minus infinity are none, but infinity is one."""
    return evaluations["fitness"] > -math.inf


def selection_fitness_of(evaluations: np.ndarray) -> np.ndarray:
    """The fitness that parents are chosen by.

    It is the mean fitness, lowered where needed so that a member that left the race early, or has
    no fitness, ranks behind the others.
    """
    selection_fitness = evaluations["fitness"].clip(-LARGEST, LARGEST)
    episodes = evaluations["episodes"]
    is_finite = has_fitness(evaluations)
    if is_finite.all() and episodes.min() == episodes.max():
        return selection_fitness
    if not is_finite.any():
        return np.zeros(len(evaluations))
    floor = math.inf
    for count in np.unique(episodes[is_finite])[::-1]:
        heat = is_finite & (episodes == count)
        if (top := selection_fitness[heat].max()) >= floor:
            selection_fitness[heat] -= top - _just_below(floor)
        floor = selection_fitness[heat].min()
    selection_fitness[~is_finite] = _just_below(floor)
    return selection_fitness


def _just_below(value: float) -> float:
    return value - 1e-6 * max(abs(value), 1.0)


def _heat_lengths(evaluator: Evaluator, first: int) -> list[int]:
    settings = evaluator.settings
    if evaluator.spec.is_exact:
        return [1]
    return [round(first * settings.heat_growth**n) for n in range(settings.heats + 1)]


def _advancing(racing: np.ndarray, totals: np.ndarray, share: float) -> np.ndarray:
    best_first = (-comparable(totals)).argsort(kind="stable")
    return np.sort(racing[best_first[: math.ceil(share * len(racing))]])


def _starts(evaluator: Evaluator, generation: int, size: int, count: int) -> np.ndarray:
    """A row of seeds for each member."""
    if evaluator.spec.is_exact:
        return np.zeros((size, count), np.int64)
    if evaluator.settings.starts == "fixed" and evaluator.settings.start_seed != "auto":
        return np.broadcast_to(int(evaluator.settings.start_seed) + np.arange(count), (size, count))
    rows = size if evaluator.settings.starts == "own" else 1
    generation = 0 if evaluator.settings.starts == "fixed" else generation
    seeds = episode_seeds(evaluator.seed, generation, Purpose.TRAINING, rows * count)
    return np.broadcast_to(seeds.reshape(rows, count), (size, count))
