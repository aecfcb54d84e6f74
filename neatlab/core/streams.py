"""This module derives every random stream of a run from (seed, generation, purpose)."""

import secrets
from enum import IntEnum

import numpy as np

MAX_SEED = 2**31 - 1
SHORT_SEEDS = 100_000  # a new run's seed is below this, so that it is easy to read and type
# A task may train on other rules than it is scored on. This is then added to its training seeds,
# so that a seed alone tells the rules of its episode, in training and in any replay.
PRACTICE = MAX_SEED + 1
_SEED_CLASSES = 4  # stored runs depend on this number, however many purposes there are


class Purpose(IntEnum):
    BREEDING = 0
    TRAINING = 1
    VALIDATION = 2
    TEST = 3


def stream(seed: int, generation: int, purpose: Purpose) -> np.random.Generator:
    return np.random.default_rng((seed, generation, purpose))


def named_stream(parent: np.random.Generator, name: str) -> np.random.Generator:
    """Return a child generator for a named operator. It leaves the parent's draws unchanged."""
    seeds = parent.bit_generator.seed_seq
    assert isinstance(seeds, np.random.SeedSequence)
    key = (*seeds.spawn_key, *name.encode())
    return np.random.default_rng(np.random.SeedSequence(seeds.entropy, spawn_key=key))


def episode_seeds(seed: int, generation: int, purpose: Purpose, count: int) -> np.ndarray:
    """Return seeds for episodes. Training, validation and test seeds differ in their remainder."""
    draws = stream(seed, generation, purpose).integers(MAX_SEED // _SEED_CLASSES, size=count)
    return draws * _SEED_CLASSES + int(purpose) % _SEED_CLASSES


def fresh_seed() -> int:
    return secrets.randbelow(SHORT_SEEDS)
