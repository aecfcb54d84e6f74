"""This module turns observations into network inputs, and network outputs into actions.

It reads plain descriptions of spaces. Exported policies copy its functions, so they use only NumPy.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

MASK = "action_mask"


def width(space: dict[str, Any]) -> int:
    """Return how many inputs or outputs a space needs. A discrete space needs one per option."""
    if "parts" in space:
        return sum(width(part) for part in space["parts"])
    return space["n"] if space["kind"] == "discrete" else int(np.prod(space["shape"]))


def reader(space: dict[str, Any]) -> Callable[[Any], np.ndarray]:
    """Return a function that flattens an observation into a new float64 array."""
    if "keep" in space:
        whole = reader(space["whole"])
        keep = np.array(space["keep"])
        return lambda observation: whole(observation)[keep]
    if "parts" in space:
        readers = [reader(part) for part in space["parts"]]
        keys = space.get("keys", range(len(readers)))

        def read_parts(observation: Any) -> np.ndarray:
            parts = np.ravel(observation) if space["kind"] == "multidiscrete" else observation
            return np.concatenate([r(parts[key]) for r, key in zip(readers, keys, strict=True)])

        return read_parts
    if space["kind"] == "discrete":
        options = np.arange(space["n"]) + space["start"]
        return lambda observation: (options == observation).astype(np.float64)
    return lambda observation: np.array(observation, np.float64).ravel()


def actor(space: dict[str, Any]) -> Callable[[np.ndarray, np.ndarray], Any]:
    """Return a function from a network's outputs, raw and on the scale 0..1, to a valid action."""
    kind = space["kind"]
    if "parts" in space:
        return _parts_actor(space)
    if kind == "discrete":
        start = space["start"]
        return lambda outputs, levels: start + int(outputs.argmax())
    shape = tuple(space["shape"])
    if kind == "values":
        return lambda outputs, levels: outputs.copy()
    if kind == "binary":
        if not shape:
            return lambda outputs, levels: int(levels[0] > 0.5)
        return lambda outputs, levels: (levels > 0.5).astype(np.int8).reshape(shape)
    return _box_actor(space, shape)


def observed_mask(observation: Any) -> Any:
    """Return the action mask that an observation holds, or None."""
    return observation.get(MASK) if isinstance(observation, Mapping) else None


def mask_flattener(space: dict[str, Any]) -> Callable[[Any], np.ndarray]:
    """Return a function that flattens an action mask to a boolean for each network output.

    If an action has several discrete parts, their masks may be in one row or nested like the space.
    """
    count, can_be_masked = width(space), _has_only_choices(space)

    def flatten(mask: Any) -> np.ndarray:
        if not can_be_masked:
            raise ValueError("action mask needs actions that are Discrete or MultiDiscrete.")
        flat = _flat_mask(mask, space)
        legal = flat == 1
        if len(flat) != count or (legal != flat).any():
            raise ValueError(f"action mask must hold a 0 or a 1 for each of {count} options.")
        return legal

    return flatten


def legal_only(outputs: np.ndarray, legal: np.ndarray | None) -> np.ndarray:
    """Return the outputs with the illegal ones at -inf, so that argmax picks a legal action."""
    return outputs if legal is None else np.where(legal, outputs, -np.inf)


def given_mask(space: dict[str, Any], observation: Any, mask: Any) -> np.ndarray:
    """Return a boolean for each output, from `mask` or else from the observation's action mask."""
    mask = observed_mask(observation) if mask is None else mask
    if mask is None:
        raise ValueError(f'this task has an action mask: call act(observation, info["{MASK}"])')
    return mask_flattener(space)(mask)


def _has_only_choices(space: dict[str, Any]) -> bool:
    if "parts" in space:
        return all(map(_has_only_choices, space["parts"]))
    return bool(space["kind"] == "discrete")


def _flat_mask(mask: Any, space: dict[str, Any]) -> np.ndarray:
    if isinstance(mask, Mapping):
        mask = [mask.get(key, []) for key in space.get("keys", ())]
    if not isinstance(mask, list | tuple) or "parts" not in space:
        return np.ravel(mask)
    parts = space["parts"] if len(mask) == len(space["parts"]) else [space] * len(mask)
    return np.concatenate([[], *map(_flat_mask, mask, parts)])


def _box_actor(
    space: dict[str, Any], shape: tuple[int, ...]
) -> Callable[[np.ndarray, np.ndarray], Any]:
    dtype = np.dtype(space["dtype"])
    low, high = np.array(space["low"], np.float64), np.array(space["high"], np.float64)
    largest = np.abs([low, high]).max(initial=0)
    if dtype.kind != "f" and largest > 2**52:
        return _large_integer_actor(space, shape)
    if largest >= 2.0**1023:  # the span would overflow

        def blend(outputs: np.ndarray, levels: np.ndarray) -> np.ndarray:
            half = (low / 2 * (1 - levels) + high / 2 * levels).clip(low / 2, high / 2)
            return (2 * half).clip(low, high).astype(dtype).reshape(shape)

        return blend
    span = high - low
    span = np.where(low + span > high, np.nextafter(span, 0), span)  # rounding must not overshoot
    if dtype.kind != "f":
        return lambda outputs, levels: np.rint(low + levels * span).astype(dtype).reshape(shape)
    if len(shape) == 1:
        return lambda outputs, levels: (low + levels * span).astype(dtype)
    return lambda outputs, levels: (low + levels * span).astype(dtype).reshape(shape)


def _large_integer_actor(
    space: dict[str, Any], shape: tuple[int, ...]
) -> Callable[[np.ndarray, np.ndarray], Any]:
    """Return a function from a network's outputs to an action in a Box of very large integers.

    Floats would round the Box's bounds, so the function keeps them as Python's integers.
    """
    most = int(np.iinfo(space["dtype"]).max)  # as a float, this bound would round up by one
    ends = zip(space["low"], space["high"], strict=True)
    bounds = [(min(int(low), most), min(int(high), most)) for low, high in ends]

    def act(outputs: np.ndarray, levels: np.ndarray) -> np.ndarray:
        actions = [
            min(low + round(level * (high - low)), high)
            for level, (low, high) in zip(levels.tolist(), bounds, strict=True)
        ]
        return np.array(actions, space["dtype"]).reshape(shape)

    return act


def _parts_actor(space: dict[str, Any]) -> Callable[[np.ndarray, np.ndarray], Any]:
    ends = np.cumsum([width(part) for part in space["parts"]]).tolist()
    parts = [
        (actor(part), slice(end - width(part), end))
        for part, end in zip(space["parts"], ends, strict=True)
    ]

    def act(outputs: np.ndarray, levels: np.ndarray) -> Any:
        actions = [part(outputs[own], levels[own]) for part, own in parts]
        if space["kind"] == "multidiscrete":
            return np.array(actions, space["dtype"]).reshape(space["shape"])
        if space["kind"] == "dict":
            return dict(zip(space["keys"], actions, strict=True))
        return tuple(actions)

    return act
