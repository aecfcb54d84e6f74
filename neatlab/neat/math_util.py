"""Scripts import these small statistics functions from neat-python."""

from collections.abc import Callable, Iterable

import numpy as np


def mean(values: Iterable[float]) -> float:
    numbers = list(values)
    return sum(map(float, numbers)) / len(numbers)


def median(values: Iterable[float]) -> float:
    """Return the median, taking the higher middle value if the count is even."""
    return float(np.quantile(list(values), 0.5, method="higher"))


def median2(values: Iterable[float]) -> float:
    return float(np.median(list(values)))


@np.errstate(all="ignore")  # a fitness may be infinite
def variance(values: Iterable[float]) -> float:
    return float(np.var(list(values)))


def stdev(values: Iterable[float]) -> float:
    return variance(values) ** 0.5


def softmax(values: Iterable[float]) -> list[float]:
    numbers = np.array(list(values), np.float64)
    powers = np.exp(numbers - numbers.max())
    return (powers / powers.sum()).tolist()


stat_functions: dict[str, Callable[[Iterable[float]], float]] = {
    "min": min,
    "max": max,
    "mean": mean,
    "median": median,
    "median2": median2,
}
