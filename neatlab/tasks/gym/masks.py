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
        mask = environment.get_wrapper_attr(METHOD) if has_method else mask_in(observation, info)
        return legal_options(mask() if callable(mask) else mask, flatten, REMEDY)

    return read


def mask_in(observation: Any, info: Any) -> Any:
    """Return the action mask in a step's info or else in its observation, or None."""
    is_in_info = isinstance(info, Mapping) and spaces.MASK in info
    return info[spaces.MASK] if is_in_info else spaces.observed_mask(observation)


def legal_options(
    mask: Any, flatten: Callable[[Any], np.ndarray], remedy: str = ""
) -> np.ndarray | None:
    """Return a boolean for each output, or None if there is no mask. Refuse a malformed mask."""
    try:
        return None if mask is None else flatten(mask)
    except ValueError as error:
        raise SettingsError(f"The environment's {error} {remedy}".rstrip()) from None
