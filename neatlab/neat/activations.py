"""Scripts can import neat-python's activation functions from here, such as `sigmoid_activation`."""

from collections.abc import Callable
from typing import Any

from neatlab.algorithms.neat_python.rates import activation_code
from neatlab.algorithms.neat_python.settings import ACTIVATION_NAMES
from neatlab.neat.coverage import NotCovered
from neatlab.network.activations import activate


class FunctionSet:
    """This maps names to functions. A script may add its own, but nodes cannot use those."""

    def __init__(self, built_in: dict[str, Callable[..., float]]) -> None:
        self.functions = dict(built_in)
        self._built_in = set(built_in)

    def add(self, name: str, function: Callable[..., float]) -> None:
        if name in self._built_in:
            raise NotCovered.of(f"Replacing the function {name}")
        self.functions[name] = function

    def get(self, name: str) -> Callable[..., float]:
        return self.functions[name]

    def is_valid(self, name: str) -> bool:
        return name in self.functions


def _function(name: str) -> Callable[[float], float]:
    code = activation_code(name)

    def function(z: float) -> float:
        return activate(code, float(z))

    function.__name__ = function.__qualname__ = f"{name}_activation"  # pickle finds it by name
    return function


BUILT_IN = {name: _function(name) for name in ACTIVATION_NAMES}


class ActivationFunctionSet(FunctionSet):
    def __init__(self) -> None:
        super().__init__(BUILT_IN)


def __getattr__(name: str) -> Any:
    if name.endswith("_activation") and (function := BUILT_IN.get(name.rpartition("_")[0])):
        return function
    raise NotCovered.of(f"neat.activations.{name}")
