"""Training episodes give fitness. Only they may be cut short, or dealt out unequally."""

import math

import numpy as np

from neatlab.evaluation.arena import Arena
from neatlab.network.plans import Plans
from neatlab.streams import Purpose, episode_seeds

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


def train(arena: Arena, plans: Plans, generation: int) -> np.ndarray:
    """Play each member's training episodes, and return its TRIED row."""
    size, counts = len(plans.unit_start) - 1, _heat_lengths(arena)
    seeds = _starts(arena, generation, size, sum(counts))
    limit = training_limit(arena, generation)
    tried, racing = np.zeros(size, TRIED), np.arange(size)
    done = 0
    for count in counts:
        if done:
            racing = _advancing(racing, tried["fitness"][racing], arena.settings.advancing)
        heat_seeds = seeds[racing, done : done + count]
        results = arena.play(plans, racing, heat_seeds, limit, observes=True)
        if not done:
            tried["first_seed"], tried["first_limit"] = seeds[:, 0], limit
            tried["first_score"] = results["score"][:, 0]
        done += count
        with np.errstate(invalid="ignore", over="ignore"):  # a task may return any number
            for total in ("fitness", "score", "steps"):
                tried[total][racing] += results[total].sum(axis=1)
        tried["episodes"][racing] = done
    for total in ("fitness", "score"):
        tried[total] /= tried["episodes"]
    return tried


def unscored(size: int, seed: int, limit: int) -> np.ndarray:
    """The TRIED rows of a generation that was cut off."""
    tried = np.zeros(size, TRIED)
    tried[["fitness", "score", "first_score"]] = math.nan
    tried["first_seed"], tried["first_limit"] = seed, limit
    return tried


def training_limit(arena: Arena, generation: int) -> int:
    settings, full = arena.settings, arena.spec.step_limit
    if not settings.first_limit or not arena.task.can_cut_episodes:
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


def _heat_lengths(arena: Arena) -> list[int]:
    settings = arena.settings
    if arena.spec.is_exact:
        return [1]
    return [round(settings.training * settings.heat_growth**n) for n in range(settings.heats + 1)]


def _advancing(racing: np.ndarray, totals: np.ndarray, share: float) -> np.ndarray:
    best_first = np.where(np.isfinite(totals), -totals, math.inf).argsort(kind="stable")
    return np.sort(racing[best_first[: math.ceil(share * len(racing))]])


def _starts(arena: Arena, generation: int, size: int, count: int) -> np.ndarray:
    """A row of seeds for each member."""
    if arena.spec.is_exact:
        return np.zeros((size, count), np.int64)
    rows = size if arena.settings.starts == "own" else 1
    generation = 0 if arena.settings.starts == "fixed" else generation
    seeds = episode_seeds(arena.seed, generation, Purpose.TRAINING, rows * count)
    return np.broadcast_to(seeds.reshape(rows, count), (size, count))
