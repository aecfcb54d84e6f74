"""Compiled rules give what Python gives, or they stop and name the line."""

import runpy
import traceback

import numpy as np
import pytest
from building import experiment_of, network_of

from neatlab.core.errors import SettingsError, TaskError
from neatlab.execution.executors import Executor
from neatlab.tasks.games.kit.kernels import compiled_rules
from neatlab.tasks.games.kit.playthrough import Playthrough
from neatlab.tasks.games.kit.strict.places import with_places
from neatlab.tasks.task import episodes_of

HEAD = """\
import math
import numba
import numpy as np
from neatlab.games import *

PRIZES = np.array([1.0, 2.0, 4.0])
BYTES = np.array([200, 100], np.uint8)
WALLS = np.array([[1.0, -1.0, 1.0, 1.0]])

@numba.njit
def prize(place):
    return PRIZES[place]

def steps_down(count):
    if count == 0:
        return 0
    return 1 + steps_down(count - 1)

class Board(State):
    x: float
    n: int
    size: int
    flag: bool
    seen: np.ndarray = array(bool, 4)
    cells: np.ndarray = array(int, 4)
    spare: np.ndarray = array(int, 4)
    grid: np.ndarray = array(float, 2, 2)
    small: np.ndarray = array(np.uint8, 2)

class Trial(Game):
    state, inputs, outputs, step_limit = Board, ["x", "y"], ["left", "right"], 300
    measures = {"height": (0, 1)}

    def start(state, rules):
        state.x, state.n = 0.5, 2
        for place in range(4):
            state.cells[place] = (1, 20, 300, 4000)[place]
"""
SOUND = {
    "observe(state, rules, inputs)": "inputs[0] = state.steps",
    "measure(state, rules, behaviour)": "pass",
    "step(state, rules, action)": "return 0",
}

# Each mistake is some statements of `step`, the last of which is at fault, and their error.
MISTAKES = [
    ("if state.x > 9: reward = 1\nreturn reward", "UnboundLocalError: .* 'reward'"),
    ("for k in range(state.size): pass\nreturn k", "UnboundLocalError: .* 'k'"),
    ("return state.n * 2**62", "OverflowError: .*64 bits"),
    ("return state.n**70", "OverflowError: .*64 bits"),
    ("return state.n << 62", "OverflowError: .*64 bits"),
    ("return 8 >> -state.n", "ValueError: negative shift count"),
    ("return state.n**-1", "ValueError: a negative power"),
    ("return (-state.x) ** 0.5", "ValueError: .*not a real number"),
    ("return (state.x - 0.5) ** -1.5", "ZeroDivisionError"),
    ("return (state.x * 1e200) ** 2", "OverflowError"),
    ("return 1 / state.size", "ZeroDivisionError"),
    ("return state.x % state.size", "ZeroDivisionError"),
    ("return min(0, math.log(state.x - 1))", "ValueError: math domain error"),
    ("return math.log(state.size) > 0", "ValueError: math domain error"),
    ("return math.acos(state.n) > 0", "ValueError: math domain error"),
    ("return 1 / math.exp(state.n * 400)", "OverflowError: math range error"),
    ("return int(state.x * math.nan)", "ValueError: cannot convert float NaN"),
    ("return math.floor(state.x * math.inf)", "OverflowError: cannot convert float infinity"),
    ("return round(state.x * 1e30)", "OverflowError: .*64 bits"),
    ("state.n += 0.5", "ValueError: an int field cannot hold a fraction"),
    ("state.flag = state.n", "ValueError: a bool field"),
    ("state.cells[0] = state.x * math.nan", "ValueError: cannot convert float NaN"),
    ("state.small[0] = state.n * 200", "OverflowError: .*its NumPy type"),
    ("return BYTES[0] + BYTES[1]", "OverflowError: .*its NumPy type"),
    ("state.cells = np.arange(state.n)", "ValueError: cannot assign slice"),
    ("return ~state.flag", "TypeError: write `not`"),
    ("return (PRIZES[0] > 0) + (PRIZES[1] > 0)", r"TypeError: NumPy's True \+ True"),
    ("return state.seen[0] - state.seen[1]", "TypeError: NumPy cannot subtract"),
    ("return state.cells[-5]", "IndexError"),
    ("return state.grid[state.n].sum()", "IndexError"),
    ("return state.grid[:, state.n].sum()", "IndexError"),
    ("return PRIZES[state.cells].sum()", "IndexError"),
    ("state.grid[1, state.cells] = 0", "IndexError"),
    ("return PRIZES[state.seen].sum()", "IndexError: boolean index did not match"),
    ("return (1, 2)[state.n]", "IndexError"),
    ("return prize(state.n + 1)", "IndexError"),
    ("return state.cells[: state.size].max()", "ValueError: zero-size array"),
    ("for k in range(state.x * 5): pass", "TypeError: 'float' object"),
    ("return state.cells.flat[9]", "IndexError"),
    ("np.fill_diagonal(WALLS, 0)", "ValueError: rules cannot change a constant"),
    ("state.x = state.cells[:2]", "ValueError: state.x holds one number"),
    ("state.cells += state.cells[:3]", "ValueError: operands could not be broadcast"),
    ("return np.uint64(2**63) + state.n", "OverflowError"),
    ("return cast_ray(WALLS[:, :3], 0.0, 0.0, 1.0, 0.0, 9.0)", "ValueError: a wall has four"),
    ("return cast_ray(WALLS, math.nan, 0.0, 1.0, 0.0, 9.0)", "ValueError: .*a finite place"),
    ("return touches_wall(WALLS.T, 0.0, 0.0, 1.0)", "ValueError: a wall has four"),
    ("return touches_wall(WALLS, 0.0, 0.0, -2.0)", "ValueError: .*a radius of 0 or more"),
    ("return below(state, state.size)", "ValueError: below needs a whole count"),
    ("return below(state, 2**40)", "ValueError: below needs a whole count"),
    ("return uniform(state, 0, math.inf)", "ValueError: uniform needs two finite"),
]

