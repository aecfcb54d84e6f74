"""The rules of Snake, as kernels. Training and the Gymnasium environment both play by these.

Cells are numbered row by row. Headings run clockwise in eighths of a turn, from 0 for up.
Every row, column and diagonal is also kept as a word with one bit per taken cell, so that a ray
is one shift and one count of zeros.
"""

from typing import NamedTuple

import numpy as np
from numba import int64
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from neatlab.compiled import kernel, lean_kernel
from neatlab.tasks.snake.settings import SnakeSettings

EMPTY, WALL, BODY, FRUIT = range(4)
PLAYING, HIT_WALL, HIT_BODY, STARVED, WON = range(5)
ENDINGS = (None, "hit the wall", "hit its body", "starved", "filled the board")
RAYS = ("back-left", "left", "front-left", "ahead", "front-right", "right", "back-right")
RAY_COUNT = len(RAYS)
AHEAD = RAYS.index("ahead")
FIRST_LENGTH = 4

STATE = np.dtype(
    [
        ("random", "u8"),
        ("head", "i8"),  # its place in the ring of body cells
        ("heading", "i8"),
        ("energy", "i8"),
        ("fruit", "i8"),
        ("moves", "i8"),
        ("ending", "i8"),
        ("last_meal", "i8"),
        ("haste", "f8"),
        ("turned_left", "i8"),
        ("turned_right", "i8"),
    ]
)

# The line through a cell, and the cell's bit in it. Bits count up along headings 0 to 3.
CROSSING = np.dtype([("line", "u2"), ("bit", "u2")])


class Rules(NamedTuple):
    side: int
    energy: int
    turn: int  # eighths of a turn between two neighbouring actions
    actions: int
    strides: np.ndarray  # from a cell to its neighbour, by heading
    signals: np.ndarray  # by the gap of empty cells
    crossings: np.ndarray  # a CROSSING for each cell and each heading from 0 to 3

    @classmethod
    def of(cls, settings: SnakeSettings) -> "Rules":
        side = settings.board
        gaps = np.arange(settings.board)
        strides = np.array([-side, 1 - side, 1, side + 1, side, side - 1, -1, -side - 1])
        signals = 1 / (1 + (gaps**2 if settings.signal == "square" else 3 * gaps))
        turn, actions = (1, RAY_COUNT) if settings.movement == "eight" else (2, 3)
        rows, columns = np.divmod(np.arange(side * side), side)
        crossings = np.zeros((side * side, 4), CROSSING)
        lines = columns, rows + columns, rows, rows - columns + side
        crossings["line"] = np.column_stack(lines) + 2 * side * np.arange(4)
        crossings["bit"] = np.column_stack([side - 1 - rows, columns, columns, columns])
        return cls(side, settings.energy, turn, actions, strides, signals, crossings)


class Game(NamedTuple):
    board: np.ndarray
    lines: np.ndarray
    body: np.ndarray  # a ring of cells, with the tail behind the head
    state: np.ndarray  # one STATE record


@kernel
def new_game(side: int) -> Game:
    board, lines = np.zeros(side * side, np.uint8), np.zeros(8 * side, np.uint64)
    return Game(board, lines, np.zeros(side * side, np.int64), np.zeros(1, STATE))


