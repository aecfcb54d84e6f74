"""These base classes say what each kind of stage in a generation must do.

A stage lives for one generation. It is made from the generation's `Setup` and from the state that
it left after the last one, and it responds to the setup's edits itself. Edits are the settings that
the user has just changed.

The first stage, `Search` in `search.py`, has no base class here, since it is the same for every
algorithm. Its `ask` breeds and speciates, and its `tell` hands the results to the algorithm.
"""

import math
from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.algorithms.population import Population
from neatlab.algorithms.results import EVALUATION, Results
from neatlab.core.errors import EndlessEpisode
from neatlab.engine.evaluation.champion import RunChampion
from neatlab.engine.evaluation.scaling import scaling_of
from neatlab.engine.self_play.hall import Hall
from neatlab.engine.setup import Setup
from neatlab.tasks.seats import COACH, Player


class Stage:
    """A stage does one job in a generation. Its `statistics` and `events` go in the record."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.statistics: dict[str, float] = {}
        self.events: list[Event] = []


class Plan(NamedTuple):
    """The training episodes of a generation."""

    seeds: np.ndarray  # a row for each member, with the start of each episode that it may play
    rounds: list[int]  # how many episodes each round has; only the best of a round play the next
    limit: int  # episodes are cut after so many steps
    is_audited: bool = False  # those that are cut are also played in full, to compare
    opponents: tuple[Player, ...] = (COACH,)  # in a task for two, each seed tells one of these


class Schedule(Stage, ABC):
    """A schedule decides how many episodes the genomes play, from which starts, and how long."""

    @abstractmethod
    def plan(self, population: Population, explorers: np.ndarray) -> Plan:
        """Plan the episodes. The members in `explorers` are to have starts of their own."""

    @abstractmethod
    def review(self, results: Results) -> None:
        """Note what the results say about the next generation's episodes."""


class Scorer(Stage, ABC):
    """A scorer gives each genome its fitness, score and behaviour.

    Its `state` is the INPUT_STATISTICS of all that training has observed, which scale the inputs.
    """

    def __init__(self, setup: Setup, state: np.ndarray) -> None:
        super().__init__(setup)
        self.state = state
        founders = setup.experiment.founders  # a run that began from champions keeps their scaling
        method = setup.experiment.episodes.scale_inputs
        self.scaling = founders[0].scaling if founders else scaling_of(state, method)

    @abstractmethod
    def play(self, population: Population, plan: Plan) -> Results: ...

    def unscored(self, population: Population, endless: EndlessEpisode) -> Results:
        """Return results with no fitness, for a generation that an endless episode has cut off."""
        spec = self.setup.spec
        evaluations = np.zeros(population.size, EVALUATION)
        evaluations[["fitness", "score", "first_score"]] = math.nan
        evaluations["first_seed"], evaluations["first_limit"] = endless.seed, spec.step_limit
        behaviours = np.full((population.size, len(spec.measures)), math.nan, np.float32)
        return Results.of(evaluations, behaviours, self.scaling)


class Ranker(Stage, ABC):
    """A ranker decides what parents are chosen by. The search sees only its answer."""

    # A search that was told something else, such as novelty, cannot know who will score well.
    follows_fitness = True

    @abstractmethod
    def rank(self, population: Population, results: Results) -> Results:
        """Return the results with the `selection_fitness` that the search is to go by."""


class Learner(Stage, ABC):
    """A learner reads the steps of the training episodes, and teaches the search a network."""

    @abstractmethod
    def teach(self, results: Results, explorers: np.ndarray) -> Results:
        """Return the results with their `lesson`. With `explorers`, it is the learner's turn."""


class Keeper(Stage, ABC):
    """A keeper holds the run's champion, and decides whether a member takes its place."""

    champion: RunChampion | None
    is_solved: bool  # whether the champion has solved the task
    mismatched: RunChampion | None = None  # a champion that did not repeat its scores
    hall: Hall  # in a task for two, the champion and some of those before it
    steps = 0  # spent on validation and tests

    @abstractmethod
    def update(self, population: Population, results: Results, challengers: np.ndarray) -> Results:
        """Return the results with their `new_champion`, if there is one.

        `challengers` lists the members, with those that are likely to score best first.
        """

    def keep_endless(
        self, population: Population, results: Results, endless: EndlessEpisode
    ) -> Results:
        """Deal with an episode that never ended. Unless a keeper can, the run fails."""
        raise endless


class ArchiveKeeper(Stage, ABC):
    """An archive's keeper holds genomes besides the champion, such as those of a Pareto front."""

    @abstractmethod
    def collect(self, population: Population, results: Results, challengers: np.ndarray) -> None:
        """Take in the members that deserve a place. The results have their `new_champion`."""
