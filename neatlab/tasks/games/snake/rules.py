"""These are Snake's rules.

Cells are numbered row by row, as on the largest board. Headings run clockwise from up, in eighths.
The state also keeps every row, column and diagonal, in each direction, as a word with one bit for
each taken cell. Casting a ray then takes one shift and one count of zeros.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from neatlab.core.compiled import lean_kernel
from neatlab.core.streams import PRACTICE
from neatlab.tasks.games.kit.randomness import below
from neatlab.tasks.games.kit.state import State, array
from neatlab.tasks.games.snake.settings import LARGEST_BOARD, SnakeSettings

EMPTY, WALL, BODY, FRUIT = range(4)
ENDINGS = ("hit the wall", "hit its body", "starved", "filled the board")
HIT_WALL, HIT_BODY, STARVED, WON = range(1, 5)
RAYS = ("back-left", "left", "front-left", "ahead", "front-right", "right", "back-right")
RAY_COUNT = len(RAYS)
AHEAD = RAYS.index("ahead")
DIRECTIONS = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)  # by heading
FIRST_LENGTH = 4
ROW = LARGEST_BOARD
RING = ROW**2
STRIDES = np.array([down * ROW + across for across, down in DIRECTIONS])
_ACROSS, _DOWN = np.array(DIRECTIONS).T.copy()


class SnakeState(State):
    head: int  # the head's place in `body`
    length: int
    growing: int  # for so many more moves, the tail stays where it is
    heading: int
    energy: int
    fruit: int  # eaten so far
    fruit_cell: int
    last_meal: int
    haste: float
    left_turns: int
    right_turns: int
    sight: np.ndarray = array(float, 8)  # the last signals, by heading
    lines: np.ndarray = array(np.uint64, 8, 2 * ROW)
    board: np.ndarray = array(np.uint8, ROW**2)
    body: np.ndarray = array(np.uint16, RING)  # a ring of cells, with the tail behind the head


class SnakeRules(NamedTuple):
    side: int
    energy: int
    training_growth: int
    turn: int  # eighths of a turn between two neighbouring actions
    straight: int  # the action that does not turn
    signals: np.ndarray  # by the gap of empty cells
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
            settings.training_growth,
            turn,
            straight,
            1 / (1 + (gaps**2 if settings.signal == "square" else 3 * gaps)),
            settings.fruit_weight,
            settings.move_weight,
            settings.turn_weight,
            settings.haste_weight,
        )


@lean_kernel
def start(state: SnakeState, rules: SnakeRules) -> None:
    """Build the wall, lay a straight snake at a random place, and drop the first fruit."""
    side = rules.side
    state.energy = rules.energy
    for row in range(side):
        is_all_wall = row in (0, side - 1)
        for column in range(0, side, 1 if is_all_wall else side - 1):
            state.board[row * ROW + column] = WALL
            _flip(state, row * ROW + column)
    while True:
        state.heading = below(state, 8 // rules.turn) * rules.turn
        tail = _any_cell(state, side)
        if state.board[tail] == EMPTY and _gap(state, tail, state.heading) >= FIRST_LENGTH - 1:
            break
    for place in range(FIRST_LENGTH):
        cell = tail + place * STRIDES[state.heading]
        state.body[place] = cell
        state.board[cell] = BODY
        _flip(state, cell)
    state.head, state.length = FIRST_LENGTH - 1, FIRST_LENGTH
    _drop_fruit(state, rules)


@lean_kernel
def observe(state: SnakeState, rules: SnakeRules, inputs: np.ndarray) -> None:
    """Fill in a pair of inputs for each ray: the signal of a fruit, and that of an obstacle.

    The rays are cast along all eight headings of the board, and then turned to the snake's own.
    """
    head = _body_cell(state, 0)
    first = state.heading - AHEAD
    to_fruit = state.fruit_cell - head
    fruit_headings = 0  # a bit for each
    for heading in range(8):
        gap = _gap(state, head, heading)
        state.sight[heading] = rules.signals[gap]
        fruit_headings |= ((gap + 1) * STRIDES[heading] == to_fruit) << heading
    for ray in range(RAY_COUNT):
        heading = (first + ray) & 7
        signal = state.sight[heading]
        inputs[2 * ray] = fruit = signal * (fruit_headings >> heading & 1)
        inputs[2 * ray + 1] = signal - fruit


@lean_kernel
def step(state: SnakeState, rules: SnakeRules, action: int) -> float:
    """Turn, move one cell, and return the fruit eaten.

    The tail moves after the head, so running into its last cell kills too.
    """
    turn = (action - rules.straight) * rules.turn
    state.left_turns += turn < 0
    state.right_turns += turn > 0
    state.heading = (state.heading + turn) & 7
    state.energy -= 1
    cell = _body_cell(state, 0) + STRIDES[state.heading]
    found = state.board[cell]
    if found == WALL or found == BODY:  # noqa: SIM109 - numba would loop over a tuple
        state.ending = HIT_WALL if found == WALL else HIT_BODY
        return 0.0
    state.head = (state.head + 1) & (RING - 1)
    state.body[state.head] = cell
    state.board[cell] = BODY
    if found == FRUIT:
        _eat(state, rules)
        return 1.0
    _flip(state, cell)
    if state.growing:
        state.growing -= 1
        state.length += 1
    else:
        tail = _body_cell(state, state.length)
        state.board[tail] = EMPTY
        _flip(state, tail)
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
def _body_cell(state: SnakeState, behind: int) -> int:
    """Return the cell of the body that lies so many places behind the head."""
    return int64(state.body[(state.head - behind) & (RING - 1)])


@lean_kernel
def _eat(state: SnakeState, rules: SnakeRules) -> None:
    moves = state.steps + 1
    state.fruit += 1
    state.length += 1
    if state.seed >= PRACTICE:
        state.growing += rules.training_growth - 1
    state.haste += max(1.0 - (moves - state.last_meal) / rules.energy, 0.0)
    state.energy = rules.energy * state.fruit
    state.last_meal = moves
    if state.length == (rules.side - 2) ** 2:
        state.ending = WON
        state.fruit_cell = -1
    else:
        _drop_fruit(state, rules)


@lean_kernel
def _drop_fruit(state: SnakeState, rules: SnakeRules) -> None:
    """Put the fruit on a free cell that does not touch the head, or else on any free cell."""
    side = rules.side
    head = _body_cell(state, 0)
    far_cells = (side - 2) ** 2 - state.length
    for row in range(-1, 2):
        for column in range(-1, 2):
            far_cells -= state.board[head + row * ROW + column] == EMPTY
    while True:
        cell = _any_cell(state, side)
        is_far = max(abs(cell // ROW - head // ROW), abs(cell % ROW - head % ROW)) >= 2
        if state.board[cell] == EMPTY and (is_far or far_cells == 0):
            state.board[cell] = FRUIT
            _flip(state, cell)
            state.fruit_cell = cell
            return


@lean_kernel
def _any_cell(state: SnakeState, side: int) -> int:
    row, column = divmod(below(state, side * side), side)
    return row * ROW + column


@lean_kernel
def _flip(state: SnakeState, cell: int) -> None:
    """Flip a cell's bit in its row, column and diagonals, when the cell is taken or freed."""
    for heading in range(8):
        line, bit = _crossing(cell, heading)
        state.lines[heading, line] ^= uint64(1) << bit


@lean_kernel
def _gap(state: SnakeState, cell: int, heading: int) -> int:
    """Count the empty cells along a heading from a cell, which must lie inside the wall."""
    line, bit = _crossing(cell, heading)
    return int64(trailing_zeros(state.lines[heading, line] >> bit >> uint64(1)))


@lean_kernel
def _crossing(cell: int, heading: int) -> tuple[np.uint64, np.uint64]:
    """Return the line through a cell along a heading, and the cell's bit in that line's word.

    The bits count up in the direction of the heading.
    """
    row, column = cell >> 6, cell & (ROW - 1)
    across, down = _ACROSS[heading], _DOWN[heading]
    place, way = (column, across) if across else (row, down)
    line = (row * across - column * down) & (2 * ROW - 1)
    return uint64(line), uint64(place if way > 0 else ROW - 1 - place)
