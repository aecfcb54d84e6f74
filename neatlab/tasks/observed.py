"""Running sums of what networks observe, from which their inputs can be scaled."""

import numpy as np

from neatlab.compiled import kernel, lean_kernel

SUMS = np.dtype([("count", "<f8"), ("total", "<f8"), ("sizes", "<f8"), ("squares", "<f8")])


@lean_kernel
def observe(observation: np.ndarray, sums: np.ndarray) -> None:
    """Add to the SUMS of each input. Numbers that are not finite are passed over."""
    for index in range(len(sums)):
        value = observation[index]
        own = sums[index]
        if abs(value) < 1e100:
            own.count += 1
            own.total += value
            own.sizes += abs(value)
            own.squares += value * value


@kernel
def observe_rows(rows: np.ndarray, sums: np.ndarray) -> None:
    for row in range(len(rows)):
        observe(rows[row], sums)


def merged(rows: np.ndarray) -> np.ndarray:
    """The rows added up in their order, so that the result never depends on who played them."""
    return np.ascontiguousarray(rows).view("<f8").sum(axis=0).view(SUMS)
