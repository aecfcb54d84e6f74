"""NEAT's settings. The defaults are those that Zadro (2019) used for XOR."""

from collections.abc import Iterator
from typing import Literal

from neatlab.algorithms.algorithm import MAX_POPULATION
from neatlab.network.activations import Activation
from neatlab.network.network import MAX_CONNECTIONS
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


class MutationSettings(Section, name="mutation", title="Mutation"):
    structural: bool = setting(
        True, "Change structure",
        "Off, no node or connection is added or deleted, and only weights evolve.")
    add_connection: float = setting(
        0.05, "Add connection", "The chance that a child gains a connection.", 0, 1)
    add_node: float = setting(
        0.03, "Add node", "The chance that a child gains a hidden node.", 0, 1)
    perturb_weight: float = setting(
        0.8, "Mutation rate", "The chance that each weight is nudged.", 0, 1, common=True)
    weight_step: float = setting(
        0.5, "Weight step", "The standard deviation of a nudge to a weight.", 0, 3)
    replace_weight: float = setting(
        0.1, "Replace weight", "The chance that each weight is drawn anew.", 0, 1)
    new_weight: float = setting(
        1.0, "New weights", "The standard deviation of a newly drawn weight.", 0, 5, hidden=True)
    relative_step: float = setting(
        0.0, "Relative step",
        "Large weights get larger nudges: this share of a weight's size adds to its step.", 0, 1,
        hidden=True)
    bias_step: float = setting(
        0.5, "Bias step", "The standard deviation of a nudge to a bias.", 0, 3)
    perturb_bias: float = setting(
        0.7, "Bias rate", "The chance that each bias is nudged.", 0, 1)
    replace_bias: float = setting(
        0.1, "Replace bias", "The chance that each bias is drawn anew.", 0, 1, hidden=True)
    new_bias: float = setting(
        1.0, "New biases", "The standard deviation of a newly drawn bias.", 0, 5, hidden=True)
    half_life: int = setting(
        0, "Step half-life",
        "Older genes get smaller nudges: the step halves every so many generations of a gene's "
        "age, down to a tenth. 0 treats all ages alike.", 0, 1000, hidden=True)
    delete_connection: float = setting(
        0.0, "Delete connection", "The chance that a child loses a connection.", 0, 1)
    delete_node: float = setting(
        0.0, "Delete node",
        "The chance that a child loses a hidden node. A connection that it bridged comes back.",
        0, 1)
    change_activation: float = setting(
        0.0, "Change activation", "The chance that each node draws its activation anew.", 0, 1)
    activations: tuple[Activation, ...] = setting(
        ("sigmoid", "tanh", "relu"), "Activations", "What a node may change its activation to.")
    innovations: Literal["generation", "run"] = setting(
        "generation", "Innovations last",
        "For how long the same structural change gets the same innovation number.", hidden=True)

    def unused(self) -> Iterator[str]:
        if not self.structural:
            yield from ("add_connection", "add_node", "delete_connection", "delete_node")
        if not self.change_activation:
            yield "activations"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        for gene, perturb, replace in (
            ("weight", self.perturb_weight, self.replace_weight),
            ("bias", self.perturb_bias, self.replace_bias),
        ):
            if perturb + replace > 1 + 1e-9:
                yield f"mutation.perturb_{gene}", (
                    f"one draw decides between a nudge ({perturb:g}) and mutation.replace_{gene} "
                    f"({replace:g}), so they must add up to 1 at most. Lower one of them.")
        if self.change_activation and not self.activations:
            yield "mutation.activations", "list at least one, or set change_activation to 0."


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


class CrossoverSettings(Section, name="crossover", title="Crossover"):
    enabled: bool = setting(
        True, "Cross parents", "Off, every child is a mutated clone of one parent.")
    clones: float = setting(
        0.2, "Clones", "The share of children that have one parent.", 0, 1)
    parents: int = setting(
        2, "Parents per child", "How many parents a cross has, if so many may breed.", 2, 32)
    blend: Literal["pick", "average"] = setting(
        "pick", "Matching genes", "Take each from one parent at random, or average the parents'.")
    centres: bool = setting(
        False, "Unmutated child",
        "Each species gets one child that is not mutated, from its best parents. Averaged, it is "
        "often better than any of them.", hidden=True)
    stay_disabled: float = setting(
        0.75, "Stay disabled",
        "The chance that a gene disabled in a parent is disabled in the child.", 0, 1, hidden=True)


class NetworkSettings(Section, name="network", title="Network"):
    recurrence: Literal["none", "self", "any"] = setting(
        "none", "Recurrence",
        "Which new connections may read a value of the step before: none, a node's loop to "
        "itself, or any between two nodes.")
    wiring: float = setting(
        1.0, "Connected at start",
        "The share of the possible connections that the first generation has. 0 starts "
        "unconnected.", 0, 1, effect=Effect.NEW_RUN)
    hidden_activation: Activation = setting(
        "sigmoid", "Hidden activation", "The activation of a new hidden node.")
    output_activation: Activation = setting(
        "sigmoid", "Output activation", "The activation that the outputs start with.",
        effect=Effect.NEW_RUN)
    bias: Literal["node", "input"] = setting(
        "node", "Bias", "A bias in each node, or none and one more input that is always 1.",
        effect=Effect.NEW_RUN)
    first_hidden: int = setting(
        0, "Hidden at start",
        "How many hidden nodes the first generation has, in one layer between the inputs and the "
        "outputs.", 0, 1000, effect=Effect.NEW_RUN)
    direct: bool = setting(
        True, "Direct at start",
        "Inputs start connected to the outputs too, and not only through the hidden nodes.",
        effect=Effect.NEW_RUN, hidden=True)
    max_hidden: int = setting(
        100, "Most hidden nodes", "A genome with this many gains no more nodes.", 0, 1000)
    max_connections: int = setting(
        2000, "Most connections", "A genome with this many gains no more connections.",
        1, MAX_CONNECTIONS)

    def unused(self) -> Iterator[str]:
        if not self.first_hidden:
            yield "direct"
