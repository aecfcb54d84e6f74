"""The rules of Snake, as kernels. Training and the Gymnasium environment both play by these.

Cells are numbered row by row. Headings run clockwise in eighths of a turn, from 0 for up.
"""

from typing import NamedTuple

import numpy as np

from neatlab.compiled import kernel, lean_kernel
from neatlab.tasks.snake.settings import SnakeSettings

EMPTY, WALL, BODY, FRUIT = range(4)
PLAYING, HIT_WALL, HIT_BODY, STARVED, WON = range(5)
ENDINGS = (None, "hit the wall", "hit its body", "starved", "filled the board")
RAYS = ("back-left", "left", "front-left", "ahead", "front-right", "right", "back-right")
RAY_COUNT, AHEAD = len(RAYS), RAYS.index("ahead")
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


class Rules(NamedTuple):
    side: int
    energy: int
    turn: int  # eighths of a turn between two neighbouring actions
    actions: int
    strides: np.ndarray  # from a cell to its neighbour, by heading
    signals: np.ndarray  # by the gap of empty cells

    @classmethod
    def of(cls, settings: SnakeSettings) -> "Rules":
        side, gaps = settings.board, np.arange(settings.board)
        strides = np.array([-side, 1 - side, 1, side + 1, side, side - 1, -1, -side - 1])
        signals = 1 / (1 + (gaps**2 if settings.signal == "square" else 3 * gaps))
        turn, actions = (1, RAY_COUNT) if settings.movement == "eight" else (2, 3)
        return cls(side, settings.energy, turn, actions, strides, signals)


class Game(NamedTuple):
    board: np.ndarray
    body: np.ndarray  # a ring of cells, with the tail behind the head
    state: np.ndarray  # one STATE record


@kernel
def new_game(side: int) -> Game:
    return Game(
        np.zeros(side * side, np.uint8), np.zeros(side * side, np.int64), np.zeros(1, STATE)
    )


@lean_kernel
def start(game: Game, rules: Rules, seed: int) -> None:
    state, side = game.state[0], rules.side
    state.random, state.energy, state.ending, state.haste = seed, rules.energy, PLAYING, 0.0
    state.fruit = state.moves = state.last_meal = state.turned_left = state.turned_right = 0
    for row in range(side):
        for column in range(side):
            is_inside = 0 < row < side - 1 and 0 < column < side - 1
            game.board[row * side + column] = EMPTY if is_inside else WALL
    while True:
        state.heading = _below(8 // rules.turn, state) * rules.turn
        tail, stride = _below(side * side, state), rules.strides[state.heading]
        if _gap(game.board, tail - stride, stride) >= FIRST_LENGTH:
            break
    for place in range(FIRST_LENGTH):
        game.body[place] = tail + place * stride
        game.board[tail + place * stride] = BODY
    state.head = FIRST_LENGTH - 1
    _drop_fruit(game, side)


@lean_kernel
def cast(game: Game, rules: Rules, ray: int) -> tuple[int, int]:
    """The gap of empty cells along a ray, and the cell at which it stops."""
    state = game.state[0]
    head, stride = game.body[state.head], rules.strides[(state.heading + ray - AHEAD) & 7]
    gap = _gap(game.board, head, stride)
    return gap, head + (gap + 1) * stride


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
    state, turn = game.state[0], (action - rules.actions // 2) * rules.turn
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
    game.body[state.head], game.board[cell] = cell, BODY
    if found == FRUIT:
        _eat(game, rules)
    else:
        # A negative index wraps round the ring.
        game.board[game.body[state.head - FIRST_LENGTH - state.fruit]] = EMPTY
        if state.energy == 0:
            state.ending = STARVED


@lean_kernel
def _eat(game: Game, rules: Rules) -> None:
    state = game.state[0]
    state.fruit += 1
    state.haste += max(1.0 - (state.moves - state.last_meal) / rules.energy, 0.0)
    state.energy, state.last_meal = rules.energy * state.fruit, state.moves
    if FIRST_LENGTH + state.fruit == (rules.side - 2) ** 2:
        state.ending = WON
    else:
        _drop_fruit(game, rules.side)


@lean_kernel
def _drop_fruit(game: Game, side: int) -> None:
    """On a free cell two king's moves or more from the head, or on any when none is so far."""
    state = game.state[0]
    head = game.body[state.head]
    far_cells = (side - 2) ** 2 - FIRST_LENGTH - state.fruit
    for row in range(-1, 2):
        for column in range(-1, 2):
            far_cells -= game.board[head + row * side + column] == EMPTY
    while True:
        cell = _below(side * side, state)
        is_far = max(abs(cell // side - head // side), abs(cell % side - head % side)) >= 2
        if game.board[cell] == EMPTY and (is_far or far_cells == 0):
            game.board[cell] = FRUIT
            return


@lean_kernel
def _gap(board: np.ndarray, cell: int, stride: int) -> int:
    gap, cell = 0, cell + stride
    while board[np.uint64(cell)] == EMPTY:  # unsigned, to spare the test for a negative index
        gap, cell = gap + 1, cell + stride
    return gap


@lean_kernel
def _below(count: int, state: np.record) -> int:
    """A draw from the game's own SplitMix64, since a Generator cannot be seeded in a kernel."""
    state.random += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state.random ^ state.random >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((mixed ^ mixed >> np.uint64(31)) >> np.uint64(32)) * count >> 32)
