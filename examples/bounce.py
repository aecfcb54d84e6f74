"""A game of your own, at compiled speed: neatlab run Bounce --import examples/bounce.py"""

from neatlab.games import Game, State, parameter, uniform


class Court(State):
    paddle: float
    x: float
    y: float
    dx: float
    dy: float


class Bounce(Game):
    state = Court
    inputs = "ball: across", "ball: height", "ball: drift", "paddle"
    outputs = "left", "stay", "right"
    keys, idle_action = {"left": ("go left", 0), "right": ("go right", 2)}, 1
    unit, threshold, step_limit, endings = "bounces", 28, 2000, ["missed"]
    width = parameter(0.12, 0.02, 0.5, "The width of the paddle.")
    spin = parameter(0.014, 0, 0.04, "How fast the ball may fly sideways.")

    def start(state, rules):
        state.paddle, state.x, state.y = 0.5, uniform(state, 0.2, 0.8), 0.1

    def observe(state, rules, inputs):
        inputs[0], inputs[1] = state.x - state.paddle, 1 - state.y
        inputs[2], inputs[3] = 30 * state.dx, state.paddle - 0.5

    def step(state, rules, action):
        state.paddle = min(max(state.paddle + 0.012 * (action - 1), 0), 1)
        state.dy += 0.0015
        state.x, state.y = state.x + state.dx, state.y + state.dy
        if not 0 < state.x < 1:
            state.dx = -state.dx
        if state.y < 0.92:
            return 0
        if abs(state.x - state.paddle) > rules.width / 2 + 0.02:
            state.ending = 1
            return 0
        state.y, state.dx, state.dy = 0.92, uniform(state, -rules.spin, rules.spin), -0.05
        return 1

    def draw_player(self, painter, state, colour):
        painter.box((state.paddle - self.width / 2, 0.94, self.width, 0.025), colour, 0.01)
        painter.circle((state.x, state.y), 0.02, colour)