# Each result is some statements of `step`, and what they return in Python.
RESULTS = [
    ("state.seen[3] = True\nreturn state.cells[state.seen].sum()", 4000),
    ("state.seen[3] = True\nreturn (~state.seen).sum() + ~state.seen[0]", 4),
    ("state.seen[0] = 256\nreturn state.seen[0]", 1),
    ("return (state.x > 0) + (state.n > 0) - state.flag", 2),
    ("if state.x < 9: reward = 7\nreturn reward", 7),
    ("state.n = state.x * 6\nreturn state.n", 3),
    ("return -7 // state.n + -7 % state.n + round(state.x) + state.cells[-1]", 3997),
    ("return (-state.x) ** 2.0 + 2.0**-state.n + state.n**10", 1024.5),
    ("return round(state.x * 5.35, 2) + round(state.x / 2, 1)", 2.67 + 0.2),
    ("return math.exp(-math.inf) + min(1, math.log(math.inf))", 1),
    ("state.cells[1:] += state.cells[:-1]\nreturn state.cells[3]", 4300),
    ("state.cells = state.cells[::-1]\nreturn state.cells[0] + state.cells[3]", 4001),
    ("state.cells = np.ones(4) * 3\nreturn state.cells.sum()", 12),
    ("return steps_down(50) + prize(-1) + sum([k for k in range(3)])", 57),
    ("return cast_ray(WALLS, 0, 0, 1, 0, math.inf)", 1),
]
ENDLESS = "return steps_down(-state.n)"


def write_game(folder, **bodies):
    """Write and load a game whose rules have these bodies, by name."""
    text = HEAD
    for head, sound in SOUND.items():
        lines = bodies.get(head.partition("(")[0], sound).split("\n")
        text += f"\n    def {head}:\n" + "".join(f"        {line}\n" for line in lines)
    (folder / "trial.py").write_text(text)
    return runpy.run_path(str(folder / "trial.py"), run_name="__main__")["Trial"]


@pytest.fixture(scope="module")
def step_through(tmp_path_factory):
    """Return a function that runs one case. All are branches of one game, which compiles once."""
    cases = [statements for statements, _ in MISTAKES + RESULTS] + [ENDLESS]
    lines = []
    for action, statements in enumerate(cases):
        lines += [f"if action == {action}:", *(f"    {each}" for each in statements.split("\n"))]
    game = write_game(tmp_path_factory.mktemp("rules"), step="\n".join([*lines, "return 0"]))
    game = game.with_options()
    rules = compiled_rules(game)

    def step(statements):
        state = np.zeros(1, game.state_type)[0]
        rules["start"](state, game.rules)
        return with_places(rules["step"])(state, game.rules, cases.index(statements))

    return step


@pytest.mark.parametrize(("statements", "message"), MISTAKES)
def test_a_mistake_raises_at_its_line(step_through, statements, message):
    name, _, pattern = message.partition(": ")
    with pytest.raises(Exception, match=pattern or None) as raised:
        step_through(statements)
    frames = traceback.extract_tb(raised.tb)
    assert raised.typename == name
    assert ("step", statements.split("\n")[-1]) in [(each.name, each.line) for each in frames]


