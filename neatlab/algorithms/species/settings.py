"""These are the settings of NEAT's population and its species."""

from collections.abc import Iterator
from typing import Literal

from neatlab.algorithms.population import MAX_POPULATION
from neatlab.settings.declaration import Effect, Section, setting

# fmt: off


class PopulationSettings(Section, name="population", title="Population"):
    size: int = setting(
        150, "Size", "How many genomes each generation has.", 2, MAX_POPULATION, common=True)
    breeding: Literal["classic", "adaptive"] = setting(
        "classic", "Breeding",
        "classic: a few parents to a child, and mutation at set rates, as published. adaptive: "
        "each species draws its children around a centre, with steps that it learns.",
        effect=Effect.NEW_RUN)
    breeding_share: float = setting(
        0.2, "Share that breeds",
        "The best part of each species that may have children; at least two do.", 0.01, 1)
    elites: int = setting(
        2, "Elites per species", "The best of each species that pass on unchanged.", 0, 20)
    selection: Literal["uniform", "tournament", "proportional"] = setting(
        "uniform", "Parent selection",
        "How parents are drawn from those that may breed: all alike, the best of a few, or in "
        "proportion to their fitness above the population's lowest.")
    tournament_size: int = setting(
        5, "Tournament size", "How many are drawn for a tournament; the best become the parents.",
        2, 50)
    smoothing: float = setting(
        0.5, "Size smoothing",
        "How much of its old size a species keeps. At 0 it gets its earned share at once.", 0, 0.95,
        hidden=True)
    pressure: float = setting(
        1.0, "Favour fit species",
        "Above 1, the leading species take more of the children. A share goes with the species' "
        "fitness to this power, or in adaptive breeding with a tenth for each place behind.",
        0.1, 20)

    def unused(self) -> Iterator[str]:
        if self.breeding == "adaptive":
            yield from ("breeding_share", "elites", "selection", "tournament_size", "smoothing")
        elif self.selection != "tournament":
            yield "tournament_size"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.breeding == "classic" and self.elites >= self.size:
            yield "population.elites", (
                f"{self.elites} elites leave no room for children in a population of {self.size}. "
                "Lower population.elites or raise population.size.")


class SpeciationSettings(Section, name="speciation", title="Speciation"):
    enabled: bool = setting(
        True, "Form species", "Off, all genomes compete in one group.")
    threshold: float = setting(
        3.0, "Threshold", "Genomes closer than this belong to one species.", 0.001, 100,
        common=True, mirrors="threshold")
    adapt: bool = setting(
        True, "Adapt", "Move the threshold to keep the wanted number of species.", common=True,
        beside=True)
    fewest: int = setting(
        5, "Fewest species", "With fewer species than this, the threshold falls.", 1, 100)
    most: int = setting(
        10, "Most species", "With more species than this, the threshold rises.", 1, 100)
    patience: int = setting(
        20, "Stagnation limit",
        "A species is removed after more generations than this without progress.",
        1, 1000)
    rule: Literal["step", "search"] = setting(
        "step", "Adapt by",
        "step moves the threshold once a generation. search finds, within each generation, one "
        "that gives the wanted number of species, and so never overshoots.", hidden=True)
    step: float = setting(
        0.3, "Threshold step", "How far the step rule moves the threshold.", 0.001, 5, hidden=True)
    lowest: float = setting(
        1.5, "Lowest threshold", "Adapting never takes the threshold below this.", 0.001, 100,
        hidden=True)
    highest: float = setting(
        4.5, "Highest threshold", "Adapting never takes the threshold above this.", 0.001, 100,
        hidden=True)
    survivors: int = setting(
        2, "Species kept", "Stagnation never leaves fewer species than this.", 1, 100, hidden=True)
    refocus_after: int = setting(
        0, "Refocus after",
        "When the whole population makes no progress for more generations than this, only the two "
        "best species breed. 0 turns the rule off.", 0, 1000, hidden=True)
    restart_after: int = setting(
        0, "Restart after",
        "When the best fitness has not risen by a tenth for more generations than this, every "
        "species ends and a new one starts from scratch. The champion stays. 0 turns the rule off.",
        0, 10_000, hidden=True)
    excess: float = setting(
        1.0, "Excess genes (c1)", "What a gene past the other genome's last adds to the distance.",
        0, 10)
    disjoint: float = setting(
        1.0, "Disjoint genes (c2)", "What any other unmatched gene adds to the distance.", 0, 10)
    weights: float = setting(
        0.5, "Weights (c3)", "The weight of matching genes' mean difference in the distance.",
        0, 10)
    normalise: Literal["added", "genes", "none"] = setting(
        "added", "Gene count (N)",
        "What the excess and disjoint counts are divided by: the larger genome's connections less "
        "the number of inputs and outputs, its connections, or 1.", hidden=True)

    def unused(self) -> Iterator[str]:
        if not self.enabled:
            yield from ("threshold", "adapt")
        if not (self.enabled and self.adapt):
            yield from ("fewest", "most", "rule", "step", "lowest", "highest")
        elif self.rule == "search":
            yield "step"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.fewest > self.most:
            yield "speciation.fewest", f"{self.fewest} is above speciation.most ({self.most})."
        if self.lowest > self.highest:
            yield "speciation.lowest", (
                f"{self.lowest:g} is above speciation.highest ({self.highest:g}).")
