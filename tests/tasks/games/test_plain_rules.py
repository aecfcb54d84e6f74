"""These tests compile rules as users write them: plain functions, with mistakes."""

import runpy

import pytest

from neatlab.core.errors import SettingsError
from neatlab.tasks.games.kit.plain_rules import uses_randomness
from neatlab.tasks.games.kit.playthrough import Playthrough

FILE = """\
import math, random
import numpy as np
from random import choice
from neatlab.games import *

PRIZES = np.array([1.0, 2.0, 4.0])
LANES = [0.1, 0.2]
def prize(place):
    {helper}

class Walker(State):
    place: int
    seen: np.ndarray = array(bool, 3)
    {field}

class Walk(Game):
    state, inputs, outputs = Walker, ["place"], ["stay", "go"]
    stride = parameter(1, 1, 3)
    {member}

    def start(state, rules):
        pass

    def observe({arguments}):
        inputs[0] = state.place

    @staticmethod
    def step(state, rules, action):
        state.place += action * rules.stride
        {step}
"""
SOUND = {
    "helper": "return math.sqrt(PRIZES[place]) ** 2 + np.zeros(2).sum()",
    "field": "",
    "member": "",
    "arguments": "state, rules, inputs",
    "step": "return prize(state.place)",
}


@pytest.fixture
def load(tmp_path):
    def load(**parts):
        (tmp_path / "walk.py").write_text(FILE.format(**SOUND | parts))
        return runpy.run_path(str(tmp_path / "walk.py"))["Walk"]

    return load


def test_a_helper_indexes_a_constant_as_in_python(load):
    playthrough = Playthrough(load().with_options(stride=2), 0)
    assert [playthrough.act(action) for action in (0, 1)] == [1, 4]
    with pytest.raises(IndexError):
        playthrough.act(1)


@pytest.mark.parametrize(
    ("parts", "line", "message"),
    [
        ({"helper": "return len(open('prizes').read())"}, 9, "cannot compile.*open"),
        ({"step": "state.plase = 1; return 0"}, 30, "plase is not declared"),
        ({"step": "return state.plase"}, 30, "plase is not declared"),
        ({"step": "return rules.strid"}, 30, "cannot compile.*strid"),
        ({"step": "return state.place + 'a'"}, 30, "cannot compile"),
        ({"step": "import os; return 0"}, 30, "cannot compile"),
        ({"step": "rules.stride = 2; return 0"}, 30, "can set only the state"),
        ({"step": "if action: return 1"}, 27, "must return one number"),
        ({"step": "state.score += 1; return 0"}, 30, "neatlab keeps state.score"),
        ({"step": "return self.stride"}, 30, "Rules have no self"),
        ({"step": "return LANES[0]"}, 30, "LANES is a list"),
        ({"helper": "return random.random()"}, 9, "seed cannot repeat"),
        ({"step": "return np.random.rand()"}, 30, "seed cannot repeat"),
        ({"step": "return choice(PRIZES)"}, 30, "seed cannot repeat"),
        ({"arguments": "self, state, inputs"}, 24, r"observe\(state, rules, inputs\)"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_with_its_line(load, parts, line, message):
    with pytest.raises(SettingsError, match=rf"walk.py, line {line}:\n    \S.*\n.*{message}") as e:
        Playthrough(load(**parts).with_options(), 0)
    assert len(str(e.value)) < 700


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"field": "name: str"}, "Walker.name must be a float, an int"),
        ({"field": "speed: float = 3.0"}, "Give it its first value in start"),
        ({"field": "score: int"}, "Every state has `score`"),
        ({"member": "pull = parameter(5, 0, 1)"}, "pull needs a default, a lower bound"),
        ({"member": "pull = parameter('hard')"}, "pull needs a default"),
        ({"member": "title = parameter(0.5)"}, "cannot be named 'title'"),
    ],
)
def test_a_declaration_that_cannot_work_is_refused(load, parts, message):
    with pytest.raises(SettingsError, match=message):
        Playthrough(load(**parts).with_options(), 0)


@pytest.mark.parametrize(
    ("step", "expected"),
    [(SOUND["step"], False), ("return below(state, 2)", True), ("return state.seed % 2", True)],
)
def test_randomness_is_seen_in_the_source(load, step, expected):
    assert uses_randomness(load(step=step).step) == expected
