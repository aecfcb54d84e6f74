"""A network with memory."""

from typing import Any

from neatlab.neat.nn.phenotype import Phenotype


class RecurrentNetwork(Phenotype):
    """Each connection between two nodes reads the step before. A node without inputs stays at 0."""

    _kind = "recurrent"
    active = 0  # which of the two `values` is the newer

    @property
    def values(self) -> Any:
        """The inputs' and the nodes' values after the last step, and then after the one before."""
        return [self._values_at(0), self._values_at(len(self._units))]
