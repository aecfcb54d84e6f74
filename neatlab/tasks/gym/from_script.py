"""This module turns a script's environment (an id, class or instance) into code for workers."""

import pickle
import runpy
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import cloudpickle
import gymnasium
from gymnasium.envs.registration import EnvSpec, load_env_creator

from neatlab.core.errors import SettingsError, TaskError
from neatlab.tasks import probes
from neatlab.tasks.global_random import PrivateRandomState
from neatlab.tasks.gym.checking import play_briefly
from neatlab.tasks.gym.making import layers, make_environment, own_limits, seed_episode
from neatlab.tasks.gym.settings import EnvironmentSettings
from neatlab.tasks.gym.task import GymTask
from neatlab.tasks.task import new_heartbeat
from neatlab.tasks.user.objects import freeze
from neatlab.tasks.user.sources import imported_own_modules

_ADDED_BY_MAKE = (
    gymnasium.wrappers.TimeLimit,
    gymnasium.wrappers.OrderEnforcing,
    gymnasium.wrappers.PassiveEnvChecker,
)


class ScriptEnvironment(NamedTuple):
    """A recipe for a script's environment. With no constructor, `name` is a Gymnasium id."""

    name: str
    constructor: Callable[..., gymnasium.Env] | None
    settings: dict[str, Any]


def registered_by_script(needed: str) -> dict[str, EnvSpec]:
    """Return the Gymnasium ids that the script has registered or changed, which workers lack.

    An id that cannot be pickled is left out, unless it is the `needed` one.
    """
    stock = _stock_registry()
    own = {"__main__", *imported_own_modules()}
    found = {}
    for id, spec in gymnasium.registry.items():
        if spec.namespace == "neatlab" or (id in stock and _same(spec, stock[id])):
            continue
        try:
            if isinstance(spec.entry_point, str) and spec.entry_point.partition(":")[0] in own:
                creator: Any = load_env_creator(spec.entry_point)
                spec = replace(spec, entry_point=creator)
            cloudpickle.dumps(spec)
        except Exception:
            if id != needed:
                continue
        found[id] = spec
    return found


def environment_from(what: Any) -> ScriptEnvironment:
    """Return the recipe for an environment, given its instance, its class or a factory function."""
    if not isinstance(what, gymnasium.Env):
        name = getattr(what, "__name__", "")
        return ScriptEnvironment(name if name.isidentifier() else "Environment", what, {})
    if (settings := _stock_settings(what)) is not None:
        id, options = settings["environment.id"], settings["environment.options"]
        if _plays_alike(what, partial(make_environment, id, None, options, False)):
            return ScriptEnvironment(id, None, settings)
    copy = partial(pickle.loads, freeze(what).data)
    if not _plays_alike(what, copy):
        raise TaskError(
            "A copy of this environment plays differently, so it cannot be sent to a worker. "
            "Pass a function that makes it instead."
        )
    return ScriptEnvironment(_name_of(what), copy, {})


def _stock_settings(environment: gymnasium.Env) -> dict[str, Any] | None:
    """Return settings that recreate an unmodified built-in Gymnasium environment, or else None."""
    spec = environment.unwrapped.spec
    if spec is None or spec.id not in gymnasium.registry:
        return None
    added = {type(wrapper) for wrapper in list(layers(environment))[:-1]}
    if spec.id in registered_by_script(spec.id) or not added.issubset(_ADDED_BY_MAKE):
        return None
    registered = gymnasium.spec(spec.id)
    steps = own_limits(environment, None).steps
    options = {
        key: value
        for key, value in spec.kwargs.items()
        if key != "render_mode" and repr(value) != repr(registered.kwargs.get(key))
    }
    try:
        options = EnvironmentSettings.declared["options"].parse(options)
    except ValueError:
        return None
    limit = {} if steps == registered.max_episode_steps else {"environment.step_limit": steps or 0}
    return {"environment.id": spec.id, "environment.options": options} | limit


def _plays_alike(original: gymnasium.Env, make: Callable[[], gymnasium.Env]) -> bool:
    """Return whether `make`'s copies play as the original does, or are too random to compare."""
    task = GymTask(EnvironmentSettings(id=next(iter(gymnasium.registry))))
    spec = task.spec_of(original).with_changes(title=_name_of(original), step_limit=100)

    def played(environment: gymnasium.Env) -> str:
        core = environment.unwrapped
        mode = core.render_mode
        core.render_mode = None  # playing must not open a window
        seed_episode(environment, probes.SEEDS[0], constructor_drew=False)
        try:
            return play_briefly(environment, spec, new_heartbeat())
        finally:
            core.render_mode = mode

    with PrivateRandomState():
        try:
            with make() as first, make() as second:
                copies = played(first), played(second)
        except SettingsError:
            return False
        return copies[0] != copies[1] or played(original) == copies[0]


def _name_of(environment: gymnasium.Env) -> str:
    """Return a name for a script's environment.

    The name is never a registered id, which would stand for the environment without its changes.
    """
    spec = environment.unwrapped.spec
    outermost = type(environment)
    if spec is None:
        return type(environment.unwrapped).__name__
    return f"{spec.id} ({'own' if outermost in _ADDED_BY_MAKE else outermost.__name__})"


@cache
def _stock_registry() -> dict[str, EnvSpec]:
    """Return Gymnasium's registry as shipped, without the ids that a script has registered."""
    current = dict(gymnasium.registry)
    gymnasium.registry.clear()
    try:
        runpy.run_path(gymnasium.envs.__file__)
        return dict(gymnasium.registry)
    finally:
        gymnasium.registry.clear()
        gymnasium.registry.update(current)


def _same(ours: EnvSpec, stock: EnvSpec) -> bool:
    """Return whether a registry entry is still as Gymnasium ships it.

    A shipped entry point that is a function is only a stub, which says that its id is retired.
    """
    if callable(stock.entry_point):
        return getattr(ours.entry_point, "__module__", "") == gymnasium.envs.__name__
    return ours == stock
