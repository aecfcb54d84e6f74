"""The rules of Snake.

Cells are numbered row by row. Headings run clockwise in eighths of a turn, from 0 for up.
Every row, column and diagonal is also kept as a word with one bit per taken cell, so that a ray
is one shift and one count of zeros.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from neatlab.compiled import lean_kernel
from neatlab.tasks.games.kit.chance import below
from neatlab.tasks.games.kit.state import State, array
from neatlab.tasks.games.snake.settings import LARGEST_BOARD, SnakeSettings

EMPTY, WALL, BODY, FRUIT = range(4)
ENDINGS = ("hit the wall", "hit its body", "starved", "filled the board")
HIT_WALL, HIT_BODY, STARVED, WON = range(1, 5)
RAYS = ("back-left", "left", "front-left", "ahead", "front-right", "right", "back-right")
RAY_COUNT, AHEAD = len(RAYS), RAYS.index("ahead")
FIRST_LENGTH = 4
RING = LARGEST_BOARD**2

# The line through a cell, and the cell's bit in it. Bits count up along headings 0 to 3.
CROSSING = np.dtype([("line", "u2"), ("bit", "u2")])


class SnakeState(State):
    head: int  # its place in the ring of body cells
    heading: int
    energy: int
    fruit: int  # eaten so far
    fruit_cell: int
    last_meal: int
    haste: float
    left_turns: int
    right_turns: int
    lines: np.ndarray = array(np.uint64, 8 * LARGEST_BOARD)
    board: np.ndarray = array(np.uint8, LARGEST_BOARD**2)
    body: np.ndarray = array(np.uint16, RING)  # a ring of cells, with the tail behind the head


class SnakeRules(NamedTuple):
    side: int
    energy: int
    turn: int  # eighths of a turn between two neighbouring actions
    straight: int  # the action that does not turn
    strides: np.ndarray  # from a cell to its neighbour, by heading
    signals: np.ndarray  # by the gap of empty cells
    crossings: np.ndarray  # a CROSSING for each cell and each heading from 0 to 3
    fruit_weight: float
    move_weight: float
    turn_weight: float
    haste_weight: float

    @classmethod
    def of(cls, settings: SnakeSettings) -> "SnakeRules":
        side = settings.board
        gaps = np.arange(side)
        turn, straight = (1, AHEAD) if settings.movement == "eight" else (2, 1)
        return cls(
            side,
            settings.energy,
            turn,
            straight,
            np.array([-side, 1 - side, 1, side + 1, side, side - 1, -1, -side - 1]),
            1 / (1 + (gaps**2 if settings.signal == "square" else 3 * gaps)),
            _crossings(side),
            settings.fruit_weight,
            settings.move_weight,
            settings.turn_weight,
            settings.haste_weight,
        )


def _crossings(side: int) -> np.ndarray:
    rows, columns = np.divmod(np.arange(side * side), side)
    crossings = np.zeros((side * side, 4), CROSSING)
    lines = columns, rows + columns, rows, rows - columns + side
    crossings["line"] = np.column_stack(lines) + 2 * side * np.arange(4)
    crossings["bit"] = np.column_stack([side - 1 - rows, columns, columns, columns])
    return crossings


@lean_kernel
def start(state: SnakeState, rules: SnakeRules) -> None:
    side = rules.side
    state.energy = rules.energy
    for place in range(side):
        for cell in (place, side * side - 1 - place, place * side, place * side + side - 1):
            _put(state, rules, cell, WALL)
    while True:
        state.heading = below(state, 8 // rules.turn) * rules.turn
        tail = below(state, side * side)
        is_free = state.board[tail] == EMPTY
        if is_free and _gap(state, rules, tail, state.heading) >= FIRST_LENGTH - 1:
            break
    for place in range(FIRST_LENGTH):
        state.body[place] = tail + place * rules.strides[state.heading]
        _put(state, rules, state.body[place], BODY)
    state.head = FIRST_LENGTH - 1
    _drop_fruit(state, rules)


@lean_kernel
def observe(state: SnakeState, rules: SnakeRules, inputs: np.ndarray) -> None:
    """Fill in (fruit, obstacle) for each ray."""
    head, first = body_cell(state, 0), state.heading - AHEAD
    for ray in range(RAY_COUNT):
        heading = (first + ray) & 7
        gap = _gap(state, rules, head, heading)
        is_fruit = head + (gap + 1) * rules.strides[heading] == state.fruit_cell
        inputs[2 * ray + is_fruit] = 0.0
        inputs[2 * ray + 1 - is_fruit] = rules.signals[gap]


@lean_kernel
def step(state: SnakeState, rules: SnakeRules, action: int) -> float:
    """Turn and move one cell. The tail's last cell is still there, and kills."""
    turn = (action - rules.straight) * rules.turn
    state.left_turns += turn < 0
    state.right_turns += turn > 0
    state.heading = (state.heading + turn) & 7
    state.energy -= 1
    cell = body_cell(state, 0) + rules.strides[state.heading]
    found = state.board[cell]
    if found == WALL or found == BODY:  # noqa: SIM109 - numba would loop over a tuple
        state.ending = HIT_WALL if found == WALL else HIT_BODY
        return 0.0
    state.head = (state.head + 1) % RING
    state.body[state.head] = cell
    _put(state, rules, cell, BODY)
    if found == FRUIT:
        _eat(state, rules)
        return 1.0
    _put(state, rules, body_cell(state, FIRST_LENGTH + state.fruit), EMPTY)
    if state.energy == 0:
        state.ending = STARVED
    return 0.0


