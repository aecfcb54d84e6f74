"""Training episodes give fitness. Only they may be cut short, or dealt out unequally."""

import math

import numpy as np

from neatlab.evaluation.arena import Arena
from neatlab.network.plans import Plans
from neatlab.streams import Purpose, episode_seeds
from neatlab.tasks.observed import merged

# A member's means over its training episodes, and the first of them, for replay.
TRIED = np.dtype(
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


def train(arena: Arena, plans: Plans, generation: int) -> tuple[np.ndarray, np.ndarray | None]:
    """A TRIED row per member, and the sums of what they observed if the task keeps them."""
    settings, size = arena.settings, len(plans.unit_start) - 1
    counts = [round(settings.training * settings.heat_growth**n) for n in range(settings.heats + 1)]
    seeds = _starts(arena, generation, size, sum(counts))
    limit = training_limit(arena, generation)
    tried, racing, observed = np.zeros(size, TRIED), np.arange(size), []
    done = 0
    for count in counts:
        if done:
            racing = _advancing(racing, tried["fitness"][racing], settings.advancing)
        results, seen = arena.play(plans, racing, seeds[racing, done : done + count], limit)
        if not done:
            tried["first_seed"], tried["first_limit"] = seeds[:, 0], limit
            tried["first_score"] = results["score"][:, 0]
        done += count
        with np.errstate(invalid="ignore", over="ignore"):  # a task may return any number
            for total in ("fitness", "score", "steps"):
                tried[total][racing] += results[total].sum(axis=1)
        tried["episodes"][racing] = done
        if seen is not None:
            observed.append(seen)
    for total in ("fitness", "score"):
        tried[total] /= tried["episodes"]
    return tried, merged(np.concatenate(observed)) if observed else None


def training_limit(arena: Arena, generation: int) -> int:
    settings, full = arena.settings, arena.spec.step_limit
    if not settings.first_limit:
        return full
    return min(settings.first_limit + int(settings.limit_growth * generation), full)


def merit_of(tried: np.ndarray) -> np.ndarray:
    """Fitness, lowered where needed so that those dropped early, or not finite, rank behind."""
    merit, episodes = tried["fitness"].clip(-1e100, 1e100), tried["episodes"]
    is_finite = np.isfinite(tried["fitness"])
    if is_finite.all() and episodes.min() == episodes.max():
        return merit
    if not is_finite.any():
        return np.zeros(len(tried))
    floor = math.inf
    for count in np.unique(episodes[is_finite])[::-1]:
        heat = is_finite & (episodes == count)
        if (top := merit[heat].max()) >= floor:
            merit[heat] -= top - _just_below(floor)
        floor = merit[heat].min()
    merit[~is_finite] = _just_below(floor)
    return merit


def _just_below(value: float) -> float:
    return value - 1e-6 * max(abs(value), 1.0)


def _advancing(racing: np.ndarray, totals: np.ndarray, share: float) -> np.ndarray:
    best_first = np.where(np.isfinite(totals), -totals, math.inf).argsort(kind="stable")
    return np.sort(racing[best_first[: math.ceil(share * len(racing))]])


def _starts(arena: Arena, generation: int, size: int, count: int) -> np.ndarray:
    """A row of seeds for each member."""
    if not arena.task.has_episodes:
        return np.zeros((size, count), np.int64)
    rows = size if arena.settings.starts == "own" else 1
    generation = 0 if arena.settings.starts == "fixed" else generation
    seeds = episode_seeds(arena.seed, generation, Purpose.TRAINING, rows * count)
    return np.broadcast_to(seeds.reshape(rows, count), (size, count))
