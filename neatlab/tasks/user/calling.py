"""A network as a function that users call."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from neatlab.network.forward import Controller
from neatlab.tasks.observed import SUMS, observe


class NetworkFunction:
    """A network as a function from inputs to outputs. Recurrent ones remember until `reset`."""

    def __init__(
        self, controller: Controller, on_call: Callable[["NetworkFunction"], None] = lambda _: None
    ) -> None:
        self.controller = controller
        self._on_call = on_call
        self.calls = 0
        self.observed = np.zeros(controller.inputs, SUMS)

    def __call__(self, inputs: ArrayLike) -> np.ndarray:
        observation = np.array(inputs, np.float64).ravel()
        self.controller.step(observation)
        observe(observation, self.observed)
        self.calls += 1
        self._on_call(self)
        return self.controller.outputs.copy()

    def reset(self) -> None:
        self.controller.reset()
