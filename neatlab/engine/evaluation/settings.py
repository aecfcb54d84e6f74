"""These settings decide the number, length and starts of training and validation episodes."""

from collections.abc import Iterator
from typing import Any, Literal

from neatlab.settings.declaration import Effect, Section, setting
from neatlab.tasks.task import MAX_STEPS

MOST_TRAINING = 100
GENERAL_EPISODES: dict[str, Any] = {  # for a task that has no preset
    "episodes.adapt_training": True,
    "episodes.limit": 100,
    "episodes.adapt_limit": True,
    "episodes.favour_survivors": True,
    "episodes.validation": 100,
    "episodes.validation_share": 0.15,
    "episodes.scale_inputs": "robust",
}

# fmt: off


class EpisodeSettings(Section, name="episodes", title="Episodes"):
    training: int = setting(
        1, "Training episodes",
        "How many episodes every genome plays. Its fitness is their mean, so more mean less luck.",
        1, MOST_TRAINING,
        effect=Effect.FITNESS, mirrors="training_episodes")
    adapt_training: bool = setting(
        False, "Adapt",
        "Play more episodes when progress has stalled and chance decides the scores, and fewer "
        "when chance has little part in them.", beside=True)
    limit: int = setting(
        0, "Length",
        "Training episodes are cut after this many steps. At 0, the first step limit and its "
        "growth decide.", 0, MAX_STEPS, effect=Effect.FITNESS,
        mirrors="training_limit")
    adapt_limit: bool = setting(
        False, "Adapt",
        "Lengthen training episodes while the best genomes last to their end, and double them "
        "when those are tied.", beside=True)
    heats: int = setting(
        0, "Extra rounds",
        "After the training episodes, the best genomes play more in a further round, and so on, "
        "this many times. It tells the good from the lucky at little cost.",
        0, 5, effect=Effect.FITNESS)
    validation: int = setting(
        20, "Validation episodes",
        "The best of each generation challenges the champion on this many episodes, and takes its "
        "place if it scores more.",
        1, 500, effect=Effect.RULES)
    validation_share: float = setting(
        1.0, "Validation share",
        "Below 1, challengers wait while validation and tests have had more than this share of all "
        "steps. Validation then begins with four episodes, and grows to the number above.", 0.01, 1,
        hidden=True)
    lengthening: float = setting(
        0.02, "Lengthening", "The share by which adapting lengthens episodes in a generation.",
        0, 1, hidden=True)
    audit_share: float = setting(
        0.05, "Audit share",
        "While the length adapts, episodes that were cut are now and then played to their end, for "
        "about this share of the steps. If those rank the genomes differently, they count in place "
        "of the short ones, and the length doubles.", 0, 1, hidden=True)
    favour_survivors: bool = setting(
        False, "Favour survivors",
        "If ten generations find nothing better than ending an episode at once, genomes that last "
        "longer are chosen as parents before those that give up.", effect=Effect.NEW_RUN,
        hidden=True)
    starts: Literal["shared", "fixed", "own"] = setting(
        "shared", "Training starts",
        "Which random starts the genomes play. shared: the same for a whole generation, and new "
        "ones for the next. fixed: the same for ever. own: different ones for every genome.",
        effect=Effect.FITNESS)
    start_seed: float | str = setting(
        "auto", "Fixed start",
        "The seed of the first fixed training episode; the others count up from it. auto derives "
        "them from the run's seed.", 0, 10**9, effect=Effect.FITNESS, words=("auto",), hidden=True)
    advancing: float = setting(
        0.25, "Share advancing", "The share of a round's genomes that goes on to the next.",
        0.01, 1, effect=Effect.FITNESS, hidden=True)
    heat_growth: float = setting(
        2.0, "Round growth", "Each round has this many times the episodes of the one before.", 1, 4,
        effect=Effect.FITNESS, hidden=True)
    first_limit: int = setting(
        0, "First step limit",
        "Training episodes of generation 0 are cut after this many steps, to save time. 0 plays "
        "them in full. A fitness function is never cut.",
        0, MAX_STEPS, effect=Effect.FITNESS)
    limit_growth: float = setting(
        0.0, "Step limit growth", "The steps that each generation adds to the first step limit.",
        0, 1000, effect=Effect.FITNESS)
    scale_inputs: Literal["none", "robust", "standard", "size", "log"] = setting(
        "none", "Scale inputs",
        "Bring the network's inputs to a like size, judged by all that training has seen. "
        "standard: to mean 0 and standard deviation 1. robust: the same, but an input that has "
        "outliers is squashed around its median. size: to an average size of 1, which suits inputs "
        "that are mostly zero. log: the same, and then squashed, so that faint signals count too.",
        effect=Effect.NEW_RUN)
    challengers: int = setting(
        1, "Challengers", "How many of each generation's best challenge the champion.", 1, 20,
        hidden=True)
    improved_first: bool = setting(
        False, "Improved species first",
        "The best genomes of species that have just improved challenge the champion before any "
        "other, as in NEAT's published test of the double pole.", hidden=True)
    exact_once: bool = setting(
        True, "Skip exact repeats",
        "A task with no chance in it plays one episode for training, and needs none for validation "
        "or a test.", effect=Effect.NEW_RUN, hidden=True)
    drop_early: bool = setting(
        True, "Drop losers early",
        "End a challenger's validation once it is clearly behind.", hidden=True)
    solved_by: Literal["test", "validation"] = setting(
        "test", "Solved by",
        "What must reach the task's goal. test: the champion's mean over 100 fresh episodes, less "
        "two standard errors, so that luck is ruled out. validation: its validation mean, as in "
        "the published experiments.", hidden=True)

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if isinstance(self.start_seed, float) and not self.start_seed.is_integer():
            yield "episodes.start_seed", f"a seed is a whole number, but got {self.start_seed:g}."

    def unused(self) -> Iterator[str]:
        if self.starts != "fixed":
            yield "start_seed"
        if not self.heats:
            yield from ("advancing", "heat_growth")
        if self.limit:
            yield "first_limit"
        if self.limit or not self.first_limit:
            yield "limit_growth"
        if not self.limit:
            yield "adapt_limit"
        if not (self.limit and self.adapt_limit):
            yield from ("lengthening", "audit_share")
