"""Every random stream of a run, derived from (seed, generation, purpose)."""

import secrets
from enum import IntEnum

import numpy as np

MAX_SEED = 2**31 - 1


class Purpose(IntEnum):
    BREEDING = 0
    TRAINING = 1
    VALIDATION = 2
    TEST = 3


def stream(seed: int, generation: int, purpose: Purpose) -> np.random.Generator:
    return np.random.default_rng((seed, generation, purpose))


def episode_seeds(seed: int, generation: int, purpose: Purpose, count: int) -> np.ndarray:
    """A seed's remainder names its purpose, so no test begins with a start used for another."""
    draws = stream(seed, generation, purpose).integers(MAX_SEED // len(Purpose), size=count)
    return draws * len(Purpose) + int(purpose)


def fresh_seed() -> int:
    """A seed short enough to read off the screen."""
    return secrets.randbelow(100_000)
