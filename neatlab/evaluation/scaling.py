"""Input scaling from running sums: three rows of counts, sums and sums of squares."""

import numpy as np

from neatlab.network.plans import unscaled

SMALLEST_SPREAD = 1e-6


def scaling_of(sums: np.ndarray) -> np.ndarray:
    """An input that has not varied yet keeps its own scale."""
    counts = np.maximum(sums[0], 1)
    scaling = unscaled(sums.shape[1])
    scaling["offset"] = sums[1] / counts
    spread = np.sqrt(np.maximum(sums[2] / counts - scaling["offset"] ** 2, 0))
    scaling["spread"] = np.where(spread > SMALLEST_SPREAD, spread, 1)
    return scaling
