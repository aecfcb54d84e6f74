"""How training and validation episodes are dealt out."""

from typing import Literal

from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.task import MAX_STEPS

# fmt: off


class EpisodeSettings(Section, name="episodes", title="Episodes"):
    training: int = setting(
        1, "Training", "How many episodes every genome plays for its fitness.", 1, 100,
        effect=Effect.FITNESS, common=True)
    heats: int = setting(
        0, "Further heats",
        "Racing: after those episodes the better part plays more, and so on, this many times.",
        0, 5, effect=Effect.FITNESS, common=True)
    validation: int = setting(
        20, "Validation", "On how many episodes a challenger is compared with the champion.",
        1, 500, effect=Effect.RULES, common=True)
    starts: Literal["shared", "fixed", "own"] = setting(
        "shared", "Training starts",
        "shared: a generation plays the same starts, and the next gets new ones. fixed: the same "
        "for ever. own: every genome gets different ones.", effect=Effect.FITNESS, common=True)
    advancing: float = setting(
        0.25, "Share advancing", "The part of a heat that goes on to the next.", 0.01, 1,
        effect=Effect.FITNESS)
    heat_growth: float = setting(
        2.0, "Heat growth", "Each heat has this many times the episodes of the one before.", 1, 4,
        effect=Effect.FITNESS)
    first_limit: int = setting(
        0, "First step limit",
        "Training episodes of generation 0 are cut after this many steps. 0 plays them in full, "
        "as a fitness function always is.",
        0, MAX_STEPS, effect=Effect.FITNESS)
    limit_growth: float = setting(
        0.0, "Limit growth", "The steps that each generation adds to that limit.", 0, 1000,
        effect=Effect.FITNESS)
    scale_inputs: Literal["none", "standard", "size"] = setting(
        "none", "Scale inputs",
        "By all that training has observed. standard: to mean 0 and standard deviation 1. size: to "
        "a mean size of 1, which suits signals that are mostly zero.", effect=Effect.NEW_RUN)
    challengers: int = setting(
        1, "Challengers", "How many of each generation's best challenge the champion.", 1, 20)
    exact_once: bool = setting(
        True, "Once if exact",
        "A task with no chance in it plays one episode for training, and needs none for validation "
        "or a test.", effect=Effect.NEW_RUN)
    drop_early: bool = setting(
        True, "Drop early", "End a challenger's validation once it is clearly behind.")
    solved_by: Literal["test", "validation"] = setting(
        "test", "Solved by",
        "test: the mean of 100 fresh episodes, less two standard errors, reaches the threshold. "
        "validation: the champion's validation mean does, as in the published experiments.")
