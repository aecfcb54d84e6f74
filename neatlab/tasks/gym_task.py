"""Any environment in Gymnasium's registry, chosen by its id."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gymnasium

from neatlab.errors import SettingsError
from neatlab.tasks import mujoco_setup
from neatlab.tasks.environment import EnvironmentTask
from neatlab.tasks.gym_names import KNOWN, Known
from neatlab.tasks.user_code import REMEDY

_reusable: dict[str, gymnasium.Env] = {}  # this process's last environment, by its settings


class GymTask(EnvironmentTask):
    name = "gymnasium"

    @property
    def title(self) -> str:
        return self.rules.id

    @property
    def known(self) -> Known:
        return KNOWN.get(self.rules.id, Known())

    @property
    def is_flat(self) -> bool:
        return "mujoco" not in str(
            getattr(gymnasium.registry.get(self.rules.id), "entry_point", "")
        )

    def make(self, draws: bool) -> gymnasium.Env:
        options: dict[str, Any] = {
            "max_episode_steps": -1,
            "disable_env_checker": True,
            **self.rules.options,
        }
        try:
            registered = gymnasium.spec(self.rules.id)
            if not self.is_flat:
                mujoco_setup.route_warnings()
            environment = gymnasium.make(registered, **options)
            if draws and "rgb_array" in environment.metadata.get("render_modes", ()):
                environment.close()
                environment = gymnasium.make(registered, render_mode="rgb_array", **options)
                if not self.is_flat:
                    mujoco_setup.prepare_drawing(environment.unwrapped)
        except (gymnasium.error.DependencyNotInstalled, ImportError) as error:
            raise SettingsError(f"{self.rules.id} needs a missing package: {error}") from None
        except gymnasium.error.Error as error:
            raise SettingsError(f"environment.id: {error} Is it your own? {REMEDY}") from None
        except (TypeError, ValueError, AssertionError) as error:
            if not self.rules.options:
                raise
            raise SettingsError(f"environment.options: {error}") from None
        return environment

    def own_limits(self) -> tuple[int | None, float | None]:
        registered = gymnasium.spec(self.rules.id)
        threshold = None if self.known.is_open_ended else registered.reward_threshold
        return registered.max_episode_steps, threshold

    @contextmanager
    def borrowed(self) -> Iterator[gymnasium.Env]:
        if not self.known.is_reusable:
            with super().borrowed() as environment:
                yield environment
            return
        key = repr((self.rules.id, self.rules.options))
        if key not in _reusable:
            _reusable.clear()
            _reusable[key] = self.make(draws=False)
        yield _reusable[key]
