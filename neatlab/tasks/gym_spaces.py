"""Describes Gymnasium's spaces in the plain form that `spaces` reads, and names their numbers."""

from typing import Any

import numpy as np
from gymnasium import spaces

from neatlab.errors import SettingsError


def checked_width(space: spaces.Space, what: str, limit: int) -> int:
    """How many numbers stand for a space. Too many are refused before anything is built."""
    try:
        count = spaces.flatdim(space)
    except (ValueError, NotImplementedError):
        raise _unsupported(space) from None
    if count > limit:
        raise SettingsError(
            f"The {what} has {count:,} numbers, past the limit of {limit:,}. NEAT suits a few "
            "dozen: choose an environment with a compact state, or wrap this one in a task file."
        )
    return count


def described(space: spaces.Space) -> dict[str, Any]:
    match space:
        case spaces.Discrete():
            return {"kind": "discrete", "n": int(space.n), "start": int(space.start)}
        case spaces.MultiBinary():
            return {"kind": "binary", "shape": list(space.shape)}
        case spaces.MultiDiscrete():
            pairs = zip(space.nvec.ravel().tolist(), space.start.ravel().tolist(), strict=True)
            parts = [{"kind": "discrete", "n": n, "start": start} for n, start in pairs]
            shape, dtype = list(space.shape), str(space.dtype)
            return {"kind": "multidiscrete", "parts": parts, "shape": shape, "dtype": dtype}
        case spaces.Box():
            return _box(space)
        case spaces.Tuple():
            return {"kind": "tuple", "parts": [described(part) for part in space.spaces]}
        case spaces.Dict():
            parts = [described(part) for part in space.spaces.values()]
            return {"kind": "dict", "parts": parts, "keys": list(space.spaces)}
    raise _unsupported(space)


def _box(space: spaces.Box) -> dict[str, Any]:
    # An open side lies 2 from the closed one, and a box open on both spans -1..1.
    low, high = space.low.ravel().astype(float), space.high.ravel().astype(float)
    low = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high - 2, -1))
    high = np.where(np.isfinite(high), high, low + 2)
    return {
        "kind": "box",
        "shape": list(space.shape),
        "dtype": str(space.dtype),
        "low": low.tolist(),
        "high": high.tolist(),
    }


def names(space: dict[str, Any], stem: str) -> list[str]:
    if "parts" in space:
        stems = space.get("keys") or [f"{stem} {index}" for index in range(len(space["parts"]))]
        pairs = zip(space["parts"], stems, strict=True)
        return [name for part, own in pairs for name in names(part, str(own))]
    if space["kind"] == "discrete":
        return [f"{stem} = {space['start'] + option}" for option in range(space["n"])]
    count = int(np.prod(space["shape"]))
    return [stem] if count == 1 else [f"{stem} {index}" for index in range(count)]


def _unsupported(space: spaces.Space) -> SettingsError:
    return SettingsError(
        f"The space {space} has no fixed set of numbers. neatlab takes Box, Discrete, "
        "MultiDiscrete, MultiBinary, Tuple and Dict."
    )
