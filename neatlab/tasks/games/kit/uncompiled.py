"""Plays a user's rules as plain Python. An error in compiled code has no line; here it gets one."""

from typing import Any

import numpy as np

from neatlab.network.forward import Controller
from neatlab.tasks.games.kit.game import Game
from neatlab.tasks.games.kit.kernels import rules_of
from neatlab.tasks.games.kit.state import PLAYING


def play_uncompiled(game: Game[Any], controller: Controller, seed: int, limit: int) -> None:
    functions = rules_of(type(game))
    rules = game.rules_for(seed)
    state = np.zeros(1, game.state_type)[0]
    state.seed = state.random = seed
    with np.errstate(divide="raise", invalid="raise"):
        functions["start"](state, rules)
        while state.ending == PLAYING and state.steps < limit:
            inputs = np.zeros(len(game.inputs))
            functions["observe"](state, rules, inputs)
            controller.step(inputs)
            action = (
                2 * controller.levels - 1 if game.is_continuous else controller.outputs.argmax()
            )
            state.score += functions["step"](state, rules, action)
            state.steps += 1
        functions["fitness"](state, rules)
        functions["measure"](state, rules, np.zeros(len(game.measures)))
