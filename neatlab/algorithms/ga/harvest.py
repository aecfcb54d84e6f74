"""A harvest runs short rounds from random populations, and breeds their best in a final run."""

import math
from typing import NamedTuple

import numpy as np

from neatlab.algorithms.event import Event
from neatlab.algorithms.ga.encoding import Encoding
from neatlab.algorithms.ga.harvest_report import GenomeKept
from neatlab.algorithms.ga.settings import HarvestSettings
from neatlab.algorithms.population import MEMBER, NOBODY, Population
from neatlab.algorithms.results import Results


class CodedGenomes(NamedTuple):
    """The genetic algorithm's genomes, as rows of integer codes with their ids and parents."""

    members: np.ndarray
    parents: np.ndarray
    codes: np.ndarray

    @classmethod
    def empty(cls, length: int) -> "CodedGenomes":
        return cls(np.zeros(0, MEMBER), np.zeros((0, 2), np.int64), np.zeros((0, length), np.int64))

    def take(self, indices: np.ndarray | slice) -> "CodedGenomes":
        return CodedGenomes(*(part[indices] for part in self))

    def decoded(self, encoding: Encoding) -> Population:
        return Population(self.members, self.parents, encoding.graphs(self.codes))

    def joined(self, other: "CodedGenomes") -> "CodedGenomes":
        return CodedGenomes(*(np.concatenate(parts) for parts in zip(self, other, strict=True)))


class Harvest(NamedTuple):
    kept: CodedGenomes
    leader: CodedGenomes  # the round's top scorer, once it has one
    leader_score: float = -math.inf
    leader_fitness: float = -math.inf
    leader_generation: int = 0
    round: int = 1
    began: int = 0  # the generation in which this round, or the final run, began
    is_round_over: bool = False
    is_final: bool = False

    def without_leader(self) -> "Harvest":
        nobody = self.leader.take(slice(0))
        return self._replace(leader=nobody, leader_score=-math.inf, leader_fitness=-math.inf)

    def next_round(self, generation: int, settings: HarvestSettings) -> "Harvest":
        kept = len(self.kept.members)
        is_final = kept >= settings.keep or (kept > 0 and self.round >= settings.rounds)
        return self.without_leader()._replace(
            round=self.round + 1, began=generation, is_round_over=False, is_final=is_final
        )

    def ending(self, generation: int, settings: HarvestSettings) -> str | None:
        if self.is_final and generation - self.began + 1 >= settings.final_length:
            return f"The harvest kept {len(self.kept.members)}, and its final run is complete."
        if self.is_round_over and self.round >= settings.rounds and not len(self.kept.members):
            return f"The harvest kept nobody in {self.round} rounds."
        return None


def update_harvest(
    harvest: Harvest,
    genomes: CodedGenomes,
    results: Results,
    generation: int,
    settings: HarvestSettings,
) -> tuple[Harvest, int, list[Event]]:
    """Track the best genome of a harvest's round, and keep it if the round is over.

    Returns the new harvest, the member that has just taken the lead or NOBODY, and any events.
    """
    fitness = results.selection_fitness
    score = np.nan_to_num(results.evaluations["score"], nan=-math.inf)
    at_once = bool(fitness.max() > settings.keep_at_once)
    member = int(fitness.argmax() if at_once else np.lexsort((-fitness, -score))[0])
    if at_once or (score[member], fitness[member]) > (harvest.leader_score, harvest.leader_fitness):
        harvest = harvest._replace(
            leader=genomes.take(slice(member, member + 1)),
            leader_score=float(score[member]),
            leader_fitness=float(fitness[member]),
            leader_generation=generation,
        )
    else:
        member = NOBODY
    if not at_once and generation - harvest.began + 1 < settings.round_length:
        return harvest, member, []
    harvest = harvest._replace(is_round_over=True)
    if not at_once and harvest.leader_fitness <= settings.keep_above:
        return harvest, member, []
    harvest = harvest._replace(kept=harvest.kept.joined(harvest.leader))
    return harvest, member, [_kept_event(harvest)]


def _kept_event(harvest: Harvest) -> GenomeKept:
    return GenomeKept(
        index=len(harvest.kept.members),
        round=harvest.round,
        round_generation=harvest.leader_generation - harvest.began,
        generation=harvest.leader_generation,
        genome=int(harvest.leader.members["id"][0]),
        score=harvest.leader_score,
        fitness=harvest.leader_fitness,
    )