@lean_kernel
def start(game: Game, rules: Rules, seed: int) -> None:
    state = game.state[0]
    side = rules.side
    for line in range(len(game.lines)):
        game.lines[line] = 0
    state.random = seed
    state.energy = rules.energy
    state.ending = PLAYING
    state.haste = 0.0
    state.fruit = state.moves = state.last_meal = state.turned_left = state.turned_right = 0
    for row in range(side):
        for column in range(side):
            is_inside = 0 < row < side - 1 and 0 < column < side - 1
            game.board[row * side + column] = EMPTY
            if not is_inside:
                _put(game, rules, row * side + column, WALL)
    while True:
        state.heading = _below(8 // rules.turn, state) * rules.turn
        tail = _below(side * side, state)
        stride = rules.strides[state.heading]
        if game.board[tail] == EMPTY and _gap(game, rules, tail, state.heading) >= FIRST_LENGTH - 1:
            break
    for place in range(FIRST_LENGTH):
        game.body[place] = tail + place * stride
        _put(game, rules, tail + place * stride, BODY)
    state.head = FIRST_LENGTH - 1
    _drop_fruit(game, rules)


@lean_kernel
def cast(game: Game, rules: Rules, ray: int) -> tuple[int, int]:
    """The gap of empty cells along a ray, and the cell at which it stops."""
    state = game.state[0]
    head = game.body[state.head]
    heading = (state.heading + ray - AHEAD) & 7
    gap = _gap(game, rules, head, heading)
    return gap, head + (gap + 1) * rules.strides[heading]


@lean_kernel
def look(game: Game, rules: Rules, inputs: np.ndarray) -> None:
    """Fill in (fruit, obstacle) for each ray."""
    for ray in range(RAY_COUNT):
        gap, cell = cast(game, rules, ray)
        is_fruit = game.board[cell] == FRUIT
        inputs[2 * ray] = rules.signals[gap] * is_fruit
        inputs[2 * ray + 1] = rules.signals[gap] * (not is_fruit)


@lean_kernel
def move(game: Game, rules: Rules, action: int) -> None:
    """Turn and move one cell. The tail's last cell is still there, and kills."""
    state = game.state[0]
    turn = (action - rules.actions // 2) * rules.turn
    state.turned_left |= turn < 0
    state.turned_right |= turn > 0
    state.heading = (state.heading + turn) & 7
    state.moves += 1
    state.energy -= 1
    cell = game.body[state.head] + rules.strides[state.heading]
    found = game.board[cell]
    if found in (WALL, BODY):
        state.ending = HIT_WALL if found == WALL else HIT_BODY
        return
    state.head = state.head + 1 if state.head + 1 < len(game.body) else 0
    game.body[state.head] = cell
    _put(game, rules, cell, BODY)
    if found == FRUIT:
        _eat(game, rules)
    else:
        # A negative index wraps round the ring.
        _put(game, rules, game.body[state.head - FIRST_LENGTH - state.fruit], EMPTY)
        if state.energy == 0:
            state.ending = STARVED


@lean_kernel
def _eat(game: Game, rules: Rules) -> None:
    state = game.state[0]
    state.fruit += 1
    state.haste += max(1.0 - (state.moves - state.last_meal) / rules.energy, 0.0)
    state.energy = rules.energy * state.fruit
    state.last_meal = state.moves
    if FIRST_LENGTH + state.fruit == (rules.side - 2) ** 2:
        state.ending = WON
    else:
        _drop_fruit(game, rules)


@lean_kernel
def _drop_fruit(game: Game, rules: Rules) -> None:
    """On a free cell two king's moves or more from the head, or on any when none is so far."""
    state = game.state[0]
    side = rules.side
    head = game.body[state.head]
    far_cells = (side - 2) ** 2 - FIRST_LENGTH - state.fruit
    for row in range(-1, 2):
        for column in range(-1, 2):
            far_cells -= game.board[head + row * side + column] == EMPTY
    while True:
        cell = _below(side * side, state)
        is_far = max(abs(cell // side - head // side), abs(cell % side - head % side)) >= 2
        if game.board[cell] == EMPTY and (is_far or far_cells == 0):
            _put(game, rules, cell, FRUIT)
            return


@lean_kernel
def _put(game: Game, rules: Rules, cell: int, thing: int) -> None:
    flips = np.uint64((game.board[cell] == EMPTY) != (thing == EMPTY))
    game.board[cell] = thing
    for heading in range(4):
        crossing = rules.crossings[cell, heading]
        game.lines[crossing.line] ^= flips << crossing.bit


@lean_kernel
def _gap(game: Game, rules: Rules, cell: int, heading: int) -> int:
    """The empty cells beyond one that lies inside the wall."""
    crossing = rules.crossings[cell, heading & 3]
    line = game.lines[crossing.line]
    upwards = trailing_zeros(line >> np.uint64(crossing.bit + 1))
    downwards = leading_zeros(line << np.uint64(64 - crossing.bit))
    return int64(upwards if heading < 4 else downwards)


@lean_kernel
def _below(count: int, state: np.record) -> int:
    """A draw from the game's own SplitMix64, since a Generator cannot be seeded in a kernel."""
    state.random += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state.random ^ state.random >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((mixed ^ mixed >> np.uint64(31)) >> np.uint64(32)) * count >> 32)
