"""An alignment lays two genomes side by side, by innovation number."""

import numpy as np

ALIGNED = np.dtype([("innovation", "i4"), ("ours", "i8"), ("theirs", "i8"), ("kind", "U8")])


def aligned(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Align two genomes' connections. Return each gene's index in each, or -1, and its kind."""
    numbers = np.union1d(ours["innovation"], theirs["innovation"])
    rows = np.zeros(len(numbers), ALIGNED)
    rows["innovation"] = numbers
    rows["ours"] = -1
    rows["theirs"] = -1
    for side, genes in (("ours", ours), ("theirs", theirs)):
        rows[side][numbers.searchsorted(genes["innovation"])] = np.arange(len(genes))
    overlap = min(genes["innovation"].max(initial=-1) for genes in (ours, theirs))
    rows["kind"] = np.where(numbers > overlap, "excess", "disjoint")
    rows["kind"][(rows["ours"] >= 0) & (rows["theirs"] >= 0)] = "matching"
    return rows
