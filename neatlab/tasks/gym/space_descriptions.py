"""This module describes Gymnasium's spaces as plain dictionaries, and names their components."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

from neatlab.core.errors import SettingsError

_SIMPLE = (spaces.Box, spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary)
_SUPPORTED = "neatlab takes Box, Discrete, MultiDiscrete, MultiBinary, Tuple and Dict."


def checked_width(space: spaces.Space, what: str, limit: int) -> int:
    """Return how many numbers a space flattens to. Refuse an unsupported or too large space."""
    leaves = dict(_leaves(space, what))
    causes = [
        f"{path} is a {type(leaf).__name__} space, which has no fixed set of numbers."
        for path, leaf in leaves.items()
        if not isinstance(leaf, _SIMPLE)
    ]
    count = _width(space)
    if causes:
        cause = f"The {' The '.join(causes)} {_SUPPORTED}"
    elif count > limit:
        path, largest = max(leaves.items(), key=lambda item: _width(item[1]))
        is_image = isinstance(largest, spaces.Box) and len(largest.shape) > 1
        cause = f"The {what} has {count:,} numbers, past the limit of {limit:,}."
        if is_image:
            cause += f" The {path} is an image or a grid, of shape {largest.shape}."
        elif largest is not space:
            cause += f" The {path} has {_width(largest):,} of them."
        cause += " NEAT suits a few dozen numbers."
    else:
        return int(count)
    raise SettingsError(f"{cause} {_remedy(space, what, limit)}")


def _parts(space: spaces.Space) -> dict[Any, spaces.Space]:
    if isinstance(space, spaces.Dict):
        return dict(space.spaces)
    return dict(enumerate(space.spaces)) if isinstance(space, spaces.Tuple) else {}


def _leaves(space: spaces.Space, path: str) -> Iterator[tuple[str, spaces.Space]]:
    """Yield each innermost space of nested Dicts and Tuples, with a path such as `action[0]`."""
    if not isinstance(space, spaces.Dict | spaces.Tuple):
        yield path, space
    for key, part in _parts(space).items():
        yield from _leaves(part, f"{path}[{key!r}]")


def _width(space: spaces.Space) -> float:
    """Return how many numbers a space flattens to, or infinity if their count is not fixed."""
    if isinstance(space, spaces.Dict | spaces.Tuple):
        return sum(map(_width, _parts(space).values()))
    if isinstance(space, spaces.MultiDiscrete):
        return sum(space.nvec.ravel().tolist())  # NumPy's sum could overflow
    return spaces.flatdim(space) if isinstance(space, _SIMPLE) else math.inf


def _remedy(space: spaces.Space, what: str, limit: int) -> str:
    widths = {key: _width(part) for key, part in _parts(space).items()}
    while sum(widths.values()) > limit:
        del widths[max(widths, key=widths.__getitem__)]
    if what == "observation" and widths:
        return (
            "In a task file, keep the other parts with "
            f"gymnasium.wrappers.FilterObservation(env, {list(widths)!r})."
        )
    wrapper = f"gymnasium.wrappers.Transform{what.capitalize()}"
    return f"In a task file, give the environment a compact {what} of numbers with {wrapper}."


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
    raise SettingsError(f"The space {space} has no fixed set of numbers. {_SUPPORTED}")


def _box(space: spaces.Box) -> dict[str, Any]:
    # An unbounded side is put 2 from the bounded one. A box with neither bound spans -1..1.
    lows, highs = [], []
    for low, high, has_low, has_high in zip(
        space.low.ravel().tolist(),
        space.high.ravel().tolist(),
        space.bounded_below.ravel().tolist(),
        space.bounded_above.ravel().tolist(),
        strict=True,
    ):
        start = low if has_low and math.isfinite(low) else None
        end = high if has_high and math.isfinite(high) else None
        if start is None:
            start = -1 if end is None else max(end - 2, low)
        if end is None:
            end = min(start + 2, high)
        lows.append(_plain_bound(start, inward=math.inf))
        highs.append(_plain_bound(end, inward=-math.inf))
    return {
        "kind": "box",
        "shape": list(space.shape),
        "dtype": str(space.dtype),
        "low": lows,
        "high": highs,
    }


def _plain_bound(bound: Any, inward: float) -> float:
    """Return a Box's bound as a float, rounded inward. An integer too large for one is kept."""
    nearest = float(bound)
    if isinstance(bound, int):
        return nearest if nearest == bound else bound
    is_outside = nearest < bound if inward > 0 else nearest > bound
    return math.nextafter(nearest, inward) if is_outside else nearest


def names(space: dict[str, Any], stem: str) -> list[str]:
    if "parts" in space:
        stems = space.get("keys") or [f"{stem} {index}" for index in range(len(space["parts"]))]
        pairs = zip(space["parts"], stems, strict=True)
        return [name for part, own in pairs for name in names(part, str(own))]
    if space["kind"] == "discrete":
        return [f"{stem} = {space['start'] + option}" for option in range(space["n"])]
    count = int(np.prod(space["shape"]))
    return [stem] if count == 1 else [f"{stem} {index}" for index in range(count)]
