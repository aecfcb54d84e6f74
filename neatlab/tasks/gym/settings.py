"""This module declares the settings of a Gymnasium environment."""

from collections.abc import Iterator
from typing import Literal

from pydantic import JsonValue

from neatlab.core.behaviour import MAX_MEASURES
from neatlab.network.network import MAX_INPUTS
from neatlab.settings.declaration import Effect, Section, setting

DEFAULT_STEP_LIMIT = 1_000

# fmt: off


class EnvironmentSettings(Section, name="environment", title="Environment"):
    id: str = setting(
        "CartPole-v1", "Id", "The id under which Gymnasium knows the environment.",
        effect=Effect.NEW_RUN)
    options: dict[str, JsonValue] = setting(
        {}, "Options", "Keyword arguments for the environment, such as {enable_wind = true}.",
        effect=Effect.RULES, common=True)
    step_limit: int = setting(
        0, "Step limit",
        f"The length of a full episode. 0 takes the environment's own, or {DEFAULT_STEP_LIMIT:,} "
        "if it has none.", 0, 100_000, effect=Effect.RULES)
    threshold: float | str = setting(
        "auto", "Solved at",
        "The score that solves the task. auto takes Gymnasium's own, which holds only for the "
        "environment's own step limit.", -10**9, 10**9, effect=Effect.RULES,
        words=("auto", "none"))
    step_weight: float = setting(
        0.0, "Fitness per step",
        "Adds to the fitness, never to the score. Below 0 it cancels a reward for staying upright, "
        "which standing still would earn.", -10, 10, effect=Effect.FITNESS)
    masks: bool = setting(
        True, "Action masks",
        "Take the best legal action, if the environment offers a mask of its legal ones.",
        effect=Effect.RULES)
    hide: tuple[int, ...] = setting(
        (), "Inputs left out", "Inputs that the network does not get, counted from 0.",
        0, MAX_INPUTS, effect=Effect.NEW_RUN)
    measures: tuple[int, ...] = setting(
        (), "Behaviour",
        "The inputs that make up an episode's behaviour, counted from 0. With none, it is what the "
        "environment reports, if anything.", 0, MAX_INPUTS, effect=Effect.NEW_RUN)
    measured: Literal["last", "mean"] = setting(
        "last", "Measured as", "Those inputs at an episode's last step, or their means over it.",
        effect=Effect.NEW_RUN)

    def unused(self) -> Iterator[str]:
        if not self.measures:
            yield "measured"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if not len(set(self.measures)) == len(self.measures) <= MAX_MEASURES:
            yield "environment.measures", f"list up to {MAX_MEASURES} different inputs."
        if ":" in self.id:
            yield "environment.id", (
                "an id with a colon would run the code that it names. Load that module with "
                "--import or File > Load task, and give the plain id.")
        for reserved in {"id", "render_mode", "max_episode_steps"} & set(self.options):
            yield "environment.options", f"neatlab sets {reserved} itself. Remove it."
