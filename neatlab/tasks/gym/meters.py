"""A meter watches an episode of a Gymnasium environment, and returns its behaviour descriptor."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from neatlab.core.behaviour import Measures, Range, behaviour_from, measures_from
from neatlab.core.errors import SettingsError
from neatlab.tasks import spaces
from neatlab.tasks.gym import space_descriptions
from neatlab.tasks.gym.settings import EnvironmentSettings

WIDEST_RANGE = 1e6  # a bound beyond this only stands for infinity
TOUCHDOWN: Measures = {"touchdown position": (-1.0, 1.0), "touchdown speed": (-3.0, 0.0)}


class Meter:
    """A meter computes an episode's behaviour descriptor. This base class returns an empty one."""

    def see(self, observation: Any) -> None:
        """Record the observation that follows a step."""

    def behaviour(self, observation: Any, info: dict[str, Any]) -> Any:
        """Return the episode's behaviour descriptor, given its last observation and info."""
        return ()


class TouchdownMeter(Meter):
    """This meter gives the lander's x and vertical speed at touchdown, as in pyribs's tutorial.

    If no leg touches the ground, it gives the last x and the fastest fall.
    """

    def __init__(self) -> None:
        self._touchdown: tuple[float, float] | None = None
        self._lowest_speed = math.inf

    def see(self, observation: Any) -> None:
        if self._touchdown is None:
            x, _, _, speed, _, _, right_leg, left_leg = observation.tolist()
            self._lowest_speed = min(self._lowest_speed, speed)
            if left_leg or right_leg:
                self._touchdown = x, speed

    def behaviour(self, observation: Any, info: dict[str, Any]) -> Any:
        return self._touchdown or (observation[0], self._lowest_speed)


class LastMeter(Meter):
    def __init__(self, read: Callable[[Any], np.ndarray]) -> None:
        self._read = read

    def behaviour(self, observation: Any, info: dict[str, Any]) -> Any:
        return self._read(observation)


class MeanMeter(LastMeter):
    _total: Any = 0.0
    _steps = 0

    def see(self, observation: Any) -> None:
        self._total = self._total + self._read(observation)
        self._steps += 1

    def behaviour(self, observation: Any, info: dict[str, Any]) -> Any:
        return self._total / self._steps


class InfoMeter(Meter):
    """This meter returns the behaviour that the environment reports in its last `info`."""

    def __init__(self, measures: Measures) -> None:
        self._measures = measures

    def behaviour(self, observation: Any, info: dict[str, Any]) -> Any:
        return behaviour_from(info.get("behaviour"), self._measures)


class Metering(NamedTuple):
    """This pairs an environment's behaviour measures with a function that makes their meter."""

    measures: Measures
    new_meter: Callable[[], Meter]


def metering_of(
    environment: gymnasium.Env, settings: EnvironmentSettings, names: list[str], is_lander: bool
) -> Metering:
    """Return how to measure behaviour: by the chosen inputs, or as the environment does."""
    if settings.measures:
        return _of_observations(environment.observation_space, settings, names)
    if is_lander:
        return Metering(TOUCHDOWN, TouchdownMeter)
    measures = measures_from(environment.metadata.get("measures", ()))
    return Metering(measures, partial(InfoMeter, measures) if measures else Meter)


def _of_observations(
    space: gymnasium.Space[Any], settings: EnvironmentSettings, names: list[str]
) -> Metering:
    if max(settings.measures) >= len(names):
        raise SettingsError(f"environment.measures: the inputs are 0 to {len(names) - 1}.")
    flat: Any = gymnasium.spaces.flatten_space(space)
    is_alike = flat.shape == (len(names),)
    measures = {
        f"{settings.measured} {names[index]}": _range(flat, index) if is_alike else None
        for index in settings.measures
    }
    if len(measures) < len(settings.measures):
        raise SettingsError("environment.measures: two of these inputs have the same name.")
    read = spaces.reader({"whole": space_descriptions.described(space), "keep": settings.measures})
    return Metering(
        measures, partial(MeanMeter if settings.measured == "mean" else LastMeter, read)
    )


def _range(space: gymnasium.spaces.Box, index: int) -> Range | None:
    low, high = float(space.low[index]), float(space.high[index])
    return (low, high) if -WIDEST_RANGE < low < high < WIDEST_RANGE else None
