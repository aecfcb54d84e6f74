"""A recurrent network keeps its nodes' values from one step to the next."""

from typing import Any

from neatlab.neat.nn.phenotype import Phenotype


class RecurrentNetwork(Phenotype):
    """In this network, nodes read each other's previous values. An unconnected node stays at 0."""

    _kind = "recurrent"
    active = 0  # which of the two `values` is the newer

    @property
    def values(self) -> Any:
        """Return two dicts of input and node values: after the last step, and the step before."""
        return [self._values_at(0), self._values_at(len(self._units))]
