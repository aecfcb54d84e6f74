"""This module reads an environment's action mask from a method, the info or the observation."""

from collections.abc import Callable, Mapping
from typing import Any

import gymnasium
import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.tasks import spaces

METHOD = "action_masks"
REMEDY = "To play without it, set environment.masks to false."

# A mask reader maps an observation and its info to a boolean per output, or None if all are legal.
MaskReader = Callable[[Any, Any], np.ndarray | None]


def declares_mask(environment: gymnasium.Env) -> bool:
    """Return whether an environment shows an action mask before play. A mask in `info` does not."""
    seen = environment.observation_space
    is_observed = isinstance(seen, gymnasium.spaces.Dict) and spaces.MASK in seen.spaces
    return is_observed or environment.has_wrapper_attr(METHOD)


def mask_reader(environment: gymnasium.Env, actions: dict[str, Any], is_used: bool) -> MaskReader:
    if not is_used:
        return lambda observation, info: None
    has_method = environment.has_wrapper_attr(METHOD)
    flatten = spaces.mask_flattener(actions)

    def read(observation: Any, info: Any) -> np.ndarray | None:
        if has_method:
            mask = environment.get_wrapper_attr(METHOD)
            mask = mask() if callable(mask) else mask
        elif isinstance(info, Mapping) and spaces.MASK in info:
            mask = info[spaces.MASK]
        else:
            mask = spaces.observed_mask(observation)
        try:
            return None if mask is None else flatten(mask)
        except ValueError as error:
            raise SettingsError(f"The environment's {error} {REMEDY}") from None

    return read
