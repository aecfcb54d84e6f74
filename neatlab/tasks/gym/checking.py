"""This module tests whether an environment's seeds repeat and differ, and its episodes end."""

import inspect
import random
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import cloudpickle
import gymnasium
import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.tasks import probes, spaces
from neatlab.tasks.gym.making import has_drawn, layers, make_seeded, seed_episode
from neatlab.tasks.gym.masks import mask_reader
from neatlab.tasks.objectives import Return
from neatlab.tasks.task import BEATS, Spec
from neatlab.tasks.user.loading import OLD_GYM

STEPS = 100  # the steps of each episode that are compared
MOST_REUSES = 12
_GENERATORS = random.Random, np.random.Generator, np.random.RandomState
# These attributes hold the seed or a wrapped environment, and say nothing of an episode.
_BOOKKEEPING = {"_np_random", "_np_random_seed", "spec", "_cached_spec", "env"}


class _Trajectory(NamedTuple):
    digest: str
    steps: int
    has_ended: bool
    had_mask: bool
    objectives: list[str]
    start: dict[str, bytes | None]  # the environment's attributes just after `reset`


def check_environment(
    make: Callable[[], gymnasium.Env], spec: Spec, masks: bool, heartbeat: np.ndarray
) -> Spec:
    """Play test episodes, and return `spec` with what they show. Refuse ill-seeded environments.

    The caller sets `spec.ends` to False if the environment has no step limit.
    """
    play = partial(_play, spec=spec, masks=masks, heartbeat=heartbeat)

    def play_fresh(seed: int, steps: int = STEPS) -> tuple[_Trajectory, bool]:
        environment, used_rng = make_seeded(make, seed)
        with closing(environment):
            trajectory = play(environment, seed, steps)
            return trajectory, used_rng or has_drawn(environment, seed)

    trajectories, used_rngs = zip(*map(play_fresh, probes.SEEDS), strict=True)
    first = trajectories[0]
    seed = probes.SEEDS[0]
    digests = [trajectory.digest for trajectory in trajectories]
    repeats = digests == [play_fresh(each)[0].digest for each in probes.SEEDS]
    seeds_differ = len(set(digests)) > 1
    if repeats and _varies_on_reuse(make, play, first):
        stuck = _stuck_generators(make, trajectories)
        if stuck or not seeds_differ:
            raise _refusal(spec.title, stuck)
    is_start_fixed = None not in first.start.values() and first.start == trajectories[1].start
    ends = spec.ends or any(each.has_ended for each in trajectories)
    return spec.with_changes(
        is_masked=spec.is_masked or any(each.had_mask for each in trajectories),
        objectives=first.objectives,
        repeats=repeats,
        is_exact=repeats and is_start_fixed and not seeds_differ and not any(used_rngs),
        ends=ends or play_fresh(seed, spec.step_limit)[0].has_ended,
        probe_digest=probes.digest(*digests),
    )


def play_briefly(environment: gymnasium.Env, spec: Spec, heartbeat: np.ndarray) -> str:
    """Play the first steps of an episode with fixed actions, and return a hash of them."""
    return _play(environment, probes.SEEDS[0], STEPS // 4, spec, True, heartbeat).digest


def _play(
    environment: gymnasium.Env,
    seed: int,
    limit: int,
    spec: Spec,
    masks: bool,
    heartbeat: np.ndarray,
) -> _Trajectory:
    read, act = spaces.reader(spec.observation_space), spaces.actor(spec.action_space)
    actions = np.random.default_rng(0)
    read_mask = mask_reader(environment, spec.action_space, masks)
    observation, info = _reset(environment, seed, spec.title)
    seen: list[Any] = [read(observation)]
    start = _attributes(environment)
    earned, steps = Return(), 0
    has_ended = had_mask = False
    while steps < min(limit, spec.step_limit) and not has_ended:
        levels = actions.random(len(spec.outputs))
        legal = read_mask(observation, info)
        had_mask = had_mask or legal is not None
        step = environment.step(act(spaces.legal_only(levels, legal), levels))
        if len(step) != 5:
            raise SettingsError(f"{spec.title}'s step returns {len(step)} values. {OLD_GYM}")
        observation, reward, terminated, truncated, info = step
        has_ended = bool(terminated or truncated)
        seen += [earned.add(reward)] if has_ended else [earned.add(reward), read(observation)]
        steps += 1
        heartbeat[BEATS] += 1
    digest = probes.digest(*seen, *earned.objectives.values())
    return _Trajectory(digest, steps, has_ended, had_mask, list(earned.objectives), start)


def _reset(environment: gymnasium.Env, seed: int, title: str) -> Any:
    try:
        inspect.signature(environment.unwrapped.reset).bind(seed=seed)
    except TypeError:
        raise SettingsError(f"{title}'s reset takes no seed. {OLD_GYM}") from None
    returned: Any = environment.reset(seed=seed)
    if not isinstance(returned, tuple | list) or len(returned) != 2:
        raise SettingsError(f"{title}'s reset returns no info. {OLD_GYM}")
    return returned


def _varies_on_reuse(
    make: Callable[[], gymnasium.Env], play: Callable[..., _Trajectory], fresh: _Trajectory
) -> bool:
    """Return whether one seed gives different episodes when an environment instance is reused."""
    seed = probes.SEEDS[0]
    count = min(2 * STEPS // fresh.steps, MOST_REUSES)  # short episodes can agree by luck
    environment, used_rng = make_seeded(make, seed)
    with closing(environment):
        for _ in range(count):
            seed_episode(environment, seed, used_rng)
            if play(environment, seed, STEPS).digest != fresh.digest:
                return True
    return False


def _stuck_generators(
    make: Callable[[], gymnasium.Env], trajectories: tuple[_Trajectory, ...]
) -> list[str]:
    """Return the names of the environment's random generators that `reset` does not seed."""
    first, second = trajectories[0].start, trajectories[1].start
    with closing(make()) as environment:
        names = [name for name, value in _items(environment) if isinstance(value, _GENERATORS)]
    return [name.partition(":")[2] for name in names if first.get(name) == second.get(name)]


def _items(environment: gymnasium.Env) -> Iterator[tuple[str, Any]]:
    for depth, layer in enumerate(layers(environment)):
        for name, value in vars(layer).items():
            if name not in _BOOKKEEPING and not isinstance(value, gymnasium.Space):
                yield f"{depth}:{name}", value


def _attributes(environment: gymnasium.Env) -> dict[str, bytes | None]:
    return {name: _pickled(value) for name, value in _items(environment)}


def _pickled(value: Any) -> bytes | None:
    try:
        return cloudpickle.dumps(value)
    except Exception:  # some values, such as a physics engine's world, cannot be pickled
        return None


def _refusal(title: str, stuck: list[str]) -> SettingsError:
    cause = f"its generator self.{stuck[0]} is seeded only once" if stuck else "it keeps some state"
    cure = (
        f"self.{stuck[0]} = np.random.default_rng(seed)"
        if stuck
        else "super().reset(seed=seed), and then draw each episode from self.np_random"
    )
    return SettingsError(
        f"{title} varies only while one instance is reused: {cause}, and `reset` does not set "
        "that from its seed. Each episode here has a new instance, so all would be alike and "
        f"their score would mislead. In `reset`, write: {cure}"
    )
