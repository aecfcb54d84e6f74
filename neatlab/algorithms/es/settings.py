"""These settings size the population and the network of `es` and of random search."""

from collections.abc import Iterator
from typing import Literal

from neatlab.algorithms.population import MAX_POPULATION
from neatlab.network.activations import Activation
from neatlab.settings.declaration import Effect, Section, setting

# fmt: off


class EsPopulationSettings(Section, name="population", title="Population"):
    size: int = setting(
        17, "Size", "How many genomes each generation has.", 2, MAX_POPULATION, common=True)


class EsNetworkSettings(Section, name="network", title="Network"):
    hidden: int = setting(
        4, "Hidden nodes",
        "One layer of them, beside the direct connections from inputs to outputs.", 0, 1000,
        effect=Effect.NEW_RUN)
    recurrence: Literal["none", "self", "any"] = setting(
        "none", "Recurrence",
        "What each node also reads from the step before: nothing, itself, or every node.",
        effect=Effect.NEW_RUN)
    hidden_activation: Activation = setting(
        "tanh", "Hidden activation", "The activation of the hidden nodes.", effect=Effect.NEW_RUN)
    output_activation: Activation = setting(
        "identity", "Output activation",
        "The activation of the outputs.", effect=Effect.NEW_RUN)

    def unused(self) -> Iterator[str]:
        if not self.hidden:
            yield "hidden_activation"


class SamplingSettings(Section, name="sampling", title="Sampling"):
    spread: float = setting(
        2.0, "Spread",
        "The standard deviation of a weight or a bias is this divided by √(inputs + 1).",
        0.0001, 100, common=True)
