import json
import re

import gymnasium
import numpy as np
import pytest
from gymnasium.spaces import Box, Dict, Discrete, MultiDiscrete, Sequence, Text, Tuple

from neatlab.core.errors import SettingsError
from neatlab.tasks.gym.space_descriptions import checked_width, described
from neatlab.tasks.spaces import actor

LEVELS = [0, 1e-300, 2**-53, 0.5, 1 - 2**-53, 1, *np.random.default_rng(1).random(20)]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
IMAGE = Box(0, 255, (56, 56, 3), np.uint8)


def actions(description):
    act = actor(json.loads(json.dumps(description, allow_nan=False)))
    count = len(description["low"])
    return [act(np.zeros(count), np.full(count, float(level))) for level in LEVELS]


def bounds(dtype):
    if dtype == "bool":
        return [0, 1]
    if dtype in INTEGERS:
        least, most = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
        closed = sorted({least, least + 1, 0, 5, most // 2 + 2, most // 2 + 4, most - 1, most})
        return [-np.inf, *closed, np.inf] if least else closed
    most = float(np.finfo("float64" if dtype == "longdouble" else dtype).max)
    return [-np.inf, -most, -most / 3, -0.1, 0, 5e-324, 0.3, most / 2, most, np.inf]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "dtype", [*INTEGERS, "bool", "float16", "float32", "float64", "longdouble"]
)
def test_every_action_of_a_box_is_legal(dtype):
    ends = bounds(dtype)
    pairs = [(low, high) for low in ends for high in ends if -np.inf < high >= low < np.inf]
    for low, high in pairs:
        for shape in ((), (2,), (1, 2)):
            space = Box(low, high, shape, dtype)
            assert all(map(space.contains, actions(described(space)))), space


@pytest.mark.parametrize(
    ("low", "high", "reached"),
    [
        (0, np.inf, {0, 1, 2}),
        (-np.inf, 7, {5, 6, 7}),
        (-np.inf, np.inf, {-1, 0, 1}),
        (2**62 + 1, 2**62 + 3, {2**62 + 1, 2**62 + 2, 2**62 + 3}),
    ],
)
def test_an_integer_box_reaches_the_right_actions(low, high, reached):
    space = Box(low, high, (1,), np.int64)
    assert {action.item() for action in actions(described(space))} == reached


def test_a_long_double_s_bounds_are_rounded_inwards():
    third = np.ones(1, np.longdouble) / 3
    space = Box(third, third * 5, dtype=np.longdouble)
    assert all(map(space.contains, actions(described(space))))


def test_a_stored_description_with_a_float_for_the_largest_integer_acts_legally():
    stored = {"kind": "box", "shape": [1], "dtype": "int64", "low": [0.0], "high": [2.0**63]}
    taken = actions(stored)
    assert all(map(Box(0, np.inf, (1,), np.int64).contains, taken))
    assert [taken[index].item() for index in (0, 3, 5)] == [0, 2**62, 2**63 - 1]


@pytest.mark.parametrize(
    ("space", "cause", "width"),
    [
        (Dict(place=Box(0, 1, (1,)), order=Text(9)), "observation['order'] is a Text space", 1),
        (Dict(image=IMAGE, turn=Discrete(4)), "observation['image'] is an image", 4),
        (Dict(image=IMAGE, order=Text(9), turn=Discrete(4)), "observation['order']", 4),
        (Tuple([Discrete(2), Dict(seen=Sequence(Discrete(2)))]), "observation[1]['seen']", 2),
    ],
)
def test_a_refusal_says_how_to_drop_the_part_at_fault(space, cause, width):
    with pytest.raises(SettingsError, match=re.escape(cause)) as refusal:
        checked_width(space, "observation", 1000)
    env = gymnasium.Env()
    env.observation_space = space
    cure = re.search(r"gymnasium\.wrappers.*\)", str(refusal.value))[0]
    wrapped = eval(cure, {"gymnasium": gymnasium, "env": env})
    assert checked_width(wrapped.observation_space, "observation", 1000) == width


@pytest.mark.parametrize(
    ("space", "what", "message"),
    [
        (IMAGE, "observation", r"shape \(56, 56, 3\).*TransformObservation"),
        (Dict(say=Text(5), go=Discrete(2)), "action", r"action\['say'\].*TransformAction"),
        (MultiDiscrete([2**62, 2**62]), "action", "past the limit"),
    ],
)
def test_a_space_that_no_filter_cures_is_told_another_wrapper(space, what, message):
    with pytest.raises(SettingsError, match=message):
        checked_width(space, what, 1000)
