"""This module makes and seeds Gymnasium environments, and reads their limits."""

import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import gymnasium
from gymnasium import wrappers
from gymnasium.utils import seeding

from neatlab.core.errors import SettingsError
from neatlab.core.streams import MAX_SEED
from neatlab.tasks.global_random import globals_were_used, seed_globals
from neatlab.tasks.gym import mujoco_setup
from neatlab.tasks.user.code import REMEDY
from neatlab.tasks.user.loading import MANY_AGENTS, is_pettingzoo

Constructor = Callable[..., gymnasium.Env]

# These `step` methods of wrappers pass the reward on unchanged.
_KEEPING_REWARDS = {
    kind.step
    for kind in (
        gymnasium.Wrapper,
        gymnasium.ObservationWrapper,
        gymnasium.ActionWrapper,
        wrappers.TimeLimit,
        wrappers.OrderEnforcing,
        wrappers.PassiveEnvChecker,
        wrappers.RecordEpisodeStatistics,
    )
}


class OwnLimits(NamedTuple):
    steps: int | None
    threshold: float | None


def make_environment(
    id: str, constructor: Constructor | None, options: Mapping[str, Any], draws: bool
) -> gymnasium.Env:
    """Make an environment without Gymnasium's step limit, since the caller counts the steps."""
    try:
        make = partial(_construct, constructor) if constructor else partial(_make_registered, id)
        environment = make(**options)
        if draws and "rgb_array" in environment.metadata.get("render_modes", ()):
            environment.close()
            environment = make(render_mode="rgb_array", **options)
            mujoco_setup.prepare_drawing(environment.unwrapped)
    except (gymnasium.error.DependencyNotInstalled, ImportError) as error:
        raise SettingsError(f"{id} needs a missing package: {error}") from None
    except gymnasium.error.UnregisteredEnv as error:
        remedy = f"If it comes from a package, write MODULE:{id}. Is it your own? {REMEDY}"
        raise SettingsError(f"environment.id: {error} {remedy}") from None
    except gymnasium.error.Error as error:
        raise SettingsError(f"environment.id: {error}") from None
    except (TypeError, ValueError, AssertionError) as error:
        if "must inherit from the gymnasium.Env" in str(error) and "pettingzoo" in sys.modules:
            raise SettingsError(MANY_AGENTS) from None
        if not options:
            raise
        reason = str(error).partition(" was raised from the environment creator")[0]
        raise SettingsError(f"environment.options: {reason}") from None
    return environment


def make_seeded(make: Callable[[], gymnasium.Env], seed: int) -> tuple[gymnasium.Env, bool]:
    """Make and seed an environment. Return it, and whether its constructor used random numbers."""
    seed_globals(seed)
    environment = make()
    used_rng = globals_were_used(seed)
    seed_episode(environment, seed, used_rng)
    return environment, used_rng


def seed_episode(environment: gymnasium.Env, seed: int, constructor_drew: bool) -> None:
    """Seed the global, the environment's and its spaces' generators, in case `reset` does not."""
    # A constructor may have seeded the globals itself, and the episode must not repeat its draws.
    seed_globals(abs(MAX_SEED - seed) if constructor_drew else seed)
    environment.unwrapped.np_random, _ = seeding.np_random(seed)
    for offset, space in enumerate(_spaces(environment), start=1):
        space.seed(seed + offset)


def has_drawn(environment: gymnasium.Env, seed: int) -> bool:
    """Return whether any generator that `seed_episode` seeded has been used since."""
    generators = [environment.unwrapped.np_random]
    generators += [space.np_random for space in _spaces(environment)]
    return any(
        generator.bit_generator.state != seeding.np_random(seed + offset)[0].bit_generator.state
        for offset, generator in enumerate(generators)
    ) or globals_were_used(seed)


def layers(environment: gymnasium.Env) -> Iterator[gymnasium.Env]:
    """Yield an environment's wrappers from the outside in, and then the environment itself."""
    yield environment
    if isinstance(environment, gymnasium.Wrapper):
        yield from layers(environment.env)


def own_limits(environment: gymnasium.Env, id: str | None) -> OwnLimits:
    """Return an environment's step limit and reward threshold, as registered under `id`.

    With no id, use those of the wrapped environment. Its threshold is dropped if a wrapper may
    change the rewards or the step limit.
    """
    wrapping = list(layers(environment))[:-1]
    limits = [each._max_episode_steps for each in wrapping if isinstance(each, wrappers.TimeLimit)]
    if id is not None:
        registered = gymnasium.spec(id)
        limits += [registered.max_episode_steps] if registered.max_episode_steps else []
        return OwnLimits(min(limits, default=None), registered.reward_threshold)
    steps = min(limits, default=None)
    inner = environment.unwrapped.spec
    wrapped = gymnasium.registry.get(inner.id) if inner else None
    keeps_rewards = all(type(wrapper).step in _KEEPING_REWARDS for wrapper in wrapping)
    if wrapped and keeps_rewards and wrapped.max_episode_steps == steps:
        return OwnLimits(steps, wrapped.reward_threshold)
    return OwnLimits(steps, None)


def _spaces(environment: gymnasium.Env) -> list[gymnasium.Space]:
    """Return the unwrapped environment's action and observation spaces, without duplicates."""
    core = environment.unwrapped
    found = [getattr(core, name, None) for name in ("action_space", "observation_space")]
    return list({id(space): space for space in found if space is not None}.values())


def _make_registered(id: str, **options: Any) -> gymnasium.Env:
    registered = gymnasium.spec(id)
    if mujoco_setup.is_mujoco(id):
        mujoco_setup.route_warnings()
    return gymnasium.make(registered, max_episode_steps=-1, disable_env_checker=True, **options)


def _construct(
    constructor: Constructor, render_mode: str | None = None, **options: Any
) -> gymnasium.Env:
    takes_mode = "render_mode" in inspect.signature(constructor).parameters
    environment = constructor(**options, **({"render_mode": render_mode} if takes_mode else {}))
    if is_pettingzoo(environment):
        raise SettingsError(MANY_AGENTS)
    if not isinstance(environment, gymnasium.Env):
        raise SettingsError(f"Expected a gymnasium.Env, but got {environment!r:.60}.")
    if not takes_mode or environment.unwrapped.render_mode is None:
        environment.unwrapped.render_mode = render_mode
    return environment
