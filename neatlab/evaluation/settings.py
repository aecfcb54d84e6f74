"""How training and validation episodes are dealt out."""

from collections.abc import Iterator
from typing import Any, Literal

from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.task import MAX_STEPS

MOST_TRAINING = 100
GENERAL_EPISODES: dict[str, Any] = {  # for a task that has no preset
    "episodes.adapt_training": True,
    "episodes.limit": 100,
    "episodes.adapt_limit": True,
    "episodes.validation": 100,
    "episodes.validation_share": 0.15,
    "episodes.scale_inputs": "standard",
}

# fmt: off


class EpisodeSettings(Section, name="episodes", title="Episodes"):
    training: int = setting(
        1, "Training", "How many episodes every genome plays for its fitness.", 1, MOST_TRAINING,
        effect=Effect.FITNESS, common=True, mirrors="training_episodes")
    adapt_training: bool = setting(
        False, "Adapt",
        "Play more episodes when progress has stalled and chance decides the scores, and fewer "
        "when chance has little part in them.", common=True, beside=True)
    limit: int = setting(
        0, "Length",
        "Training episodes are cut after this many steps. At 0, the first step limit and its "
        "growth decide.", 0, MAX_STEPS, effect=Effect.FITNESS, common=True,
        mirrors="training_limit")
    adapt_limit: bool = setting(
        False, "Adapt",
        "Lengthen training episodes while the best genomes last to their end, and double them "
        "when those are tied.", common=True, beside=True)
    heats: int = setting(
        0, "Further heats",
        "Racing: after those episodes the better part plays more, and so on, this many times.",
        0, 5, effect=Effect.FITNESS, common=True)
    validation: int = setting(
        20, "Validation", "On how many episodes a challenger is compared with the champion.",
        1, 500, effect=Effect.RULES, common=True)
    validation_share: float = setting(
        1.0, "Validation share",
        "Below 1, challengers wait while validation and tests have had more than this share of all "
        "steps. Validation then begins with four episodes, and grows to the number above.", 0.01, 1)
    lengthening: float = setting(
        0.02, "Lengthening", "The share by which adapting lengthens episodes in a generation.",
        0, 1)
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

    def unused(self) -> Iterator[str]:
        if not self.heats:
            yield from ("advancing", "heat_growth")
        if self.limit:
            yield "first_limit"
        if self.limit or not self.first_limit:
            yield "limit_growth"
        if not self.limit:
            yield "adapt_limit"
        if not (self.limit and self.adapt_limit):
            yield "lengthening"
