"""This module wraps a network as a function that users can call."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neatlab.network.forward import Controller
from neatlab.network.table import forward_rows
from neatlab.tasks.observed import SUMS, observe, observe_rows


class Outputs(np.ndarray):
    """This array of outputs also has a list's `index`, for `outputs.index(max(outputs))`."""

    def index(self, value: float) -> int:
        return self.tolist().index(value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """Make the result of any computation on the outputs a plain array or number."""
        plain = array.view(np.ndarray)
        return plain[()] if return_scalar else plain

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.view(np.ndarray).__reduce_ex__(protocol)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


class NetworkFunction:
    """This wraps a network as a function. A recurrent network keeps its state until `reset`."""

    def __init__(
        self, controller: Controller, on_call: Callable[["NetworkFunction"], None] = lambda _: None
    ) -> None:
        self.controller = controller
        self._on_call = on_call
        self._outputs = controller.outputs.view(Outputs)
        self.calls = 0
        self.observed = np.zeros(controller.inputs, SUMS)

    def __call__(self, inputs: ArrayLike) -> np.ndarray:
        """Return the outputs for one set of inputs, of any shape.

        Given a (rows, inputs) table, take a step for each row in order, and return (rows, outputs).
        """
        given = np.asarray(inputs, np.float64)
        if given.ndim == 2 and given.shape[1] == self.controller.inputs:
            return self._call_with_rows(given)
        self._step(given)
        return self._outputs.copy()

    def activate(self, inputs: ArrayLike) -> list[float]:
        """Return the outputs for one set of inputs as a list, as neat-python does."""
        self._step(np.asarray(inputs, np.float64))
        return self.controller.outputs.tolist()

    def reset(self) -> None:
        self.controller.reset()

    def _step(self, inputs: np.ndarray) -> None:
        observation = inputs.flatten()
        self.controller.step(observation)
        observe(observation, self.observed)
        self._count_call()

    def _call_with_rows(self, table: np.ndarray) -> np.ndarray:
        rows = np.ascontiguousarray(table)
        controller = self.controller
        outputs = forward_rows(*controller.wiring, rows, controller.slots, len(self._outputs))
        observe_rows(rows, self.observed)
        self._count_call()
        return outputs

    def _count_call(self) -> None:
        self.calls += 1
        self._on_call(self)
