"""This module declares the double pole's settings. The defaults are the published rules."""

from typing import Literal

from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.task import MAX_STEPS

# fmt: off


class DoublePoleSettings(Section, name="double_pole", title="Double pole"):
    short_pole: float = setting(
        0.1, "Short pole",
        "Its length in metres. The long pole is 1 m; the more alike they are, the harder the task.",
        0.05, 0.9, effect=Effect.RULES, common=True)
    force: float = setting(
        10.0, "Force", "The strongest push on the cart, in newtons.", 1, 30,
        effect=Effect.RULES, common=True)
    tilt: float = setting(
        4.0, "First tilt", "The long pole's angle at the usual start, in degrees.", 0.5, 15,
        effect=Effect.RULES, common=True)
    steps: int = setting(
        100_000, "Steps to last", "The length of a full episode. A second has 50 steps.",
        100, MAX_STEPS, effect=Effect.RULES)
    starts: Literal["usual", "varied"] = setting(
        "usual", "Starts",
        "usual: at rest, with the long pole tilted. varied: one of 625 states, in which the cart "
        "and the long pole are displaced and moving.", effect=Effect.RULES)
    velocities: bool = setting(
        True, "See velocities",
        "Off, the network sees positions only and needs memory. After a full episode from the "
        "usual start it then plays the 625 varied ones, for a point each that it lasts 1,000 "
        "steps from, and needs 200 of those too.", effect=Effect.NEW_RUN, common=True)
    fitness: Literal["steps", "calm"] = setting(
        "steps", "Fitness",
        "steps: how many it lasts. calm: Gruau's measure, which is mostly for keeping the cart "
        "and the long pole still in the last 100 steps.", effect=Effect.FITNESS)
