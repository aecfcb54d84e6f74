"""What the inputs and outputs of well-known environments mean, after Gymnasium's documentation."""

from typing import NamedTuple


class Known(NamedTuple):
    """`is_reusable`: a used environment is tested to play as a fresh one does."""

    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    is_reusable: bool = False
    is_open_ended: bool = False  # its registered threshold is a mark to pass, not a solution
    endings: tuple[str, str] = ("ended", "ended")  # after a last reward below, and above, zero


_JOINTS = ("back thigh", "back shin", "back foot", "front thigh", "front shin", "front foot")

KNOWN = {
    "CartPole-v1": Known(
        ("cart: position", "cart: velocity", "pole: angle", "pole: spin"),
        ("push left", "push right"),
        is_reusable=True,
        endings=("fell", "fell"),
    ),
    "LunarLander-v3": Known(
        (
            *("position: x", "position: y", "velocity: x", "velocity: y"),
            *("tilt: angle", "tilt: spin", "contact: left leg", "contact: right leg"),
        ),
        ("coast", "left engine", "main engine", "right engine"),
        is_reusable=True,
        endings=("crashed", "landed"),
    ),
    "HalfCheetah-v5": Known(
        (
            *("body: height", "body: pitch", *(f"angle: {joint}" for joint in _JOINTS)),
            *("speed: forward", "speed: upward", "speed: pitch"),
            *(f"spin: {joint}" for joint in _JOINTS),
        ),
        _JOINTS,
        is_reusable=True,
        is_open_ended=True,
    ),
}
