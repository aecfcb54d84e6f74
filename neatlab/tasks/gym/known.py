"""This module names the inputs and outputs of well-known environments, after Gymnasium's docs."""

from typing import NamedTuple


class KnownEnvironment(NamedTuple):
    """These are facts about an environment. If `is_reusable`, a used one plays like a new one."""

    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    is_reusable: bool = False
    is_open_ended: bool = False  # its registered threshold is a mark to pass, not a solution
    endings: tuple[str, str] = ("ended", "ended")  # after a negative and a positive last reward
    touches_down: bool = False  # whether it has LunarLander's observations


_JOINTS = ("back thigh", "back shin", "back foot", "front thigh", "front shin", "front foot")
_HOPPER = ("thigh", "leg", "foot")
_LEG_SENSES = ("hip", "hip speed", "knee", "knee speed", "contact")

UNKNOWN = KnownEnvironment()
KNOWN = {
    "CartPole-v1": KnownEnvironment(
        ("cart: position", "cart: velocity", "pole: angle", "pole: spin"),
        ("push left", "push right"),
        is_reusable=True,
        endings=("fell", "fell"),
    ),
    "LunarLander-v3": KnownEnvironment(
        (
            *("position: x", "position: y", "velocity: x", "velocity: y"),
            *("tilt: angle", "tilt: spin", "contact: right leg", "contact: left leg"),
        ),
        ("coast", "left engine", "main engine", "right engine"),
        is_reusable=True,
        endings=("crashed", "landed"),
        touches_down=True,
    ),
    "HalfCheetah-v5": KnownEnvironment(
        (
            *("body: height", "body: pitch", *(f"angle: {joint}" for joint in _JOINTS)),
            *("speed: forward", "speed: upward", "speed: pitch"),
            *(f"spin: {joint}" for joint in _JOINTS),
        ),
        _JOINTS,
        is_reusable=True,
        is_open_ended=True,
    ),
    "Hopper-v5": KnownEnvironment(
        (
            *("body: height", "body: pitch", *(f"angle: {joint}" for joint in _HOPPER)),
            *("speed: forward", "speed: upward", "speed: pitch"),
            *(f"spin: {joint}" for joint in _HOPPER),
        ),
        _HOPPER,
        is_reusable=True,
        endings=("fell", "fell"),
    ),
    "BipedalWalker-v3": KnownEnvironment(
        (
            *("hull: angle", "hull: spin", "speed: forward", "speed: upward"),
            *(f"leg {leg}: {sense}" for leg in (1, 2) for sense in _LEG_SENSES),
            *(f"lidar: {ray}" for ray in range(1, 11)),
        ),
        ("hip 1", "knee 1", "hip 2", "knee 2"),
        endings=("fell", "arrived"),
    ),
    "Pendulum-v1": KnownEnvironment(
        ("angle: cosine", "angle: sine", "spin"), ("torque",), is_reusable=True
    ),
    "Acrobot-v1": KnownEnvironment(
        (
            *("shoulder: cosine", "shoulder: sine", "elbow: cosine", "elbow: sine"),
            *("spin: shoulder", "spin: elbow"),
        ),
        ("torque −1", "no torque", "torque +1"),
        is_reusable=True,
        endings=("swung up", "swung up"),
    ),
    "MountainCar-v0": KnownEnvironment(
        ("position", "velocity"),
        ("push left", "coast", "push right"),
        is_reusable=True,
        endings=("arrived", "arrived"),
    ),
    "FrozenLake-v1": KnownEnvironment(
        outputs=("left", "down", "right", "up"), is_reusable=True, endings=("fell in", "arrived")
    ),
    "LunarLanderContinuous-v3": KnownEnvironment(is_reusable=True, touches_down=True),
    # Making one of these environments costs more than playing a short episode in it.
    **dict.fromkeys(
        (
            *("InvertedDoublePendulum-v5", "InvertedPendulum-v5", "Reacher-v5", "Swimmer-v5"),
            *("Walker2d-v5", "MountainCarContinuous-v0"),
        ),
        KnownEnvironment(is_reusable=True),
    ),
}
