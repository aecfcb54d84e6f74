"""These are the genetic algorithm's settings, with the defaults of Kulju's (2018) second run."""

from collections.abc import Iterator
from typing import Any, Literal

from neatlab.algorithms.population import MAX_POPULATION
from neatlab.network.activations import Activation
from neatlab.settings.declaration import Effect, Section, setting

MAX_HIDDEN = 1000

GENERAL: dict[str, Any] = {  # for a task that has no preset
    "population.size": 40,
    "population.elites": 2,
    "population.selection": "tournament",
    "population.tournament_size": 3,
    "mutation.scale": 1_000_000,
    "mutation.step": 0.15,
    "network.layers": (6,),
    "network.encoding": "float",
    "network.lowest": -1.5,
    "network.highest": 1.5,
    "network.biases": True,
    "network.output_activation": "identity",
}

# fmt: off


class GaPopulationSettings(Section, name="population", title="Population"):
    size: int = setting(
        30, "Size", "How many genomes each generation has.", 2, MAX_POPULATION, common=True)
    elites: int = setting(0, "Elites", "The best that pass on unchanged.", 0, 100)
    selection: Literal["roulette", "tournament", "rank"] = setting(
        "roulette", "Parent selection",
        "How parents are drawn: in proportion to fitness, the best of a few, or in proportion to "
        "rank.")
    tournament_size: int = setting(
        5, "Tournament size", "How many are drawn for a tournament; the best becomes a parent.",
        2, 100)

    def unused(self) -> Iterator[str]:
        if self.selection != "tournament":
            yield "tournament_size"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.elites >= self.size:
            yield "population.elites", (
                f"{self.elites} elites leave no room for children in a population of {self.size}. "
                "Lower population.elites or raise population.size.")


class GaMutationSettings(Section, name="mutation", title="Mutation"):
    ceiling: float = setting(
        0.95, "Highest chance",
        "Caps the chance of a mutation. A child is mutated again and again, until a draw fails.",
        0, 0.999, common=True)
    scale: float = setting(
        1000.0, "Mutate less above",
        "The chance of a mutation is this divided by the round's best fitness.",
        0.001, 1_000_000)
    step: float = setting(
        0.0, "Weight step",
        "With float encoding: the standard deviation of a nudge, as a share of the weights' range. "
        "At 0 a mutated weight is drawn anew.", 0, 1)


class GaCrossoverSettings(Section, name="crossover", title="Crossover"):
    enabled: bool = setting(
        True, "Cross parents", "Off, every child is a mutated clone of one parent.")
    cuts: int = setting(
        2, "Cut points", "At how many random places the parents are cut.", 1, 200)


class GaNetworkSettings(Section, name="network", title="Network"):
    layers: tuple[int, ...] = setting(
        (12,), "Hidden layers", "The number of nodes in each hidden layer, such as [7, 7], or [].",
        1, MAX_HIDDEN, effect=Effect.NEW_RUN)
    encoding: Literal["binary", "gray", "float"] = setting(
        "binary", "Encoding", "A weight as a fixed-point number, a Gray code or a real number.",
        effect=Effect.NEW_RUN)
    bits: int = setting(
        8, "Bits per weight", "For the binary and Gray encodings.", 1, 32, effect=Effect.NEW_RUN)
    lowest: float = setting(
        0.0, "Lowest weight", "Where the weights' range begins.", -10, 10, effect=Effect.NEW_RUN)
    highest: float = setting(
        1.0, "Highest weight", "Where the weights' range ends.", -10, 10, effect=Effect.NEW_RUN)
    biases: bool = setting(
        False, "Biases", "Give each node a bias, in the weights' range.", effect=Effect.NEW_RUN)
    hidden_activation: Activation = setting(
        "tanh", "Hidden activation",
        "The activation of the hidden nodes.", effect=Effect.NEW_RUN)
    output_activation: Activation = setting(
        "tanh", "Output activation", "The activation of the outputs.", effect=Effect.NEW_RUN)

    def unused(self) -> Iterator[str]:
        if self.encoding == "float":
            yield "bits"

    def conflicts(self) -> Iterator[tuple[str, str]]:
        if self.lowest >= self.highest:
            yield "network.lowest", f"it must be below network.highest ({self.highest:g})."
        if sum(self.layers) > MAX_HIDDEN:
            yield "network.layers", f"{sum(self.layers)} nodes are past the limit of {MAX_HIDDEN}."


class HarvestSettings(Section, name="harvest", title="Harvest"):
    enabled: bool = setting(
        False, "Harvest",
        "Run many short rounds from random populations, keep the best of each, and breed those in "
        "a final run.", effect=Effect.NEW_RUN)
    keep: int = setting(
        30, "Genomes to keep", "The final run starts once this many are kept.", 1, MAX_POPULATION)
    round_length: int = setting(
        100, "Round length", "A round ends after this many generations.", 1, 10_000)
    keep_above: float = setting(
        100.0, "Keep above", "A round's top scorer is kept if its fitness exceeds this.",
        -1_000_000, 1_000_000)
    keep_at_once: float = setting(
        500.0, "Keep at once above", "A fitness above this is kept at once, and ends the round.",
        -1_000_000, 1_000_000, hidden=True)
    rounds: int = setting(
        200, "Most rounds", "After this many, the final run starts with those kept so far.",
        1, 10_000, hidden=True)
    final_length: int = setting(
        20, "Final generations", "How many generations the final run lasts.", 1, 10_000)
