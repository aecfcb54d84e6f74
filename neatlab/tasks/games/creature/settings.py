"""This module declares the creature's settings, in metres and seconds."""

from collections.abc import Iterator
from typing import Literal

from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.games.creature.body import (
    FURTHEST,
    MOST_BONES,
    MOST_JOINTS,
    MOST_MUSCLES,
    NO_HEAD,
    Body,
)
from neatlab.tasks.games.creature.rigidity import fault_of
from neatlab.tasks.games.creature.templates import TEMPLATES

# fmt: off


class CreatureSettings(Section, name="creature", title="Creature"):
    body: Literal["dog", "worm", "biped", "frog", "own"] = setting(
        "dog", "Body",
        "A body that comes with neatlab. Once there are joints of your own, they are the body.",
        effect=Effect.NEW_RUN, common=True)
    goal: Literal["run", "jump"] = setting(
        "run", "Goal",
        "run: the score is how far right the body's centre gets in 10 seconds. jump: it is the "
        "greatest height of the lowest joint above the ground.", effect=Effect.RULES, common=True)
    ground: Literal["flat", "hills", "steps", "hurdles"] = setting(
        "flat", "Ground", "What the creature must cross. It sees the ground by three rays.",
        effect=Effect.RULES, common=True)
    gravity: float = setting(
        9.81, "Gravity", "In m/s². The Moon has 1.6, and Jupiter 25.", 0, 30,
        effect=Effect.RULES, common=True)
    strength: float = setting(
        2.0, "Muscle strength",
        "The greatest force of one muscle, as a multiple of the body's weight on Earth.", 0.1, 5,
        effect=Effect.RULES, common=True)
    grip: float = setting(
        1.0, "Grip", "The coefficient of friction on the ground. Ice has 0.1, and rubber 1.", 0, 3,
        effect=Effect.RULES, common=True)
    evolve_body: bool = setting(
        False, "Let the body evolve",
        "The body's proportions are inherited and mutate too. Its bones keep their total length.",
        effect=Effect.NEW_RUN, common=True)
    joints: tuple[tuple[float, float], ...] = setting(
        (), "Joints",
        f"The joints of your own body, up to {MOST_JOINTS}, each as [x, y] in metres with y up.",
        -FURTHEST, FURTHEST, effect=Effect.RULES, hidden=True)
    bones: tuple[tuple[int, int], ...] = setting(
        (), "Bones", f"Up to {MOST_BONES} pairs of joint numbers, which count from 0.",
        0, MOST_JOINTS - 1, effect=Effect.RULES, hidden=True)
    muscles: tuple[tuple[int, int], ...] = setting(
        (), "Muscles",
        f"Up to {MOST_MUSCLES} pairs of joint numbers. Their number cannot change during a run.",
        0, MOST_JOINTS - 1, effect=Effect.RULES, hidden=True)
    head: int = setting(
        NO_HEAD, "Head",
        "The number of the joint that must stay off the ground, or -1 for a body with no head.",
        NO_HEAD, MOST_JOINTS - 1, effect=Effect.RULES, hidden=True)
    substeps: int = setting(
        10, "Substeps",
        "The physics takes this many substeps in each of a second's 30 steps. Raise it to check "
        "that a gait does not depend on them.", 4, 128, effect=Effect.RULES, hidden=True)
    # fmt: on

    @property
    def chosen_body(self) -> Body:
        own = Body(self.joints, self.bones, self.muscles, self.head)
        return TEMPLATES.get(self.body, own) if own == Body() else own

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if fault := fault_of(self.chosen_body):
            yield f"creature.{fault.field}", fault.reason

    def unused(self) -> Iterator[str]:
        if self.joints:
            yield "body"
