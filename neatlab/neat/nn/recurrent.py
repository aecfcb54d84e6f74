"""A network with memory."""

from neatlab.neat.nn.phenotype import Phenotype


class RecurrentNetwork(Phenotype):
    """Its recurrent connections read the step before, until `reset`. The others do not lag."""

    remembers = True
