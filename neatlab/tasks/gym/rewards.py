"""This module reads the reward that an environment's step returns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from neatlab.core.errors import SettingsError
from neatlab.tasks.task import as_number


def one_reward(reward: Any) -> float:
    """Return a reward as one number, and refuse one that has several."""
    if not isinstance(reward, np.ndarray | list | tuple | Mapping):
        return as_number(reward)
    count = len(reward) if isinstance(reward, Mapping) else np.size(reward)
    if count != 1 or isinstance(reward, Mapping):
        raise SettingsError(
            f"The reward has {count} numbers, but neatlab needs one. Make one of them in a "
            "wrapper, such as gymnasium.wrappers.TransformReward."
        )
    return as_number(np.asarray(reward))
