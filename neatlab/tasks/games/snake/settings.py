"""This module declares Snake's settings. The defaults are the rules of Kulju (2018)."""

from typing import Literal

from neatlab.settings.declaration import Effect, Section, setting

LARGEST_BOARD = 64  # each line of the board must fit into a word of 64 bits

# fmt: off


class SnakeSettings(Section, name="snake", title="Snake"):
    fruit_weight: float = setting(
        20.0, "Fitness per fruit", "What each fruit adds to the fitness.", 0, 100,
        effect=Effect.FITNESS, common=True)
    move_weight: float = setting(
        0.01, "Fitness per move", "What each move adds to the fitness; below 0, moves cost.", -1, 1,
        effect=Effect.FITNESS, common=True)
    turn_weight: float = setting(
        0.0, "Bonus for turning", "Fitness for the first left turn, and for the first right.",
        0, 1000, effect=Effect.FITNESS)
    haste_weight: float = setting(
        0.0, "Bonus for speed",
        "Fitness for a fruit reached at once. It falls to nothing over as many moves as the "
        "starting energy.", 0, 100, effect=Effect.FITNESS)
    training_growth: int = setting(
        1, "Growth in training",
        "The cells that a fruit adds in training, where more bring on the crowded end of a game "
        "sooner. Validation and tests always add one.", 1, 50, effect=Effect.FITNESS)
    board: int = setting(
        32, "Board size", "The side of the board in cells, counting the wall.", 8, LARGEST_BOARD,
        effect=Effect.RULES, common=True)
    energy: int = setting(
        100, "Energy",
        "Moves before starving. A fruit sets the energy to this times the fruit eaten so far.",
        1, 1000, effect=Effect.RULES, common=True)
    signal: Literal["square", "linear"] = setting(
        "square", "Sight fades by",
        "How a ray's signal fades over a gap of empty cells: 1 / (1 + gap²) or 1 / (1 + 3·gap).",
        effect=Effect.RULES)
    movement: Literal["eight", "four"] = setting(
        "eight", "Directions",
        "Turn along any of the seven rays, or only left, ahead and right as in classic Snake.",
        effect=Effect.NEW_RUN)
