"""Input scaling from all that training has observed. It is frozen for a generation."""

import numpy as np

from neatlab.network.compilation import unscaled

SMALLEST_SPREAD = 1e-6


def scaling_of(sums: np.ndarray, method: str) -> np.ndarray:
    """`sums` holds the SUMS of each input. One that has not varied yet keeps its own scale."""
    scaling = unscaled(len(sums))
    count = np.maximum(sums["count"], 1)
    if method == "none":
        return scaling
    if method == "size":
        spread = sums["sizes"] / count
    else:
        scaling["offset"] = sums["total"] / count
        spread = np.sqrt(np.maximum(sums["squares"] / count - scaling["offset"] ** 2, 0))
    scaling["spread"] = np.where(spread > SMALLEST_SPREAD, spread, 1)
    return scaling
