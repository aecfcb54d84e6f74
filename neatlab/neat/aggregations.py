"""neatlab's nodes always sum their inputs, so `sum_aggregation` is the only aggregation."""

from collections.abc import Iterable
from typing import NoReturn

from neatlab.neat.activations import FunctionSet
from neatlab.neat.coverage import NotCovered


def sum_aggregation(x: Iterable[float]) -> float:
    return sum(x)


class AggregationFunctionSet(FunctionSet):
    def __init__(self) -> None:
        super().__init__({"sum": sum_aggregation})


def __getattr__(name: str) -> NoReturn:
    raise NotCovered.of(f"neat.aggregations.{name}")
