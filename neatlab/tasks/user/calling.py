"""A network as a function that users call."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from neatlab.network.forward import Mind
from neatlab.tasks.observed import SUMS, observe


class Brain:
    """A network as a function from inputs to outputs. Recurrent ones remember until `reset`."""

    def __init__(self, mind: Mind, on_call: Callable[["Brain"], None] = lambda _: None) -> None:
        self.mind, self._on_call = mind, on_call
        self.calls = 0
        self.observed = np.zeros(mind.inputs, SUMS)

    def __call__(self, inputs: ArrayLike) -> np.ndarray:
        observation = np.array(inputs, np.float64).ravel()
        self.mind.think(observation)
        observe(observation, self.observed)
        self.calls += 1
        self._on_call(self)
        return self.mind.outputs.copy()

    def reset(self) -> None:
        self.mind.forget()
