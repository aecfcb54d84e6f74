"""These functions sample random numbers from a game's state, so an episode's seed repeats them.

The generator is SplitMix64 (Steele, Lea and Flood, 2014), since a kernel cannot seed NumPy's.
"""

import numpy as np

from neatlab.core.compiled import lean_kernel
from neatlab.tasks.games.kit.state import State


@lean_kernel
def uniform(state: State, low: float, high: float) -> float:
    """Return a random number from `low` up to `high`."""
    return low + (high - low) * float(_next_bits(state) >> np.uint64(11)) / 2.0**53


@lean_kernel
def below(state: State, count: int) -> int:
    """Return a random whole number from 0 to `count` - 1."""
    return int(np.int64(_next_bits(state) >> np.uint64(32)) * count >> 32)


@lean_kernel
def _next_bits(state: State) -> np.uint64:
    state.random += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state.random ^ state.random >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return mixed ^ mixed >> np.uint64(31)