@pytest.mark.parametrize(("statements", "expected"), RESULTS)
def test_sound_rules_give_what_python_gives(step_through, statements, expected):
    assert step_through(statements) == expected


def test_endless_recursion_raises(step_through):
    with pytest.raises(RecursionError) as raised:
        step_through(ENDLESS)
    assert traceback.extract_tb(raised.tb)[-1].line == "return 1 + steps_down(count - 1)"


def test_a_helper_that_the_user_compiled_names_its_own_line(step_through):
    with pytest.raises(IndexError) as raised:
        step_through("return prize(state.n + 1)")
    assert traceback.extract_tb(raised.tb)[-1].line == "return PRIZES[place]"


@pytest.mark.parametrize(
    ("step", "line", "message"),
    [
        ("global WALLS\nWALLS = PRIZES\nreturn 0", "WALLS = PRIZES", "cannot change WALLS"),
        ("PRIZES[0] = 2\nreturn 0", r"PRIZES\[0\] = 2", "cannot compile"),
        ("prizes = PRIZES\nprizes += 1\nreturn 0", r"prizes \+= 1", "it is a constant"),
        ("state.cells /= 2\nreturn 0", "state.cells /= 2", "only whole numbers"),
        ("try: return 1 / state.x\nexcept Exception: return 0", "except.*", "cannot catch errors"),
        ("return cast_ray(PRIZES, 0, 0, 1, 0, 9)", "return cast_ray.*", "cannot compile"),
        (
            "state.cells, state.spare = state.spare, state.cells\nreturn 0",
            "state.cells, .*",
            r"state.cells.copy\(\)",
        ),
    ],
)
def test_what_cannot_mean_the_same_is_refused_at_its_line(tmp_path, step, line, message):
    with pytest.raises(SettingsError, match=rf"line \d+:\n    {line}\n.*{message}"):
        compiled_rules(write_game(tmp_path, step=step).with_options())


@pytest.fixture(scope="module")
def late_task(tmp_path_factory):
    """Return a game's task in which each seed from 101 on fails, later than the check looks."""
    late = "state.steps == 250 and state.seed =="
    game = write_game(
        tmp_path_factory.mktemp("rules"),
        observe=(
            f"if {late} 101:\n    inputs[1] = np.sqrt(-state.x)\n"
            "inputs[0] = PRIZES[state.ending * 9]"
        ),
        measure="if state.seed == 102:\n    behaviour[0] = math.nan",
        step=(
            f"if {late} 103:\n    return -math.inf\n"
            f"if {late} 104:\n    return PRIZES[state.n + 5]\n"
            f"if not ({late} 105):\n    reward = 1\n"
            "state.ending = state.seed == 106\nstate.size = 5\nreturn reward"
        ),
    )
    task = experiment_of(game).task
    Executor().check(task)
    return task


@pytest.mark.parametrize(
    ("seed", "message"),
    [
        (101, r'inputs\[1\] = np.sqrt\(-state.x\)\nThe input "y" is nan'),
        (102, r'behaviour\[0\] = math.nan\nThe measure "height" is nan'),
        (103, r"return -math.inf\nWhat step returns is -inf"),
        (104, r"return PRIZES\[state.n \+ 5\]\n.*\nIndexError: index 7 is out of bounds"),
        (105, r"in step\n +return reward\nUnboundLocalError"),
    ],
)
def test_a_mistake_that_the_check_never_reaches_stops_the_run_at_its_line(late_task, seed, message):
    network = network_of(2, 2, [(2, 0.0, "tanh"), (3, 0.0, "tanh")], [])
    episodes = episodes_of(np.arange(1), np.array([1, seed, 2]), 300)
    with pytest.raises(TaskError, match=message) as raised:
        Executor().play(late_task, network.compiled, episodes)
    assert "games/kit" not in str(raised.value).replace("\\", "/")


def test_an_episode_can_be_watched_to_an_end_that_its_rules_cannot_observe(late_task):
    playthrough = Playthrough(late_task.game, 106)
    assert (playthrough.act(0), playthrough.ending) == (1, "game over")


def test_a_field_may_have_the_name_of_an_attribute_of_numpys(late_task):
    playthrough = Playthrough(late_task.game, 1)
    playthrough.act(0)
    assert playthrough.state.size == 5


def test_the_check_names_a_line_that_differs_from_python(tmp_path):
    step = "odd = 2**53 + 1 if state.n else 0.5\nstate.size = int(odd) % 2\nreturn 0"
    message = r"state.size = int\(odd\) % 2\nstate.size is 1 in Python, but 0 when compiled"
    with pytest.raises(TaskError, match=message):
        Executor().check(experiment_of(write_game(tmp_path, step=step)).task)