@lean_kernel
def fitness(state: SnakeState, rules: SnakeRules) -> float:
    sides = int(state.left_turns > 0) + int(state.right_turns > 0)
    return (
        rules.fruit_weight * state.fruit
        + rules.move_weight * state.steps
        + rules.turn_weight * sides
        + rules.haste_weight * state.haste
    )


@lean_kernel
def measure(state: SnakeState, rules: SnakeRules, behaviour: np.ndarray) -> None:
    behaviour[0] = state.left_turns / max(state.steps, 1)
    behaviour[1] = state.right_turns / max(state.steps, 1)


@lean_kernel
def body_cell(state: SnakeState, behind: int) -> int:
    """The cell so many places behind the head."""
    return int64(state.body[(state.head - behind) & (RING - 1)])


@lean_kernel
def _eat(state: SnakeState, rules: SnakeRules) -> None:
    moves = state.steps + 1
    state.fruit += 1
    state.haste += max(1.0 - (moves - state.last_meal) / rules.energy, 0.0)
    state.energy = rules.energy * state.fruit
    state.last_meal = moves
    if FIRST_LENGTH + state.fruit == (rules.side - 2) ** 2:
        state.ending = WON
        state.fruit_cell = -1
    else:
        _drop_fruit(state, rules)


@lean_kernel
def _drop_fruit(state: SnakeState, rules: SnakeRules) -> None:
    """On a free cell two king's moves or more from the head, or on any when none is so far."""
    side, head = rules.side, body_cell(state, 0)
    far_cells = (side - 2) ** 2 - FIRST_LENGTH - state.fruit
    for row in range(-1, 2):
        for column in range(-1, 2):
            far_cells -= state.board[head + row * side + column] == EMPTY
    while True:
        cell = below(state, side * side)
        is_far = max(abs(cell // side - head // side), abs(cell % side - head % side)) >= 2
        if state.board[cell] == EMPTY and (is_far or far_cells == 0):
            _put(state, rules, cell, FRUIT)
            state.fruit_cell = cell
            return


@lean_kernel
def _put(state: SnakeState, rules: SnakeRules, cell: int, thing: int) -> None:
    at = uint64(cell)  # spares each look-up the check for a negative index
    flips = uint64((state.board[at] == EMPTY) != (thing == EMPTY))
    state.board[at] = thing
    for heading in range(4):
        crossing = rules.crossings[at, heading]
        state.lines[crossing.line] ^= flips << crossing.bit


@lean_kernel
def _gap(state: SnakeState, rules: SnakeRules, cell: int, heading: int) -> int:
    """The empty cells beyond one that lies inside the wall."""
    crossing = rules.crossings[uint64(cell), heading & 3]
    line = state.lines[crossing.line]
    upwards = trailing_zeros(line >> uint64(crossing.bit + 1))
    downwards = leading_zeros(line << uint64(64 - crossing.bit))
    return int64(upwards if heading < 4 else downwards)
