"""This module makes PettingZoo environments, and gives them all the turn-based interface."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from neatlab.core.errors import SettingsError
from neatlab.tasks.user.code import REMEDY

NOT_INSTALLED = "This task needs PettingZoo: python3 scripts/install.py pettingzoo"


def make_for_two(
    id: str, constructor: Callable[..., Any] | None, options: Mapping[str, Any], draws: bool
) -> Any:
    """Make a turn-based environment, and refuse one that a single network cannot play for both."""
    try:
        import pettingzoo
        from pettingzoo.env_registry.exceptions import PettingZooRegistryError
        from pettingzoo.utils import parallel_to_aec
    except ImportError:
        raise SettingsError(NOT_INSTALLED) from None

    def make(render_mode: str | None) -> Any:
        if constructor is None:
            drawing = {"render_mode": render_mode} if render_mode else {}
            return pettingzoo.make("aec", id, **options, **drawing)
        if "render_mode" in inspect.signature(constructor).parameters:
            return constructor(**options, render_mode=render_mode)
        environment = constructor(**options)
        environment.unwrapped.render_mode = render_mode
        return environment

    try:
        environment = make(render_mode=None)
        if draws and "rgb_array" in getattr(environment, "metadata", {}).get("render_modes", ()):
            environment.close()
            environment = make(render_mode="rgb_array")
    except PettingZooRegistryError as error:
        if isinstance(error.__cause__, ImportError):
            raise SettingsError(f"{id} needs a missing package: {error.__cause__}") from None
        reason = str(error).partition(" Available environments")[0]
        raise SettingsError(f"pettingzoo.id: {reason} Is it your own? {REMEDY}") from None
    except (TypeError, ValueError, AssertionError) as error:
        if not options:
            raise
        raise SettingsError(f"pettingzoo.options: {error}") from None
    _check_players(id, environment)
    is_parallel = isinstance(environment, pettingzoo.ParallelEnv)
    return parallel_to_aec(environment) if is_parallel else environment


def check_spaces(id: str, environment: Any) -> None:
    first, second = environment.possible_agents
    for kind in ("observation", "action"):
        space_of = getattr(environment, f"{kind}_space")
        if space_of(first) != space_of(second):
            raise SettingsError(
                f"One network plays both seats, but in {id} the {kind} space of {first} is "
                f"{space_of(first)!r:.80}, and that of {second} is {space_of(second)!r:.80}."
            )


def _check_players(id: str, environment: Any) -> None:
    count = len(getattr(environment, "possible_agents", ()))
    if count != 2:
        raise SettingsError(
            f"neatlab plays PettingZoo's environments for two players, but {id} lists {count} in "
            "possible_agents. Give it an option that makes them two, or wrap it in a "
            "gymnasium.Env that acts for the others."
        )
