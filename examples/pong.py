"""A game for two, learned by self-play: neatlab run Pong --import examples/pong.py"""

import numpy as np

from neatlab.games import State, TwoPlayerGame, array, below, parameter, uniform


class Table(State):
    paddles: np.ndarray = array(float, 2)  # seat 0 is on the left, at x = -1
    returns: np.ndarray = array(int, 2)
    x: float
    y: float
    dx: float
    dy: float


class Pong(TwoPlayerGame):
    state = Table
    inputs = "ball: away", "ball: below", "ball: approach", "ball: fall", "paddle", "rival"
    outputs = "up", "stay", "down"
    keys, idle_action = {"up": ("go up", 0), "down": ("go down", 2)}, 1
    area, step_limit, endings = (-1.1, -0.6, 2.2, 1.2), 1500, ["missed"]
    reach = parameter(0.12, 0.03, 0.4, "How far a paddle reaches from its middle.")

    def start(state, rules):
        state.dx, state.dy = 0.08 * below(state, 2) - 0.04, uniform(state, -0.025, 0.025)

    def observe(state, rules, seat, inputs):
        side, paddle = 2 * seat - 1, state.paddles[seat]  # mirrored, so both seats see alike
        inputs[0], inputs[1] = 1 - side * state.x, state.y - paddle
        inputs[2], inputs[3] = 25 * side * state.dx, 25 * state.dy
        inputs[4], inputs[5] = paddle, state.paddles[1 - seat]

    def step(state, rules, actions):
        for seat in range(2):
            moved = state.paddles[seat] + 0.025 * (actions[seat] - 1)
            state.paddles[seat] = min(max(moved, -0.5), 0.5)
        state.x, state.y = state.x + state.dx, state.y + state.dy
        if abs(state.y) > 0.58 and state.y * state.dy > 0:
            state.dy = -state.dy
        if abs(state.x) < 1 or state.x * state.dx < 0:
            return 0
        seat = 1 if state.x > 0 else 0
        offset = (state.y - state.paddles[seat]) / rules.reach
        if abs(offset) > 1:
            state.ending = 1
            return 1 if seat == 1 else -1  # what seat 0 has won
        state.dx, state.dy = -state.dx, 0.025 * offset + uniform(state, -0.01, 0.01)
        state.returns[seat] += 1
        return 0

    def fitness(state, rules, seat):
        return state.score + state.returns[seat]

    def draw_world(self, painter, state):
        painter.dots((0, -0.6), (0, 0.6), "#8b94a3")
        painter.circle((state.x, state.y), 0.025, "#f0a020")

    def draw_seat(self, painter, state, seat, colour):
        x, y = 1.04 * (2 * seat - 1), state.paddles[seat]
        painter.box((x - 0.02, y - self.reach, 0.04, 2 * self.reach), colour, 0.02)
